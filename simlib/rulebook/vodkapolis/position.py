"""Reading and checking a Vodkapolis position that a player has written down."""

from itertools import permutations

from simlib.authoring import NO_CARD, Sheet, wide
from simlib.rulebook.vodkapolis.melds import set_hand
from simlib.rulebook.vodkapolis.play import legal, set_meld
from simlib.rulebook.vodkapolis.scoring import POINTS
from simlib.rulebook.vodkapolis.state import CARDS, NEW_MELD, Phase, Private, Public, State
from simlib.rulebook.vodkapolis.valuation import category, meld_total

UP = "chain"
UNSTATED = (
    *("owners", "triples", "added", "added_to_others", "triples_broken"),
    *("chain_takes", "chain_cards", "deepest_take", "wilds_dealt"),
)
KEYS = {
    "hand": "Your cards",
    "chain": "The cards of the chain, with the latest discard last",
    "melds": "The melds on the table, oldest first, each with its cards in the order laid",
    "owners": "The seat that began each meld; needed with `melds`, unless you give `rewards`",
    "rewards": "What each seat has earned in this hand; if left out, all that its own melds show",
    "sizes": "How many cards each seat holds; as dealt if nothing has been laid",
    "known": "For each seat, the cards that it was seen to take from the chain and still holds",
    "phase": "What the player to move must do: `draw` (the default); `act`, once he has drawn; "
    "`use` the card just taken; go on with a `meld`; choose a card to `add`; or `place` it",
    "card": "In the phases `use` and `place`, the card that must go down; it is still in his hand",
    "laying": "In the phase `meld`, the cards of the new meld that are down so far",
    "turns": "Turns finished so far; the fewest that fit if left out",
    "scores": "The match score, by seat",
}

_PHASES = [phase.name.lower() for phase in Phase]
_FARTHEST = 1_000_000  # from zero, for a total
_STUCK = {
    Phase.USE: "the card taken must make a meld or fit one, with a card left to discard",
    Phase.MELD: "the hand cannot finish this meld and keep a card to discard",
    Phase.ADD: "the hand has no card that it can add and keep one to discard",
    Phase.PLACE: "the card must fit a meld, with another left to discard",
}


def read_score(public: Public, sheet: Sheet) -> None:
    sheet.totals(public, -_FARTHEST, _FARTHEST)
    *_, second, best = sorted(public.standing[seat].total for seat in range(sheet.players))
    if best >= public.rules.target and best > second:
        raise sheet.refuse("scores", f"the match is over: one player leads alone with {best}")


def _read_melds(public: Public, sheet: Sheet) -> list[list[int]]:
    melds = sheet.groups("melds")
    for place, meld in enumerate(melds):
        if category(meld, public.rules) == "not-a-meld":
            reason = "is not a meld: that is 3 to 5 cards that match in two variables"
            raise sheet.refuse("melds", f"{sheet.pack.write(meld)!r} {reason}")
        set_meld(public, place, wide.mask_of(meld))
    if melds:
        sheet.need("sizes", "rewards" if sheet.has("rewards") else "owners")
    owners = sheet.numbers("owners", [0] * len(melds), 0, sheet.players - 1)
    public.owners[: len(melds)] = owners if sheet.has("owners") else -1
    return melds


def _read_rewards(public: Public, sheet: Sheet, melds: list[list[int]]) -> None:
    shown, possible = [0] * sheet.players, {0}
    for owner, meld in zip(public.owners, melds, strict=False):
        shown[owner] += meld_total(meld, public.rules)
        totals = {  # a bonus depends on which cards came last
            meld_total([*(card for card in meld if card not in last), *last], public.rules)
            for last in permutations(meld, len(meld) - NEW_MELD)
        }
        possible = {before + total for before in possible for total in totals}
    rewards = sheet.numbers("rewards", shown, 0, _FARTHEST)
    if sum(rewards) not in possible or any(earned % POINTS for earned in rewards):
        raise sheet.refuse(
            "rewards",
            f"the melds as written have earned {sum(shown)} in all, in fives, "
            f"and no order of laying them gives {rewards}",
        )
    public.rewards[: sheet.players] = rewards


def _read_phase(public: Public, sheet: Sheet, has_drawn: bool) -> None:
    laying, card = sheet.cards("laying"), sheet.cards("card", place=False)
    usual = Phase.MELD if laying else Phase.USE if card else Phase.ACT if has_drawn else Phase.DRAW
    public.phase = phase = sheet.choice("phase", _PHASES, usual)
    if len(laying) >= NEW_MELD or (laying and phase != Phase.MELD):
        raise sheet.refuse("laying", "laying is one or two cards, and only in the phase meld")
    if len(card) != (phase in (Phase.USE, Phase.PLACE)):
        raise sheet.refuse("card", "card is one card in the phases use and place, and else none")
    wide.store(public.laying, wide.mask_of(laying))
    public.card = card[0] if card else NO_CARD


def _default_sizes(public: Public, sheet: Sheet) -> list[int]:
    """The hand sizes if every seat has only drawn and discarded, less any cards being laid now."""
    sizes = [int(public.rules.hand_size)] * sheet.players
    sizes[sheet.turn] += int(public.phase != Phase.DRAW) - len(wide.members(public.laying))
    return sizes


def _read_hands(public: Public, sheet: Sheet, hand: list[int]) -> None:
    usual = _default_sizes(public, sheet)
    written = [len(hand) if seat == sheet.seat else size for seat, size in enumerate(usual)]
    if not hand:
        raise sheet.refuse("hand", "with no cards you are out, and the hand is over")
    sizes = sheet.numbers("sizes", written, 1, CARDS)
    if sizes[sheet.seat] != len(hand):
        raise sheet.refuse("sizes", f"your hand has {len(hand)} cards, not {sizes[sheet.seat]}")
    for seat, known in enumerate(sheet.groups("known", sheet.players, place=False)):
        if seat != sheet.seat:
            sheet.place("known", known)
        elif not {*known} <= {*hand}:
            raise sheet.refuse("known", "your own known cards must be in your hand")
        if seat == sheet.turn and public.card not in (NO_CARD, *known):
            known += [public.card] if seat == sheet.seat else sheet.place("card", [public.card])
            if seat == sheet.seat and public.card not in hand:
                raise sheet.refuse("card", "the card that must go down must be in your hand")
        if len({*known}) > sizes[seat]:
            raise sheet.refuse("known", f"seat {seat} holds only {sizes[seat]} cards")
        if usual[seat] - sizes[seat] > public.rewards[seat] // POINTS:
            raise sheet.refuse(
                "hand" if seat == sheet.seat else "sizes",
                f"seat {seat} holds {sizes[seat]} cards and not {usual[seat]}, but has earned "
                f"only {public.rewards[seat]}: give every card, or the melds and rewards",
            )
        wide.store(public.known[seat], wide.mask_of(known))
        public.hand_size[seat] = sizes[seat]


def _has_taken(public: Public, sheet: Sheet, seat: int) -> bool:
    """Whether the seat's hand shows that it has taken from the chain."""
    known = {*wide.members(public.known[seat])} - {
        public.card if public.phase == Phase.PLACE else -1
    }
    return bool(known) or public.hand_size[seat] > _default_sizes(public, sheet)[seat]


def _read_turns(public: Public, sheet: Sheet, melds: list[list[int]]) -> None:
    """Read the number of turns, and check it against the cards.

    Each turn either draws from the stock, or takes from the chain and lays something.
    """
    seats = range(sheet.players)
    rules = public.rules
    begun = int(public.phase != Phase.DRAW)
    draws = len(sheet.pack.cards) - 1 - sheet.players * rules.hand_size - public.stock_size
    takers = [seat for seat in seats if _has_taken(public, sheet, seat)]
    active = [seat for seat in seats if seat in takers or public.rewards[seat]]
    pending = public.phase in (Phase.USE, Phase.PLACE) or wide.members(public.laying) != []
    lays = sum(len(meld) - NEW_MELD + 1 for meld in melds) + pending
    fewest = max(draws + len(takers) - begun, max(active, default=-1) + 1 - begun)
    fewest = max(fewest, public.chain_size - 1, sheet.turn)
    fewest += (sheet.turn - fewest) % sheet.players
    if fewest >= rules.max_turns:
        raise sheet.refuse("chain", f"this takes {fewest} turns, and max_turns ends the hand first")
    public.turns = turns = sheet.number("turns", fewest, 0, rules.max_turns - 1)
    if turns % sheet.players != sheet.turn:
        reason = f"after {turns} turns seat {turns % sheet.players} is to move"
        raise sheet.refuse("turns", f"{reason}, not seat {sheet.turn}")
    if turns < fewest:
        raise sheet.refuse("turns", f"these cards take at least {fewest} turns, not {turns}")
    if not lays and takers:
        raise sheet.refuse(
            "known" if sheet.has("known") else "hand" if takers == [sheet.seat] else "sizes",
            f"seat {takers[0]} holds more than it was dealt, or cards of the chain, "
            "but nobody can take from the chain without laying a card: give the melds",
        )
    if not lays and public.chain_size != turns + 1:
        raise sheet.refuse(
            "chain",
            f"with nothing laid, the chain has the first card and a discard for each of {turns} "
            f"turns, which is {turns + 1}, not {public.chain_size}: give them all, or the melds",
        )
    if draws < 0 or turns + begun - draws > lays:
        raise sheet.refuse(
            "turns" if sheet.has("turns") else "chain",
            f"too few cards are in the hands, the chain and the melds for {turns} turns of play",
        )


def _check_move(public: Public, private: Private, sheet: Sheet) -> None:
    phase = Phase(public.phase)
    if phase == Phase.DRAW and not public.chain_size:
        raise sheet.refuse("chain", "a turn begins with at least one card in the chain")
    if public.stock_size < (phase in (Phase.DRAW, Phase.USE)):
        raise sheet.refuse("sizes", "these cards leave none for the stock, so the hand is over")
    if phase in _STUCK:
        to_lay = NEW_MELD - len(wide.members(public.laying)) if phase == Phase.MELD else 1
        in_view = sheet.turn == sheet.seat or phase == Phase.PLACE
        stuck = in_view and wide.is_empty(legal(public, private))
        if stuck or public.hand_size[sheet.turn] <= to_lay:
            key = next(key for key in ("card", "laying", "phase") if sheet.has(key))
            raise sheet.refuse(key, _STUCK[phase])


def read(state: State, sheet: Sheet) -> None:
    public, private = state.public, state.private[sheet.seat]
    sheet.need("hand", "chain")
    read_score(public, sheet)
    hand, chain = sheet.cards("hand"), sheet.cards("chain")
    set_hand(private, wide.mask_of(hand), public.rules)
    public.chain[: len(chain)], public.chain_size = chain, len(chain)
    melds = _read_melds(public, sheet)
    _read_rewards(public, sheet, melds)
    one_more = len(hand) == public.rules.hand_size + 1
    _read_phase(public, sheet, one_more and not melds and sheet.turn == sheet.seat)
    _read_hands(public, sheet, hand)
    down = sum(map(len, [chain, *melds, wide.members(public.laying)]))
    public.stock_size = len(sheet.pack.cards) - down - public.hand_size.sum()
    _check_move(public, private, sheet)
    _read_turns(public, sheet, melds)

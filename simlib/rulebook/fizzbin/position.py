"""Reading and checking a Fizzbin position that a player has written down."""

from itertools import accumulate

from simlib.authoring import NO_CARD, Sheet, bits
from simlib.rulebook.fizzbin.play import (
    cards_dealt,
    initial_stack_size,
    shows_second_card,
    turns_had,
)
from simlib.rulebook.fizzbin.scoring import PLAIN, class_of, lucky_cards, unlucky_cards
from simlib.rulebook.fizzbin.state import NOBODY, Phase, Public, State

UP = "piles"
UNSTATED = ("blind_lucky", "blind_plain", "lucky_draws", "unlucky_draws")
KEYS = {
    "hand": "Your cards",
    "piles": "The top card of each pile; or a list of the piles, each from the bottom to the top",
    "stack": "Cards in the stack. If left out: all that a list of piles leaves, or with only the "
    "tops, one fewer for each turn. Covered cards that you leave out are put out of reach",
    "sizes": "How many cards each seat holds; as dealt if left out",
    "known": "For each seat, the cards that it was dealt face up or took from a pile, and still "
    "holds. Any that you leave out count as not noticed",
    "unseen_lucky": "For each seat, how many of its other cards must be lucky: it drew again",
    "unseen_plain": "For each seat, how many must be neither lucky nor unlucky: it kept its draw",
    "phase": "What is due: `draw` (the default), `draw-again` after a lucky card, `give-back` for "
    "an unlucky card, `discard`, or `place` for the discard's pile",
    "loose": "The card that is waiting for a pile, in `give-back` and `place`",
    "taken": "The cards taken from piles and kept in this turn",
    "turns": "Turns finished so far; about one for each card gone from the stack if left out",
    "kronk": "The seat that drew the stack's last card; needed only with `kronk_bonus`",
    "scores": "The match score, by seat",
    "hands_played": "Hands finished in this match; needed with `scores`",
}
_PHASES = {
    "draw": Phase.DRAW,
    "draw-again": Phase.DRAW,
    "give-back": Phase.GIVE_BACK,
    "discard": Phase.DISCARD,
    "place": Phase.PLACE,
}
_MOST_LUCK = 8  # lucky cards in the pack


def read_score(public: Public, sheet: Sheet) -> None:
    rules, players = public.rules, sheet.players
    sheet.totals(public, -10_000, 10_000)
    totals = sorted((int(public.standing[seat].total) for seat in range(players)), reverse=True)
    if any(totals) or sheet.has("hands_played"):
        sheet.need("hands_played", "scores")
    played = sheet.number("hands_played", 0, 0, min(rules.match_hands, rules.max_hands) - 1)
    public.hand_number = played
    if sum(totals):
        raise sheet.refuse("scores", f"the scores must add up to 0, not {sum(totals)}")
    # The leaders can have won their points only from the rest.
    most = [played * (n + rules.kronk_bonus) * (players - n) for n in range(1, players + 1)]
    if any(won > limit for won, limit in zip(accumulate(totals), most, strict=True)):
        raise sheet.refuse("scores", f"no such lead can be won when hands_played is {played}")


def _lists_piles(sheet: Sheet) -> bool:
    return isinstance(sheet.document.entries["piles"], list)


def _read_piles(public: Public, sheet: Sheet) -> None:
    if _lists_piles(sheet):
        piles = sheet.groups("piles", sheet.players)
    else:
        piles = [[card] for card in sheet.cards("piles")]
    if len(piles) != sheet.players:
        raise sheet.refuse(
            "piles",
            f"{sheet.players} players have {sheet.players} piles, not {len(piles)}: give each "
            'top card, or in a position file a list of the piles, with "" for an empty one',
        )
    public.piles[:] = NO_CARD
    for place, pile in enumerate(piles):
        public.piles[place, : len(pile)], public.pile_size[place] = pile, len(pile)


def _read_turn_so_far(public: Public, sheet: Sheet, phase: str) -> None:
    """Read what the player to move has done so far in this turn."""
    public.phase, public.loose = _PHASES[phase], NO_CARD
    waiting = public.phase in (Phase.GIVE_BACK, Phase.PLACE)
    if waiting:
        sheet.need("loose")
    loose = sheet.cards("loose")
    unlucky = unlucky_cards(public.rules)
    if len(loose) != waiting:
        count = "one card is" if waiting else "no card is"
        raise sheet.refuse("loose", f"in phase {phase} {count} loose, not {len(loose)}")
    if waiting:
        public.loose = loose[0]
    if phase == "give-back" and not unlucky >> loose[0] & 1:
        raise sheet.refuse("loose", f"{sheet.pack.write(loose)} is not unlucky, so it is kept")
    public.taken = taken = bits.mask_of(sheet.cards("taken", place=False))
    if taken and phase == "draw":
        raise sheet.refuse("taken", "nothing is taken before the first draw: give the phase")
    if taken & unlucky or (taken & PLAIN).bit_count() > (phase in ("discard", "place")):
        reason = "only lucky cards are kept in a turn, and one plain card that ends the drawing"
        raise sheet.refuse("taken", reason)


def _read_hands(public: Public, sheet: Sheet, hand: int, phase: str) -> None:
    rules = public.rules
    taken = int(public.taken)
    usual = [cards_dealt(rules, sheet.players, seat) for seat in range(sheet.players)]
    luck = max((taken & ~PLAIN).bit_count(), phase == "draw-again")
    usual[sheet.turn] += luck + (phase == "discard")
    usual[sheet.seat] = hand.bit_count()
    sizes = sheet.numbers("sizes", usual, 0, 52)
    if sizes[sheet.seat] != hand.bit_count():
        reason = f"your hand has {hand.bit_count()} cards, not {sizes[sheet.seat]}"
        raise sheet.refuse("sizes", reason)
    lucky, plain = (
        sheet.numbers(key, [0] * sheet.players, 0, 52) for key in ("unseen_lucky", "unseen_plain")
    )
    for seat, cards in enumerate(sheet.groups("known", sheet.players, place=False)):
        known = bits.mask_of(cards) | (taken if seat == sheet.turn else 0)
        if seat != sheet.seat:
            sheet.place("known", cards)
            sheet.place("taken", bits.members(known & ~bits.mask_of(cards)))
        elif known & ~hand:
            key = "known" if bits.mask_of(cards) & ~hand else "taken"
            absent = sheet.pack.write(bits.members(known & ~hand))
            raise sheet.refuse(key, f"{key} has {absent}, which must also be in your hand")
        if (listed := known.bit_count() + lucky[seat] + plain[seat]) > sizes[seat]:
            reason = f"seat {seat} holds {sizes[seat]} cards, and {listed} are described"
            raise sheet.refuse("sizes", reason)
        public.known[seat], public.hand_size[seat] = known, sizes[seat]
        public.blind_lucky[seat], public.blind_plain[seat] = lucky[seat], plain[seat]
    unseen = hand & ~int(public.known[sheet.seat])
    for key, counts, kind in (
        ("unseen_lucky", lucky, lucky_cards(rules)),
        ("unseen_plain", plain, PLAIN),
    ):
        if counts[sheet.seat] > (held := (unseen & kind).bit_count()):
            raise sheet.refuse(key, f"your hand has {held} such cards, not {counts[sheet.seat]}")
    if phase == "discard" and sizes[sheet.turn] == taken.bit_count():
        raise sheet.refuse("phase", "no card may be discarded, so the turn is over")
    if phase == "draw-again" and sheet.turn == sheet.seat and not hand & lucky_cards(rules):
        raise sheet.refuse("phase", "you draw again after a lucky card, and you hold none")


def _read_stack(public: Public, sheet: Sheet, phase: str) -> None:
    """Read the stack's size and the number of turns, and estimate either from the other."""
    players = sheet.players
    full = initial_stack_size(public.rules, sheet.players)
    left = int(52 - public.hand_size.sum() - public.pile_size.sum() - (public.loose != NO_CARD))
    if left < 0:
        raise sheet.refuse("sizes", "the hands and the piles hold more than 52 cards")
    first, last = -sheet.turn % players, int(public.rules.max_turns) - 1
    if first > last:
        raise sheet.refuse("turn", f"max_turns ends the hand before seat {sheet.turn} has a turn")
    turns = sheet.number("turns", first, 0, last)
    if turns % players != first:
        reason = f"after {turns} turns seat {-turns % players} is to move, not seat {sheet.turn}"
        raise sheet.refuse("turns", reason)
    usual = left if _lists_piles(sheet) else max(min(left, full - turns), 0)
    if usual > full and not sheet.has("stack"):
        reason = f"these cards leave {left} for a stack that began with {full}"
        raise sheet.refuse("piles", f"{reason}: list the covered cards too, or give stack")
    public.stack_size = stack = sheet.number("stack", usual, 0, full)
    if stack > left:
        raise sheet.refuse("stack", f"the hands and the piles leave {left} cards, not {stack}")
    if not sheet.has("turns") and (_lists_piles(sheet) or sheet.has("stack")):
        rounds = -(-max(full - stack - (phase != "draw") - first, 0) // players)
        turns += players * min(rounds, (last - first) // players)
    public.turns = turns


def _check_draws(public: Public, sheet: Sheet, phase: str) -> None:
    """Check the stack against the turns, and read who drew the Kronk.

    A turn takes at most one card from the stack, apart from lucky ones.
    """
    turns = int(public.turns)
    stack = int(public.stack_size)
    players = sheet.players
    gone, begun = initial_stack_size(public.rules, players) - stack, turns + (phase != "draw")
    if gone > (most := begun + _MOST_LUCK if begun else 0):
        reason = f"at most {most} cards can have gone from the stack after {turns} turns"
        raise sheet.refuse("stack" if sheet.has("stack") else "piles", f"{reason}, not {gone}")
    if (drawn := public.blind_lucky.sum() + public.blind_plain.sum()) > gone:
        reason = f"{drawn} unseen cards are said to have been drawn, but the stack has lost {gone}"
        raise sheet.refuse("unseen_plain" if public.blind_plain.any() else "unseen_lucky", reason)
    if public.rules.kronk_bonus and not stack:
        sheet.need("kronk")
    public.kronk = sheet.number("kronk", 0, 0, players - 1) if sheet.has("kronk") else NOBODY
    if sheet.has("kronk") and stack:
        raise sheet.refuse("kronk", f"nobody has drawn the Kronk: the stack has {stack}")


def _check_seat(public: Public, sheet: Sheet, seat: int, hand: int, phase: str) -> None:
    """Check that a seat's hand size and known cards fit the turns that it has had.

    A hand changes only in its own turns, and shrinks by at most a card in each.
    """
    rules, moving = public.rules, seat == sheet.turn and phase != "draw"
    had = turns_had(public, seat)
    dealt = cards_dealt(rules, sheet.players, seat)
    fewest = max(dealt - had - (moving and phase == "place"), 0)
    fewest += moving and phase == "draw-again"
    luck = (hand & lucky_cards(rules)).bit_count() if seat == sheet.seat else _MOST_LUCK
    growth = luck + (phase in ("discard", "place")) if moving else 0
    most = min(dealt + had * (_MOST_LUCK + 1) + growth, 52)
    size = public.hand_size[seat]
    if not fewest <= size <= most:
        held = str(most) if fewest == most else f"{fewest} to {most}"
        raise sheet.refuse(
            "hand" if seat == sheet.seat else "sizes",
            f"seat {seat} can hold {held} cards after {had} turns of its own, not {size}: for "
            "a later moment, give turns or phase in a position file",
        )
    known = int(public.known[seat])
    shown = shows_second_card(rules, sheet.players, seat)
    from_deal = known & unlucky_cards(rules) if had or moving else known
    if from_deal.bit_count() > shown:
        raise sheet.refuse(
            "known",
            f"seat {seat} cannot have taken {sheet.pack.write(bits.members(from_deal))} from the "
            f"piles, and is dealt {'one card' if shown else 'no card'} face up",
        )


def read(state: State, sheet: Sheet) -> None:
    public, private = state.public, state.private[sheet.seat]
    sheet.need("hand", "piles")
    phase = list(_PHASES)[sheet.choice("phase", list(_PHASES))]
    private.hand = hand = bits.mask_of(sheet.cards("hand"))
    private.dealt_class = class_of(hand, public.rules)  # the past is not asked for
    public.ender = NOBODY
    read_score(public, sheet)
    _read_piles(public, sheet)
    _read_turn_so_far(public, sheet, phase)
    _read_hands(public, sheet, hand, phase)
    _read_stack(public, sheet, phase)
    for seat in range(sheet.players):
        _check_seat(public, sheet, seat, hand, phase)
    _check_draws(public, sheet, phase)
    if public.turns == 0 and phase == "draw":
        if (public.pile_size[: sheet.players] != 1).any():
            raise sheet.refuse("piles", "each pile starts with one card: for later, give turns")
        public.face_up[0] = bits.mask_of(public.piles[: sheet.players, 0]) | public.known.sum()

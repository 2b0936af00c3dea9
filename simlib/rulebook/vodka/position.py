"""Reading and checking a Vodka position that a player has written down."""

from simlib.authoring import NO_CARD, Sheet, bits
from simlib.rulebook.vodka.play import may_take_whole_pile
from simlib.rulebook.vodka.position_reshuffles import read_unseen
from simlib.rulebook.vodka.scoring import is_vodka, largest_vodka
from simlib.rulebook.vodka.state import Phase, PileView, Public, State, WholePile

UP = "pile"
UNSTATED = ("piles_taken",)
KEYS = {
    "hand": "Your cards",
    "pile": "The face-up cards of the pile, from the bottom to the top",
    "face_down": "Under `pile_view=top`, how many unseen cards lie beneath those; as dealt if "
    "left out",
    "sizes": "How many cards each seat holds; if left out, as few as the pile allows",
    "known": "For each seat, the cards that it was seen to take and still holds",
    "owed": "Discards still to be made, once the player to move has taken",
    "turns": "Turns finished so far, by all the players; none before this round if left out",
    "talon": "After a reshuffle, the cards that went into the talon and have not been face up "
    "since; or a list of up to three reshuffles, the latest first. Leave it out if you have "
    "forgotten them, or some were face down",
    "drawn": "With `talon`, how many of those cards each seat holds, as a list for each reshuffle "
    "if there are several; needed only if several opponents may hold some",
    "scores": "The match score, by seat",
}


def _turns_begun(public: Public, seat: int) -> int:
    begun = public.turns + (public.owed > 0)
    return int(begun - seat + public.players - 1) // int(public.players)


def _most_growth(public: Public, seat: int) -> int:
    """The most cards that a seat's hand can have gained: one for each whole pile taken."""
    if public.rules.whole_pile == WholePile.NEVER:
        return 0
    barred = public.rules.whole_pile == WholePile.AFTER_FIRST_ROUND
    return max(_turns_begun(public, seat) - int(barred), 0)


def _read_pile(public: Public, sheet: Sheet) -> int:
    pile = sheet.cards("pile")
    rules = public.rules
    covered = rules.pile - 1 if rules.pile_view == PileView.TOP else 0
    gone = sheet.has("talon") or public.owed > 2
    face_down = sheet.number("face_down", 0 if gone else covered, 0, covered)
    if face_down and gone:
        raise sheet.refuse("face_down", "a reshuffle, or taking the pile, leaves none face down")
    public.pile_size = face_down + len(pile)
    if (
        public.turns == 0
        and not public.owed
        and (face_down, public.pile_size) != (covered, rules.pile)
    ):
        raise sheet.refuse(
            "pile",
            f"the pile starts with {rules.pile - covered} face up and {covered} face down, not "
            f"{len(pile)} and {face_down}: for a later moment, give 'turns' in a position file",
        )
    if face_down and not pile and not public.owed:
        raise sheet.refuse("pile", "the top card of the pile is face up: give it")
    if public.pile_size > len(public.pile):
        raise sheet.refuse("pile", f"a pile of {public.pile_size} cards is more than the pack")
    public.pile[: public.pile_size] = [NO_CARD] * face_down + pile
    return bits.mask_of(pile)


def _fewest_held(public: Public, seat: int) -> int:
    owed = int(public.owed) if seat == public.turn else 0
    return int(public.rules.hand_size + owed + (owed > 2))


def _default_sizes(public: Public, sheet: Sheet, held: int) -> list[int]:
    """The hand sizes to assume if none are given.

    Cards that the pile has lost are in the hands of those who took it.
    """
    rules = public.rules
    seats = range(sheet.players)
    sizes = [held if seat == sheet.seat else _fewest_held(public, seat) for seat in seats]
    lost = rules.pile + sheet.players * rules.hand_size - public.pile_size - sum(sizes)
    takers = [seat for seat in seats if seat != sheet.seat and _most_growth(public, seat)]
    if lost > 0 and len(takers) > 1:
        sheet.need("sizes")
    elif lost > 0 and takers:
        sizes[takers[0]] += min(lost, _most_growth(public, takers[0]))
    return sizes


def _read_hands(public: Public, sheet: Sheet, hand: int) -> None:
    held = hand.bit_count()
    usual = [0] * sheet.players if sheet.has("sizes") else _default_sizes(public, sheet, held)
    sizes = sheet.numbers("sizes", usual, 0, 52) if sheet.has("sizes") else usual
    if sizes[sheet.seat] != held:
        raise sheet.refuse("sizes", f"your hand has {held} cards, not {sizes[sheet.seat]}")
    for seat, known in enumerate(sheet.groups("known", sheet.players, place=False)):
        public.known[seat], public.hand_size[seat] = bits.mask_of(known), sizes[seat]
        if seat != sheet.seat:
            sheet.place("known", known)
        elif public.known[seat] & ~hand:
            raise sheet.refuse("known", "your own known cards must be in your hand")
        turns = _turns_begun(public, seat)
        fewest = _fewest_held(public, seat)
        most = public.rules.hand_size + (public.owed if seat == sheet.turn else 0)
        most += _most_growth(public, seat)
        if not fewest <= sizes[seat] <= most:
            span = str(most) if fewest == most else f"{fewest} to {most}"
            raise sheet.refuse(
                "hand" if seat == sheet.seat else "sizes",
                f"seat {seat} holds {span} cards after {turns} turns of its own, not {sizes[seat]}",
            )
        if len(known) > (sizes[seat] if turns else 0):
            reason = f"seat {seat} cannot hold {len(known)} known cards after {turns} turns"
            raise sheet.refuse("known", f"{reason} and with {sizes[seat]} in hand")
        cards = hand if seat == sheet.seat else int(public.known[seat])
        waiting = turns and not (public.owed and seat == sheet.turn)
        if waiting and cards.bit_count() == sizes[seat] and is_vodka(cards, public.rules):
            reason = f"seat {seat} holds a Vodka, and would have declared it last turn"
            raise sheet.refuse("hand" if seat == sheet.seat else "known", reason)


def _check_counts(public: Public, sheet: Sheet) -> None:
    rules, begun = public.rules, public.turns + (public.owed > 0)
    public.talon_size = 52 - public.pile_size - public.hand_size.sum()
    if public.talon_size < 0:
        raise sheet.refuse("pile", "the hands and the pile hold more than 52 cards")
    drawn = 52 - sheet.players * rules.hand_size - rules.pile - public.talon_size
    if not 0 <= drawn <= 2 * begun:
        fewest = max(public.pile_size - drawn, 0)
        raise sheet.refuse(
            "pile",
            f"with these hands after {public.turns} turns, the pile has {fewest} to "
            f"{public.pile_size - drawn + 2 * begun} cards, not {public.pile_size}: "
            "check it, or give 'turns' and 'sizes' in a position file",
        )
    if public.owed:
        return
    if public.talon_size + public.pile_size == 0:
        raise sheet.refuse("pile", "there is no card left to take, so the hand is over")
    if public.hand_size[: sheet.players].min() > largest_vodka(rules):
        raise sheet.refuse("sizes", "every hand is too big to be a Vodka, so the hand is over")
    if public.talon_size == 0 and public.pile_size > rules.pile:
        raise sheet.refuse(
            "pile",
            f"the talon is empty, so all but the top {rules.pile} cards of the pile are shuffled "
            "into a new one: give those as 'talon'",
        )


def read_score(public: Public, sheet: Sheet) -> None:
    sheet.totals(public, 0, public.rules.target - 1)


def read(state: State, sheet: Sheet) -> None:
    public = state.public
    sheet.need("hand", "pile")
    read_score(public, sheet)
    public.owed = sheet.number("owed", 0, 0, 47)
    public.phase = Phase.DISCARD if public.owed else Phase.TAKE
    public.declarer = -1
    public.turns = sheet.number("turns", sheet.turn, 0, public.rules.max_turns - 1)
    if public.turns % sheet.players != sheet.turn:
        reason = f"after {public.turns} turns seat {public.turns % sheet.players} is to move"
        raise sheet.refuse("turns", f"{reason}, not seat {sheet.turn}")
    if public.owed > 2 and not may_take_whole_pile(public):
        raise sheet.refuse("owed", "the whole pile may not be taken now, so owed is at most 2")
    state.private[sheet.seat].hand = hand = bits.mask_of(sheet.cards("hand"))
    face_up = _read_pile(public, sheet)
    _read_hands(public, sheet, hand)
    _check_counts(public, sheet)
    read_unseen(public, sheet, hand, face_up)

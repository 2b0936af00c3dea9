"""A moment of Vodka, as a player writes it down."""

from simlib.core import bits
from simlib.core.cards import FULL_PACK, NO_CARD
from simlib.core.sheet import Sheet
from simlib.rulebook.vodka.scoring import is_vodka, largest_vodka
from simlib.rulebook.vodka.state import Phase, PileView, Public, State

UP = "pile"
KEYS = {
    "hand": "Your cards",
    "pile": "The face-up cards of the pile, from the bottom to the top",
    "face_down": "Under `pile_view=top`, how many unseen cards lie beneath those",
    "sizes": "How many cards each seat holds; as dealt if left out",
    "known": "For each seat, the cards that it was seen to take and still holds",
    "owed": "Discards still to be made, once the player to move has taken",
    "turns": "Turns finished so far; none before this round if left out",
    "talon": "After a reshuffle, the cards that went into the talon and have not been seen since",
    "scores": "The match score, by seat",
}


def _read_pile(public: Public, sheet: Sheet) -> int:
    pile, rules = sheet.cards("pile"), public.rules
    covered = (rules.pile - 1) * (rules.pile_view == PileView.TOP)
    face_down = sheet.number("face_down", covered, 0, covered)
    public.pile_size = face_down + len(pile)
    if public.turns == 0 and not public.owed and public.pile_size != rules.pile:
        raise sheet.refuse(
            "pile",
            f"the pile starts with {rules.pile - face_down} cards face up, not {len(pile)}: "
            "give them all, or in a position file say how many turns have been played",
        )
    if public.pile_size > len(public.pile):
        raise sheet.refuse("pile", f"a pile of {public.pile_size} cards is more than the pack")
    public.pile[: public.pile_size] = [NO_CARD] * face_down + pile
    return bits.mask_of(pile)


def _read_hands(public: Public, sheet: Sheet, hand: int) -> None:
    rules, seats = public.rules, range(sheet.players)
    usual = [rules.hand_size + public.owed * (seat == sheet.turn) for seat in seats]
    usual[sheet.seat] = hand.bit_count()
    sizes = sheet.numbers("sizes", usual, rules.hand_size, 52)
    if sizes[sheet.seat] != hand.bit_count():
        raise sheet.refuse(
            "sizes", f"your hand has {hand.bit_count()} cards, not {sizes[sheet.seat]}"
        )
    for seat, known in enumerate(sheet.groups("known", sheet.players, place=False)):
        public.known[seat], public.hand_size[seat] = bits.mask_of(known), sizes[seat]
        if seat != sheet.seat:
            sheet.place("known", known)
        elif public.known[seat] & ~hand:
            raise sheet.refuse("known", "your own known cards must be in your hand")
        # A hand grows by at most one card a turn.
        turns = (public.turns - seat + sheet.players - 1) // sheet.players
        owed = public.owed * (seat == sheet.turn)
        fewest, most = rules.hand_size + owed, rules.hand_size + owed + turns + (owed > 0)
        if not max(fewest, len(known)) <= sizes[seat] <= most:
            held = str(most) if fewest == most else f"{fewest} to {most}"
            raise sheet.refuse(
                "hand" if seat == sheet.seat else "sizes",
                f"seat {seat} can hold {held} cards after {turns} turns of its own, "
                f"not {max(sizes[seat], len(known))}",
            )
    if not public.owed and min(sizes) > largest_vodka(rules):
        raise sheet.refuse("sizes", "every hand is too big to be a Vodka, so the hand is over")


def _read_unseen(public: Public, sheet: Sheet, hand: int, face_up: int) -> None:
    seats = range(sheet.players)
    unseen = FULL_PACK & ~face_up & ~sum(int(public.known[seat]) for seat in seats)
    public.talon_size = 52 - public.pile_size - public.hand_size.sum()
    if public.talon_size < 0:
        raise sheet.refuse("pile", "the hands and the pile hold more than 52 cards")
    public.lots[0] = unseen
    public.blind[: sheet.players, 0] = [
        public.hand_size[seat] - int(public.known[seat]).bit_count() for seat in seats
    ]
    if sheet.has("talon"):
        reshuffled = bits.mask_of(sheet.cards("talon"))
        if reshuffled.bit_count() < public.talon_size:
            raise sheet.refuse("talon", f"{public.talon_size} cards are left for the talon")
        drawn = reshuffled.bit_count() - public.talon_size
        others = [seat for seat in seats if seat != sheet.seat]
        if drawn == 0 or (len(others) == 1 and drawn <= public.blind[others[0], 0]):
            public.shuffles, public.lots[0], public.lots[1] = 1, reshuffled, unseen & ~reshuffled
            public.blind[:, 1], public.blind[:, 0] = public.blind[:, 0], 0
            public.blind[others[0], :2] += [drawn, -drawn]


def read(state: State, sheet: Sheet) -> None:
    public = state.public
    sheet.need("hand", "pile")
    sheet.totals(public, 0, public.rules.target - 1)
    public.owed = sheet.number("owed", 0, 0, 47)
    public.phase, public.declarer = Phase.DISCARD if public.owed else Phase.TAKE, -1
    public.turns = sheet.number("turns", sheet.turn, 0, public.rules.max_turns - 1)
    if public.turns % sheet.players != sheet.turn:
        reason = f"after {public.turns} turns seat {public.turns % sheet.players} is to move"
        raise sheet.refuse("turns", f"{reason}, not seat {sheet.turn}")
    state.private[sheet.seat].hand = hand = bits.mask_of(sheet.cards("hand"))
    face_up = _read_pile(public, sheet)
    _read_hands(public, sheet, hand)
    _read_unseen(public, sheet, hand, face_up)
    discarding = public.owed and sheet.turn == sheet.seat
    if public.turns > sheet.seat and not discarding and is_vodka(hand, public.rules):
        raise sheet.refuse("hand", "this is a Vodka, and would have been declared last turn")

"""Vodka in the table's words."""

from collections.abc import Iterator

from simlib.authoring import FULL_PACK, NO_CARD, OVER, Event, MoveName, bits
from simlib.rulebook.vodka.scoring import penalty_cards
from simlib.rulebook.vodka.state import Move, Phase, Private, Public, State

_TAKES = {
    Move.TALON_ONE: "draw one",
    Move.TALON_TWO: "draw two",
    Move.PILE_ONE: "take one",
    Move.PILE_TWO: "take two",
    Move.WHOLE_PILE: "take the pile",
}


def move_name(public: Public, move: int) -> MoveName:
    return MoveName("discard", move) if move < 52 else MoveName(_TAKES[Move(move)])


def _pile(state: State) -> list[int]:
    shown = state.public.pile[: state.public.pile_size].tolist()
    return [
        int(state.hidden.pile[at]) if card == NO_CARD else card for at, card in enumerate(shown)
    ]


def _hand(state: State, seat: int) -> Event:
    public = state.public
    words = "{seat} (on {total}) holds {cards}" if public.in_match else "{seat} holds {cards}"
    cards = bits.members(state.private[seat].hand)
    return Event("hand", words, seat=seat, cards=cards, total=public.standing[seat].total)


def opening(state: State) -> list[Event]:
    public = state.public
    hands = [_hand(state, seat) for seat in range(public.players)]
    pile = public.pile[: public.pile_size]
    return [*hands, Event("pile", "The pile, top card last: {cards}", cards=pile)]


def _discard(before: State, card: int, after: State) -> Iterator[Event]:
    seat = before.public.turn
    yield Event("discard", "  discards {cards}", seat=seat, cards=[card])
    if before.public.owed == 1:
        hand = bits.members(after.private[seat].hand)
        yield Event("hand", ", and holds {cards}", seat=seat, cards=hand, joins=True)


def _take(before: State, move: int, after: State) -> Event:
    seat = before.public.turn
    taken = bits.members(after.private[seat].hand ^ before.private[seat].hand)
    if move == Move.WHOLE_PILE:
        return Event("take", "{seat} takes the whole pile: {cards}", seat=seat, cards=taken)
    if move in (Move.TALON_ONE, Move.TALON_TWO):
        return Event("draw", "{seat} draws {cards} from the talon", seat=seat, cards=taken)
    return Event("take", "{seat} takes {cards} from the pile", seat=seat, cards=taken)


def _no_vodka(public: Public) -> Event:
    if public.turns >= public.rules.max_turns:
        return Event("end", "Nobody has a Vodka after {turns} turns.", turns=public.turns)
    if public.talon_size + public.pile_size == 0:
        return Event("end", "There is no card left to take.")
    return Event("end", "Every hand is too big to be a Vodka.")


def _payment(state: State, seat: int) -> Iterator[Event]:
    public = state.public
    laid = public.laid_off[seat]
    words = "{seat} lays off {cards}" if laid else "{seat} lays off nothing"
    hands = bits.members(state.private[seat].hand | state.private[public.declarer].hand)
    yield Event("lay off", words, seat=seat, cards=bits.members(laid), depends_on=hands)
    paid = bits.members(penalty_cards(state.private[seat].hand ^ laid, public.rules))
    words = ", and pays {points} for {cards}" if paid else ", and pays nothing"
    yield Event("pay", words, seat=seat, cards=paid, points=public.counts[seat], joins=True)


def _vodka(state: State) -> Iterator[Event]:
    public = state.public
    declarer = public.declarer
    yield Event("end", "{seat} declares Vodka.", seat=declarer)
    for seat in range(public.players):
        if seat != declarer:
            yield from _payment(state, seat)
    words = "{seat} scores {points}, with the bonus of {bonus}"
    points = public.score[declarer]
    yield Event("score", words, seat=declarer, points=points, bonus=public.rules.bonus)


def narrate(before: State, move: int, after: State) -> list[Event]:
    public = after.public
    if before.public.phase == Phase.DISCARD:
        events = list(_discard(before, move, after))
    else:
        events = [_take(before, move, after)]
    if public.shuffles > before.public.shuffles:
        words = "The talon is empty: {count} cards of the pile make a new one"
        events.append(Event("shuffle", words, count=public.talon_size))
    if public.turn == OVER:
        events += [_no_vodka(public)] if public.declarer < 0 else _vodka(after)
    return events


def places(state: State) -> list[int]:
    hands = [state.private[seat].hand for seat in range(state.public.players)]
    return _pile(state) + [
        card for mask in (*hands, state.hidden.talon) for card in bits.members(mask)
    ]


def seen(public: Public, private: Private) -> set[int]:
    return set(bits.members(FULL_PACK & ~int(public.lots.sum()) | private.hand))


def hinted(public: Public, private: Private) -> set[int]:
    """After a reshuffle, the table knows which lot each unseen card is in."""
    return set(range(52)) if public.shuffles else set()


def is_secret(public: Public, move: int) -> bool:
    return False

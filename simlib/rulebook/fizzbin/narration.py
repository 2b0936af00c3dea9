"""Fizzbin in the table's words."""

from collections.abc import Iterator

from simlib.authoring import OVER, Ending, Event, MoveName, bits
from simlib.rulebook.fizzbin.outlook import public_cards
from simlib.rulebook.fizzbin.state import NOBODY, Move, Phase, Private, Public, State
from simlib.rulebook.fizzbin.valuation import describe_hand


def _pile_name(move: int) -> str:
    return f"pile {move - Move.PILE + 1}"


def move_name(public: Public, move: int) -> MoveName:
    if move < Move.STACK:
        return MoveName("discard", move)
    if move == Move.STACK:
        return MoveName("draw" if public.stack_size else "end the hand")
    phase = int(public.phase)  # a NumPy number is slow to compare with an enum
    verb = "take" if phase == Phase.DRAW else "put on"
    return MoveName(f"{verb} {_pile_name(move)}")


def _piles(public: Public) -> list[list[int]]:
    return [public.piles[pile, : public.pile_size[pile]].tolist() for pile in range(public.players)]


def _hand(state: State, seat: int) -> Event:
    public = state.public
    words = "{seat} (on {total}) holds {cards}" if public.in_match else "{seat} holds {cards}"
    cards = bits.members(state.private[seat].hand)
    return Event("hand", words, seat=seat, cards=cards, total=public.standing[seat].total)


def _time_of_day(public: Public) -> Event:
    if public.rules.night:
        return Event("time", "It is night: queens and fours are lucky, kings and twos unlucky")
    return Event("time", "It is day: kings and twos are lucky, queens and fours unlucky")


def opening(state: State) -> list[Event]:
    public = state.public
    events = [_time_of_day(public)]
    for seat in range(public.players):
        events.append(_hand(state, seat))
        if up := bits.members(public.known[seat]):
            events.append(Event("show", ", with {cards} face up", seat=seat, cards=up, joins=True))
    events.append(Event("piles", "Piles 1 to {count}", count=public.players))
    for place, pile in enumerate(_piles(public)):
        words = (", " if place else ": ") + ("{cards}" if pile else "empty")
        events.append(Event("pile", words, cards=pile, joins=True))
    return [*events, Event("stack", ". The stack has {count}", count=public.stack_size, joins=True)]


def _draw(before: State, move: int, after: State) -> list[Event]:
    seat = before.public.turn
    if move == Move.STACK and not before.public.stack_size:
        return [Event("end", "{seat} draws from the empty stack, which ends the hand.", seat=seat)]
    if after.public.phase == Phase.GIVE_BACK:
        cards = [after.public.loose]
        luck = ": unlucky"
    else:
        cards = bits.members(after.private[seat].hand ^ before.private[seat].hand)
        again = after.public.lucky_draws[seat] > before.public.lucky_draws[seat]
        luck = ": lucky" if again else ""
    told = [Event("luck", luck, cards=cards, joins=True)] if luck else []
    if move != Move.STACK:
        words = "{seat} takes {cards} from {pile}"
        return [Event("take", words, seat=seat, cards=cards, pile=_pile_name(move)), *told]
    left = after.public.stack_size
    source = " from the stack ({left} left)" if left else ", the Kronk"
    return [
        Event("draw", "{seat} draws {cards}" + source, seat=seat, cards=cards, left=left),
        *told,
    ]


def _move(before: State, move: int, after: State) -> list[Event]:
    public = before.public
    seat = public.turn
    if public.phase == Phase.DISCARD:
        return []  # told with its pile
    hand = bits.members(after.private[seat].hand)
    holds = Event("hand", ", and holds {cards}", seat=seat, cards=hand, joins=True)
    if public.phase == Phase.DRAW:
        deed = _draw(before, move, after)
    else:
        verb = "discard" if public.phase == Phase.PLACE else "put"
        words = f"  {verb}s " + "{cards} on {pile}"
        deed = [Event(verb, words, seat=seat, cards=[public.loose], pile=_pile_name(move))]
    if public.phase == Phase.PLACE:
        return [*deed, holds]
    if after.public.turns > public.turns and after.public.ender != seat:
        return [*deed, Event("no discard", "  has no card that may be discarded", seat=seat), holds]
    return deed


def _showdown(state: State) -> Iterator[Event]:
    public = state.public
    if public.ending == Ending.CAPPED:
        yield Event("end", "The hand is capped at {turns} turns.", turns=public.turns)
    if (bonus := public.rules.kronk_bonus) and public.kronk != NOBODY:
        words = "{seat} gets {points} from each of the others, for the Kronk"
        yield Event("bonus", words, seat=public.kronk, points=bonus)
    hands = [state.private[seat].hand for seat in range(public.players)]
    for seat, hand in enumerate(hands):
        yield Event(
            "score",
            "{seat} shows {cards}: {kind}, and scores {points}",
            seat=seat,
            cards=bits.members(hand),
            points=public.score[seat],
            kind=describe_hand(hand, public.rules),
            depends_on=bits.members(sum(hands)),
        )


def narrate(before: State, move: int, after: State) -> list[Event]:
    events = _move(before, move, after)
    if after.public.turn == OVER:
        events += _showdown(after)
    return events


def seen(public: Public, private: Private) -> set[int]:
    return set(bits.members(public_cards(public) | private.hand))


def is_secret(public: Public, move: int) -> bool:
    return False

"""Winnow in the table's words."""

from collections.abc import Iterator

from simlib.authoring import NO_CARD, OVER, TAROT, Ending, Event, MoveName, wide
from simlib.rulebook.winnow.play import gains_peg, pocket_of
from simlib.rulebook.winnow.scoring import pocket_heft
from simlib.rulebook.winnow.state import SEATS, Draw, Phase, Private, Public, State
from simlib.rulebook.winnow.valuation import TRICKS


def move_name(public: Public, move: int) -> MoveName:
    return MoveName("play", move)


def opening(state: State) -> list[Event]:
    public = state.public
    if public.rules.draw == Draw.DEALT:
        events = [
            Event("hand", "{seat} holds {cards}", seat=seat, cards=wide.members(private.hand))
            for seat, private in enumerate(state.private)
        ]
    else:
        often = "once" if public.rules.draw == Draw.OPEN else "any number of times"
        words = "The pack lies open, and each card can be played {often}"
        events = [Event("pack", words, often=often)]
    for seat in range(SEATS if public.in_match else 0):
        words = ", {seat} has {total}" if seat else "Pegs: {seat} has {total}"
        total = public.standing[seat].total
        events.append(Event("standing", words, seat=seat, total=total, joins=seat > 0))
    return events


def _play(before: Public, card: int, after: Public) -> Iterator[Event]:
    seat = before.turn
    chance = " at random" if before.phase == Phase.OPENING else ""
    yield Event("play", "{seat} plays {cards}" + chance, seat=seat, cards=[card])
    pocket = pocket_of(after, seat)
    cards = [one for one in pocket if one != NO_CARD]
    words = ": pocket {cards}, heft {heft}"
    yield Event("pocket", words, seat=seat, cards=cards, heft=pocket_heft(pocket), joins=True)
    gains = after.tricks[seat] - before.tricks[seat]
    if made := [f"{name} {points}" for name, points in zip(TRICKS, gains, strict=True) if points]:
        yield Event(
            "score",
            ". {tricks} (now {total})",
            seat=seat,
            points=gains.sum(),
            tricks=", ".join(made),
            total=after.score[seat],
            joins=True,
        )


def _ending(public: Public) -> Event:
    if public.ending == Ending.CAPPED:
        words = "The hand is capped at {turns} turns, and nobody gains a peg."
        return Event("end", words, turns=public.turns)
    for seat in range(SEATS):
        if gains_peg(public, seat):
            return Event("end", "{seat} gains a peg.", seat=seat)
    return Event("end", "Nobody gains a peg.")


def narrate(before: State, move: int, after: State) -> list[Event]:
    events = list(_play(before.public, move, after.public))
    if after.public.turn == OVER:
        events.append(_ending(after.public))
    return events


def _cards_played(public: Public) -> list[int]:
    return [card for card in public.winnows.ravel().tolist() if card != NO_CARD]


def places(state: State) -> list[int]:
    public = state.public
    hands = [card for private in state.private for card in wide.members(private.hand)]
    pack = [card for card in wide.members(public.unspent) if card not in hands]
    # A reusable card is only named, and stays in the pack.
    return pack + hands + ([] if public.rules.draw == Draw.REUSABLE else _cards_played(public))


def seen(public: Public, private: Private) -> set[int]:
    if public.rules.draw != Draw.DEALT:
        return set(TAROT.cards)
    return {*_cards_played(public), *wide.members(private.hand), int(public.due)} - {NO_CARD}


def is_secret(public: Public, move: int) -> bool:
    return False

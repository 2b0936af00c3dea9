"""Which cards the end of a hand is told with, and whose they are."""

from typing import NamedTuple

from simlib.core.cards import NO_CARD
from simlib.core.events import Event, by_line, read_events
from simlib.core.setup import Setup
from simlib.history.hand import Transition, cards_held, cards_seen


class SeatsCards(NamedTuple):
    """One seat's part of them."""

    held: set[int]
    loose: set[int]  # in no hand, and hidden from somebody until now, as a crib is


def effects(setup: Setup, made: Transition) -> list[list[Event]]:
    """The lines that follow the one which tells the move itself."""
    return by_line(read_events(setup.game.narration.narrate(*made), setup.pack))[1:]


def cards_named(line: list[Event], viewer: int) -> set[int]:
    """Leaving out those of any event that is hidden from the viewer."""
    return {
        card
        for event in line
        if event.seen_by is None or viewer in event.seen_by
        for group in event.card_groups.values()
        for card in group
        if card is not None and card != NO_CARD
    }


def cards_at_showdown(setup: Setup, last: Transition, viewer: int) -> list[SeatsCards]:
    """By seat."""
    game = setup.game
    seats = range(setup.players)
    hands = [cards_held(game, last.after, seat) for seat in seats]
    in_plain_sight = set.intersection(*(cards_seen(game, last.after, seat) for seat in seats))
    found = [SeatsCards(set(), set()) for _ in seats]
    for line in effects(setup, last):
        named = cards_named(line, viewer)
        for own, hand in zip(found, hands, strict=True):
            own.held.update(named & hand)
        if (owner := line[0].seat) is not None:
            found[owner].loose.update(named.difference(in_plain_sight, *hands))
    return found


def cards_shown(setup: Setup, last: Transition, viewer: int) -> list[list[int]]:
    """By seat, what a showdown shows to the viewer. A hand that he knew already is left out."""
    if not setup.game.commentary.showdown:
        return [[] for _ in range(setup.players)]
    seen = cards_seen(setup.game, last.after, viewer)
    return [
        sorted(loose if held <= seen else held | loose)
        for held, loose in cards_at_showdown(setup, last, viewer)
    ]

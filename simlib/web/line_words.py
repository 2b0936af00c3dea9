"""A line that the player might make, in the words that the log would have for it."""

from collections.abc import Sequence
from copy import copy
from itertools import islice, takewhile

from simlib.core.events import HAND, Event, by_line, who, write_events
from simlib.core.moves import Move, write_line
from simlib.core.scene import seat_names
from simlib.history.draft import Draft
from simlib.history.hand import History, Transition, cards_seen
from simlib.history.narrator import move_events

_DEALS = 8  # imagined ones, on all of which an event must be the same


def _deed(draft: Draft, made: Transition) -> list[Event]:
    """The events that tell a move itself, with only the cards that were seen before it."""
    seat = int(made.before.public.turn)
    known = cards_seen(draft.setup.game, made.before, seat)
    first_line = next(iter(by_line(move_events(draft.setup, made))), [])
    events = [one.for_viewer(seat, known) for one in first_line if one.what != HAND]
    # What is said of a card that has yet to be seen is only true of the imagined deal.
    return events[:1] + list(takewhile(_names_no_unseen_card, events[1:]))


def _names_no_unseen_card(event: Event) -> bool:
    return all(None not in cards for cards in event.card_groups.values())


def _certain_deeds(draft: Draft) -> list[list[Event]]:
    """By move. Only the last move of a whole line can turn on the cards that are hidden."""
    starts = islice(draft.imagined_starts(), _DEALS if draft.is_complete else 1)
    first, *others = (History(draft.setup, start.public, start, draft.line) for start in starts)
    deeds = [_deed(draft, made) for made in first]
    for other in others:
        pairs = zip(deeds[-1], _deed(draft, other.last_transition), strict=False)
        deeds[-1] = [one for one, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    return deeds


def _with_cards(event: Event, cards: Sequence[int | None]) -> Event:
    changed = copy(event)
    changed.card_groups = event.card_groups | {"cards": tuple(cards)}
    return changed


def _merged(deeds: list[list[Event]]) -> list[list[Event]]:
    """'discards 3h' and 'discards 9c' become 'discards 3h 9c'."""
    merged: list[list[Event]] = []
    for deed in filter(None, deeds):
        last = merged[-1] if merged else []
        if len(last) == len(deed) == 1 and _with_cards(last[0], ()) == _with_cards(deed[0], ()):
            cards = last[0].card_groups["cards"] + deed[0].card_groups["cards"]
            merged[-1] = [_with_cards(deed[0], cards)]
        else:
            merged.append(deed)
    return merged


def _without_subject(event: Event, seat: int) -> Event:
    changed = copy(event)
    changed.words = event.words.lstrip().removeprefix(f"{who(seat)} ")
    if event.seat == seat:
        changed.words = changed.words.removeprefix("{seat} ")
    return changed


def _untold(moves: Sequence[Move], deeds: list[list[Event]]) -> list[Move]:
    """The moves after the last that has an event. Those with a card say all that the rest do."""
    told = max((place + 1 for place, deed in enumerate(deeds) if deed), default=0)
    return [move for move in moves[told:] if move.card] or list(moves[told:])


def line_in_words(draft: Draft) -> str:
    """'takes 3h from pile 1; discards 9c on pile 2'. Steps with no event yet go by their names."""
    seat = int(draft.views[0].private.seat)
    names = seat_names(draft.setup.players, seat)
    deeds = _certain_deeds(draft)
    phrases = []
    for first, *rest in _merged(deeds):
        phrases += write_events([_without_subject(first, seat), *rest], names, draft.setup.pack)
    if untold := _untold(draft.moves, deeds):
        phrases.append(write_line(untold))
    return "; ".join(phrases)

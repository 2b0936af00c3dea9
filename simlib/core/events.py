"""What a deal or a move did, as data, and the one place where it is put into words."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from typing import Any

from simlib.core.cards import NO_CARD
from simlib.core.packs import Pack
from simlib.inputs.errors import InputError

HAND = "hand"  # the kind of event that only says what a seat holds
SECRET = "secret"  # and of one that stands for a move whose card was not seen

Cards = tuple[int | None, ...]  # None is a card that the viewer did not see


@dataclass(init=False)
class Event:
    """Something that happened: `Event("draw", "{seat} draws {cards}", seat=2, cards=[card])`.

    `what` is its kind. The browser leaves out the kind "hand", since its table shows the hands.
    `words` is a template for `str.format`, over `seat`, a second seat `other`, `cards`, `points`
    and any further keywords. A further keyword that is a list is more cards. Never write a card
    into text: only those given as numbers are hidden from a player who did not see them.

    A player is shown the cards that the game's `seen` gives him, and none at all if `seen_by`
    leaves out his seat. Each event has a line of its own, unless it `joins` the one before.
    """

    what: str
    words: str
    seat: int | None
    other: int | None
    points: int | None
    card_groups: dict[str, Cards]  # by their names in `words`
    details: dict[str, Any]
    seen_by: Collection[int] | None
    joins: bool

    def __init__(
        self,
        what: str,
        words: str,
        /,
        *,
        seat: int | None = None,
        other: int | None = None,
        cards: Iterable[int] = (),
        points: int | None = None,
        seen_by: Collection[int] | None = None,
        joins: bool = False,
        **details: object,
    ) -> None:
        self.what = what
        self.words = words
        self.seat = None if seat is None else int(seat)
        self.other = None if other is None else int(other)
        self.points = None if points is None else int(points)
        self.card_groups = {"cards": tuple(map(int, cards))}
        self.details = {}
        for name, value in details.items():
            if isinstance(value, list):
                self.card_groups[name] = tuple(map(int, value))
            else:
                self.details[name] = value
        self.seen_by = seen_by
        self.joins = joins

    def for_viewer(self, seat: int, known: Collection[int]) -> "Event":
        """A copy that names only the `known` cards. The rest go last, to hide their order too."""
        if self.seen_by is not None and seat not in self.seen_by:
            known = ()
        event = copy(self)
        event.card_groups = {}
        for name, cards in self.card_groups.items():
            shown = [card for card in cards if card in known or card == NO_CARD]
            event.card_groups[name] = (*shown, *[None] * (len(cards) - len(shown)))
        return event


def who(seat: int) -> str:
    """Stands for a seat's player in a line of narration; the name is filled in later."""
    return f"{{seat {seat}}}"


def by_line(events: Iterable[Event]) -> list[list[Event]]:
    """The events that share each line."""
    lines: list[list[Event]] = []
    for event in events:
        if event.joins and lines:
            lines[-1].append(event)
        else:
            lines.append([event])
    return lines


def write_events(events: Iterable[Event], names: Sequence[str], pack: Pack) -> list[str]:
    """The lines that tell the events. `names` are the players', by seat."""
    return ["".join(_write_event(one, names, pack) for one in line) for line in by_line(events)]


def _write_event(event: Event, names: Sequence[str], pack: Pack) -> str:
    fields = {f"seat {seat}": name for seat, name in enumerate(names)} | event.details
    for field, seat in (("seat", event.seat), ("other", event.other)):
        if seat is not None:
            fields[field] = names[seat]
    if event.points is not None:
        fields["points"] = event.points
    for field, cards in event.card_groups.items():
        fields[field] = _write_cards(cards, pack)
    try:
        return event.words.format_map(fields)
    except KeyError as error:
        raise InputError(f"the game's event {event.words!r} is given no {error}") from None


def _write_cards(cards: Cards, pack: Pack) -> str:
    """'3h 9c and 2 unseen cards'. NO_CARD keeps the place of one that lies face down."""
    shown = ["??" if card == NO_CARD else pack.names[card] for card in cards if card is not None]
    parts = [" ".join(shown)] if shown else []
    if count := cards.count(None):
        parts.append("an unseen card" if count == 1 else f"{count} unseen cards")
    return " and ".join(parts) or "no cards"


def read_events(told: Iterable[Event | str], pack: Pack, is_deal: bool = False) -> list[Event]:
    """The events that a game's `opening` or `narrate` gave, with any plain lines read as events."""
    events: list[Event] = []
    for one in told:
        events += [one] if isinstance(one, Event) else _read_plain_line(one, pack, is_deal)
    return events


def _read_plain_line(line: str, pack: Pack, is_deal: bool) -> Iterator[Event]:
    """A closing ", and holds ..." tells of a hand, as does a line of the deal with "holds"."""
    deed, *hand = re.split("(?=, and (?:holds|keeps) )", line, maxsplit=1)
    yield _read_clause(HAND if is_deal and " holds " in deed else "line", deed, pack, joins=False)
    for clause in hand:
        yield _read_clause(HAND, clause, pack, joins=True)


@cache
def _clause_pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    """Finds what `who` wrote, a run of cards, or a stray brace."""
    card = f"(?:{'|'.join(map(re.escape, names))})"
    run = rf"(?<![\w?]){card}(?: {card})*(?![\w?])"
    return re.compile(rf"\{{seat (?P<seat>\d)\}}|(?P<cards>{run})|[{{}}]")


def _read_clause(what: str, text: str, pack: Pack, joins: bool) -> Event:
    seats = []
    groups: dict[str, Any] = {}

    def as_field(found: re.Match[str]) -> str:
        if found["seat"]:
            seats.append(int(found["seat"]))
            return found[0]
        if found["cards"]:
            name = f"cards_{len(groups) + 1}" if groups else "cards"
            groups[name] = [pack.names.index(card) for card in found["cards"].split()]
            return f"{{{name}}}"
        return found[0] * 2

    words = _clause_pattern(pack.names).sub(as_field, text)
    return Event(what, words, seat=seats[0] if seats else None, joins=joins, **groups)

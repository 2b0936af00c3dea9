"""What a table looks like from one seat, in the few shapes that the page can draw.

A layout is handed only a view and the moves that the seat saw, so it cannot show a hidden card.
`static/js/types.d.ts` has the same shapes.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from simlib.core import bits, wide
from simlib.core.moves import Move
from simlib.core.setup import Setup
from simlib.engine.view import View
from simlib.history.record_format import phase_name
from simlib.inputs.errors import InputError
from simlib.tables.description import hand_of
from simlib.text.words import plural

_POINTS = {
    2: "S N",
    3: "S W E",
    4: "S W N E",
    5: "S W NW NE E",
    6: "S W NW N NE E",
    7: "S SW W NW NE E SE",
    8: "S SW W NW N NE E SE",
}
_WORDS = {"S": "south", "W": "west", "N": "north", "E": "east"}


def seat_names(players: int, viewer: int) -> list[str]:
    """By seat: the points of the compass, with the viewer in the south."""
    names = ["".join(map(_WORDS.__getitem__, one)).title() for one in _POINTS[players].split()]
    return [names[(seat - viewer) % players] for seat in range(players)]


@dataclass
class Card:
    name: str | None  # None if it is face down
    tag: str = ""  # a word or number under it
    is_spent: bool = False


@dataclass
class Zone:
    """A place for cards. A click on it makes whichever of its `moves` is legal."""

    label: str
    shape: Literal["stack", "fan", "row", "strip", "trick"]
    cards: list[Card]
    note: str = ""
    moves: Sequence[str] = ()


@dataclass
class Seat:
    name: str
    hand: list[Card]
    badges: list[str]
    score: str = ""
    is_to_move: bool = False
    zones: list[Zone] = field(default_factory=list)  # in front of the player


@dataclass
class Lane:
    name: str
    before: int
    now: int


@dataclass
class Scene:
    seats: list[Seat]  # by seat
    viewer: int
    rows: list[list[Zone]] = field(default_factory=list)  # in the middle
    facts: list[tuple[str, str]] = field(default_factory=list)
    lanes: list[Lane] = field(default_factory=list)  # of a peg board
    target: int = 0  # its last hole
    prompt: str = ""  # what the viewer is asked to do, if it is his turn
    remark: str = ""  # on his own cards


class SeenMove(NamedTuple):
    before: Any  # the public record
    move: Move


@dataclass(frozen=True)
class TableView:
    setup: Setup
    view: View
    past: Sequence[SeenMove]

    @property
    def public(self) -> Any:
        return self.view.public

    @property
    def seat(self) -> int:
        return int(self.view.private.seat)

    @property
    def names(self) -> list[str]:
        return seat_names(self.setup.players, self.seat)

    @property
    def phase(self) -> str:
        return phase_name(self.setup.game, int(self.public.phase))

    @property
    def hand(self) -> list[int]:
        return hand_of(self.setup.game, self.view)

    def cards(self, numbers: Iterable[int]) -> list[Card]:
        """A number below 0 is a card that is face down."""
        return [Card(self.setup.pack.names[one] if one >= 0 else None) for one in numbers]

    def cards_in(self, mask: Any) -> list[Card]:
        return self.cards(members(mask))

    def stack(self, label: str, size: int, moves: Sequence[str] = ()) -> Zone:
        return Zone(label, "stack", [Card(None)] * min(int(size), 1), plural(size, "card"), moves)

    def score_items(self) -> list[Any]:
        """The items of the game's `score` for the viewer's hand, where that can be scored."""
        try:
            return list(
                self.setup.game.score(self.setup.rules, self.setup.pack.write(self.hand)).items
            )
        except InputError:
            return []

    def scene(self, sizes: Sequence[int] = (), known: Sequence[Any] = ()) -> Scene:
        """The seats, with so many cards each, of which the table knows some."""
        public, seats = self.public, []
        for seat, name in enumerate(self.names):
            hand = self.cards_in(known[seat]) if len(known) else []
            hand += [Card(None)] * (int(sizes[seat]) - len(hand) if len(sizes) else 0)
            badges = ["dealer"] * (seat == self.setup.players - 1)
            badges += ["partner"] * (
                seat != self.seat and (seat - self.seat) % self.setup.sides == 0
            )
            score = self.setup.game.commentary.standing(public, seat) if public.in_match else ""
            own = self.cards(self.hand) if seat == self.seat else hand
            seats.append(Seat(name, own, badges, score, bool(public.turn == seat)))
        return Scene(seats, self.seat)


def members(mask: Any) -> list[int]:
    return wide.members(mask) if np.ndim(mask) else bits.members(mask)

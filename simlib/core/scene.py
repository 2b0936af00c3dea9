"""What a table looks like from one seat, in the few shapes that the page can draw.

A game's `scene` is handed only what the seat has seen, so it cannot show a hidden card.
`web/static/js/types.d.ts` has the same shapes.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from simlib.core import bits, wide
from simlib.core.game import Item
from simlib.core.moves import Move
from simlib.core.setup import Setup
from simlib.inputs.errors import InputError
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
    """Each seat's name: a point of the compass, with the viewer in the south."""
    names = ["".join(map(_WORDS.__getitem__, one)).title() for one in _POINTS[players].split()]
    return [names[(seat - viewer) % players] for seat in range(players)]


@dataclass
class ShownCard:
    """A card on the table."""

    name: str | None  # None if it is face down
    tag: str = ""  # a word or number under it
    is_spent: bool = False


@dataclass
class Zone:
    """A place for cards. A click on it makes whichever of its `moves` is legal."""

    label: str
    shape: Literal["stack", "fan", "row", "strip", "trick"]
    cards: list[ShownCard]
    note: str = ""
    moves: Sequence[str] = ()
    offers_cards: bool = False  # whether one may be picked here now: those that cannot are dimmed


@dataclass
class ShownSeat:
    """A player's place at the table."""

    name: str
    hand: list[ShownCard]
    badges: list[str]
    score: str = ""
    is_to_move: bool = False
    zones: list[Zone] = field(default_factory=list)  # in front of the player


@dataclass
class PegLane:
    """A side's lane on a peg board, with its score before this hand and now."""

    name: str
    before: int
    now: int


@dataclass
class Scene:
    """A table as the page draws it. `TableView.seat_players` begins one."""

    seats: list[ShownSeat]  # by seat
    viewer: int
    rows: list[list[Zone]] = field(default_factory=list)  # in the middle
    facts: list[tuple[str, str]] = field(default_factory=list)
    lanes: list[PegLane] = field(default_factory=list)  # of a peg board
    target: int = 0  # its last hole
    prompt: str = ""  # what the viewer is asked to do, if it is his turn
    remark: str = ""  # on his own cards


class SeenMove(NamedTuple):
    """A move of this hand, as the viewer saw it."""

    before: Any  # the public record
    move: Move


@dataclass(frozen=True)
class TableView:
    """All that one seat can see, which a game's `scene` is given."""

    setup: Setup  # has the `game`, `rules`, `players` and `pack`
    public: Any
    private: Any
    hand: list[int]  # the cards that the seat still holds
    phase: str  # its name
    past: Sequence[SeenMove]
    settled: Any = None  # once a hand of a match is over, `public` with that hand in its `standing`

    @property
    def seat(self) -> int:
        """The viewer's seat."""
        return int(self.private.seat)

    @property
    def names(self) -> list[str]:
        """What the page calls each seat."""
        return seat_names(self.setup.players, self.seat)

    def cards(self, numbers: Iterable[int]) -> list[ShownCard]:
        """The cards with these numbers. A number below 0 is a card that is face down."""
        return [ShownCard(self.setup.pack.names[one] if one >= 0 else None) for one in numbers]

    def cards_in(self, mask: Any) -> list[ShownCard]:
        """The cards of a mask, of one word or two."""
        return self.cards(wide.members(mask) if np.ndim(mask) else bits.members(mask))

    def stack(self, label: str, size: int, moves: Sequence[str] = ()) -> Zone:
        """A zone with a face-down stack of `size` cards."""
        top = [ShownCard(None)] * min(int(size), 1)
        return Zone(label, "stack", top, plural(size, "card"), moves)

    def score_items(self) -> list[Item]:
        """The items of the game's `score` for the viewer's hand, where that can be scored."""
        try:
            return list(
                self.setup.game.score(self.setup.rules, self.setup.pack.write(self.hand)).items
            )
        except InputError:
            return []

    def seat_players(self, sizes: Sequence[int] = (), known: Sequence[Any] = ()) -> Scene:
        """A scene with only the seats. By seat, `sizes` count the cards and `known` mask some."""
        public = self.public
        latest = public if self.settled is None else self.settled
        seats = []
        for seat, name in enumerate(self.names):
            hand = self.cards_in(known[seat]) if len(known) else []
            hand += [ShownCard(None)] * (int(sizes[seat]) - len(hand) if len(sizes) else 0)
            badges = ["dealer"] * (seat == self.setup.dealer)
            badges += ["partner"] * (
                seat != self.seat and (seat - self.seat) % self.setup.sides == 0
            )
            score = self.setup.game.commentary.standing(latest, seat) if public.in_match else ""
            own = self.cards(self.hand) if seat == self.seat else hand
            seats.append(ShownSeat(name, own, badges, str(score), bool(public.turn == seat)))
        return Scene(seats, self.seat)

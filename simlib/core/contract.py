"""The contract: the functions of a game. Only `deal`, `legal` and `play` have no default.

Each protocol is met by a module that has those functions, and `simlib.derived` fills in any that
it lacks. Kernels see seats only; the engine maps them to players as the deal passes. Moves are 0 to
127, with a meaning that depends on the phase, and a move that is a card has the card's number.
A compound choice is a series of small moves, each of which can always be completed. A forced move
is played without asking.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from simlib.core.events import Event
from simlib.core.moves import MoveName
from simlib.core.sheet import Sheet
from simlib.core.wide import Wide

# By the argument of `Game` that has them.
FUNCTIONS = {
    "play": ("deal", "legal", "play", "held", "result", "settle", "match_result"),
    "outlook": ("imagine", "worth", "prospects"),
    "narration": (
        *("move_name", "opening", "narrate", "places", "seen", "hinted", "is_secret", "signal"),
    ),
}


class Play(Protocol):
    """The kernels that hold the rules."""

    def deal(self, state: Any, /) -> None:
        """Deal through `core.chance`: each seat's cards in seat order, and then those turned up."""

    def legal(self, public: Any, private: Any, /) -> Wide:
        """The moves of the seat whose turn it is. There is always at least one."""

    def play(self, state: Any, move: int, /) -> None:
        """Make a legal move.

        At the hand's end, fill in `public.score` and `public.ending`, and set the turn to OVER.
        """

    def held(self, state: Any, seat: int, /) -> Wide:
        """The seat's cards, just after the deal and at the end."""

    def result(self, state: Any, seat: int, facts: Any, /) -> None:
        """Fill in the game's own facts about the finished hand. They start at zero."""

    def settle(self, state: Any, /) -> bool:
        """Add the hand to `public.standing`, and say whether the match is over."""

    def match_result(self, state: Any, seat: int, facts: Any, /) -> int:
        """After `settle`, fill in the match's facts, and give a merit. The highest merit wins."""


class Outlook(Protocol):
    """The kernels that `search` needs."""

    def imagine(self, state: Any, seat: int, /) -> bool:
        """Fill in the state to fit `public` and `private[seat]`. False if no deal fits them."""

    def worth(self, state: Any, seat: int, /) -> float:
        """What the finished hand was worth to the seat, in points."""

    def prospects(self, state: Any, seat: int, /) -> float:
        """After `settle`, estimate the chance that this seat's player wins the unfinished match."""


class OddsKernels(Protocol):
    """The kernel that `odds` samples with."""

    def outcome(self, rules: Any, hand: Wide, up: int, crib: int, /) -> int:
        """The hand's place in `Odds.outcomes`. Inlined and with no branches, it is vectorised."""


class Narration(Protocol):
    """The Python functions that tell a hand in words.

    In place of an `Event`, a game may give a plain line, with `who(seat)` for a player and cards by
    their names. Either way it tells of every card: simlib hides those that a player did not see.

    A game may add `hinted(public, private) -> set[int]`: the unseen cards that the seat can
    nevertheless tell from the others; and `signal(public, move, seat) -> str`: a word for what the
    seat is told of another's secret move, or "".
    """

    def move_name(self, public: Any, move: int, /) -> MoveName | str:
        """The move in the table's words: `MoveName("discard", move)`, or plainly "discard 3h".

        In a plain name the card comes last, and a pass is "pass" or begins with "no".
        """

    def opening(self, state: Any, /) -> Sequence[Event | str]:
        """The events of the deal."""

    def narrate(self, before: Any, move: int, after: Any, /) -> Sequence[Event | str]:
        """The events of one move: first the move itself, and last any scoring of the hand.

        An event of the scoring is given all the hidden cards that it depends on, even those that
        its words leave out. A record that lacks one of them is then told only up to that event.
        """

    def places(self, state: Any, /) -> list[int]:
        """Every card, once for each place that it is in."""

    def seen(self, public: Any, private: Any, /) -> set[int]:
        """The cards that the seat has seen, and can place now."""

    def is_secret(self, public: Any, move: int, /) -> bool:
        """Whether this move is a card that the others do not see."""


class PositionReader(Protocol):
    """The Python that reads a moment at a real table. A game may add:

    `read_score(public, sheet)`, which reads and checks the match score alone, for a record;
    `UNSTATED`, the fields of the view that a position leaves open; and
    `completed(entries, seat)`, which makes up what a position may leave out, such as suits.
    """

    @property
    def KEYS(self) -> Mapping[str, str]:
        """The keys of a position file, with their meanings. One of them is "hand"."""

    @property
    def UP(self) -> str:
        """The key that `--up` fills."""

    def read(self, state: Any, sheet: Sheet, /) -> None:
        """Fill in `public` and `private[sheet.seat]`, and refuse what cannot be.

        Set `in_match` if the position has the match score, and `sheet.past` if it tells how it
        came about.
        """

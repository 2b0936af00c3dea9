"""Roll-outs as work for a pool: a source makes points, and lines of play are tried from each.

A whole state takes kilobytes, so points live only for one batch. A `Measure` may edit them, plays
on from them as often as it likes, and gives what is worth keeping.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from simlib.compiler.calling import address_of
from simlib.core import bits
from simlib.core.game import Endgame, Game, Line, Strategy
from simlib.core.records import at, each_at, new
from simlib.core.setup import Setup
from simlib.core.state import MIND
from simlib.engine import contract
from simlib.engine.entry_points import shared
from simlib.engine.minds import mind_for
from simlib.engine.strategy_errors import Culprit, blaming
from simlib.engine.view import View
from simlib.history.record import MatchScore
from simlib.parallel.work import Halt, Piece, Work
from simlib.search.points import (
    END_OF_LINE,
    NO_LINE,
    OUTCOMES,
    DecisionCriteria,
    RolloutPoint,
    fill_imagined_points,
    fill_inferred_points,
    find_first_decisions,
    play_lines,
)

Points = np.ndarray  # of `RolloutPoint` records

_BATCH = 1024  # points
_CRITERIA = DecisionCriteria.dtype(test=MIND)


@cache
def point_dtype(game: Game) -> np.dtype[Any]:
    return RolloutPoint.dtype(state=game.layout.state_dtype)


@cache
def _facts_dtype(game: Game) -> np.dtype[Any]:
    return game.layout.facts.dtype()


class NamedStrategy(Protocol):
    """A strategy as a user gave it."""

    @property
    def label(self) -> str: ...

    @property
    def users(self) -> Sequence[object]:
        """Its parts that the user wrote, which are blamed if it fails."""

    def mind(self, game: Game) -> Any: ...


@dataclass(frozen=True)
class Lineup:
    """Who plays, by seat. A `Strategy` is one that has no name."""

    game: Game
    strategies: Sequence[NamedStrategy | Strategy]

    @cached_property
    def _minds(self) -> np.ndarray:
        minds = np.zeros(len(self.strategies), MIND)
        for seat, one in enumerate(self.strategies):
            if isinstance(one, Strategy):
                minds[seat] = mind_for(self.game, one)
            else:
                minds[seat] = one.mind(self.game)
        return minds

    def minds(self) -> np.ndarray:
        """A copy of each seat's mind, since play changes them."""
        return self._minds.copy()


def run_kernel(
    kernel: Callable[..., None], control: Any, first: Lineup, later: Lineup, *arguments: object
) -> None:
    """Run a kernel in which strategies move: `first` in the first hand, and `later` after it."""
    state = new(first.game.layout.state_dtype)

    def find_culprit() -> Culprit:
        public = state.public
        passes = public.hand_number - control.first_hand
        strategies = (later if passes else first).strategies
        mover = strategies[(public.turn + passes) % len(strategies)]
        where = f"at seat {public.turn} in deal {control.unit}"
        if isinstance(mover, Strategy):
            return Culprit(mover.choose.__name__, False, where)
        return Culprit(mover.label, bool(mover.users), where)

    with blaming(find_culprit, control):
        shared(first.game, kernel)(at(state), control, *arguments)


class PointSource(Protocol):
    def batches(self, span: range, halt: Halt) -> Iterator[Points]:
        """The points of the units in `span`, in order; one batch even if there are none."""


@dataclass(frozen=True)
class DecisionFilter:
    """A kind of decision: in this `phase` and for one of these `seats`, where those are given.

    `test` is a kernel (public, private, moves, mind) -> FilterVerdict, which finds `parameters` in
    its mind. It is asked before every move, so that it can give up on a hand early.
    """

    phase: int | None = None
    seats: Sequence[int] | None = None
    test: Callable[..., int] | None = None
    parameters: Sequence[float] = ()
    forced: bool = False  # whether a decision with one legal move counts
    tries: int = 1  # a unit is dealt up to so many times, until it has such a decision

    def criteria(self, game: Game) -> Any:
        """As kernels take it."""
        criteria = new(_CRITERIA)
        criteria.phases = -1 if self.phase is None else 1 << self.phase
        criteria.seats = -1 if self.seats is None else bits.mask_of(self.seats)
        criteria.forced, criteria.tries = self.forced, self.tries
        if self.test is not None:
            criteria.test = mind_for(game, Strategy(self.test, ""))
            criteria.test.parameters[: len(self.parameters)] = self.parameters
        return criteria


@dataclass(frozen=True)
class DealtPoints:
    """Points from hands that are each played to a wanted decision. A hand without one has none."""

    setup: Setup
    lineup: Lineup
    decision_filter: DecisionFilter
    seed: int
    score: MatchScore | None = None  # from which each hand begins, if it is part of a match

    @cached_property
    def _criteria(self) -> Any:
        return self.decision_filter.criteria(self.setup.game)

    def batches(self, span: range, halt: Halt) -> Iterator[Points]:
        lineup, setup = self.lineup, self.setup
        opening = self.score.opening(setup) if self.score else setup.blank_state().public
        while True:
            control = halt.control(threading.get_ident())
            control.seed, control.unit, control.end = self.seed, span.start, span.stop
            control.first_hand = opening.hand_number
            points = np.empty(min(len(span), _BATCH), point_dtype(lineup.game))
            arguments = at(opening), lineup.minds(), self._criteria, each_at(points)
            run_kernel(find_first_decisions, control, lineup, lineup, *arguments)
            yield points[: control.hands]
            if not (span := range(control.unit, span.stop)):
                return


def reimagine(game: Game, points: Points, units: ArrayLike, seed: int) -> Points:
    """Each point again for each number in its row of `units`, with what its seat cannot see
    dealt afresh. The copies of a point come together."""
    numbers = np.array(units, np.int64)
    copies = np.empty(numbers.shape, points.dtype)
    shared(game, fill_imagined_points)(each_at(points), numbers, seed, each_at(copies))
    return copies.ravel()


@dataclass(frozen=True)
class ImaginedPoints:
    """Points from deals that fit one seat's view, one for each unit."""

    game: Game
    view: View
    seed: int

    @cached_property
    def _view_point(self) -> Points:
        points = np.zeros(1, point_dtype(self.game))
        seat = self.view.private.seat
        point = points[0]
        point.seat, point.state.public, point.state.private[seat] = seat, *self.view
        return points

    def batches(self, span: range, halt: Halt) -> Iterator[Points]:
        for first in range(span.start, span.stop, _BATCH) or [span.stop]:
            units = np.arange(first, min(first + _BATCH, span.stop))
            yield reimagine(self.game, self._view_point, units[None], self.seed)


@dataclass(frozen=True)
class InferredPoints:
    """Points from `worlds`, by chain. Unit n is a deal of chain n % chains, with fresh luck."""

    game: Game
    worlds: np.ndarray
    seat: int
    seed: int

    def batches(self, span: range, halt: Halt) -> Iterator[Points]:
        for first in range(span.start, span.stop, _BATCH) or [span.stop]:
            points = np.zeros(min(_BATCH, span.stop - first), point_dtype(self.game))
            shared(self.game, fill_inferred_points)(
                each_at(self.worlds), self.seat, first, self.seed, each_at(points)
            )
            yield points


def pad_lines(lines: Sequence[Line]) -> np.ndarray:
    """Lines as `play_on` takes them. In the empty line, the strategy makes its own move."""
    moves = np.full((len(lines), max(1, *map(len, lines))), END_OF_LINE)
    for row, line in zip(moves, lines, strict=True):
        row[: len(line)] = line
    return moves


def unpack_masks(masks: np.ndarray) -> np.ndarray:
    """Two-word masks as rows of 128 ones and zeros."""
    words = np.ascontiguousarray(masks, "<i8")
    return np.unpackbits(words.view(np.uint8), axis=1, bitorder="little")


def each_move(points: Points, most: int) -> np.ndarray:
    """For each dealt point, a line for each of its lowest `most` moves, and then NO_LINE."""
    legal = unpack_masks(points["moves"])
    moves = np.argsort(1 - legal, axis=1, kind="stable")[:, :most]
    return np.where(np.take_along_axis(legal, moves, axis=1), moves, NO_LINE)[:, :, None]


class PlayedLines(NamedTuple):
    values: np.ndarray  # by point and line; not a number for NO_LINE
    facts: np.ndarray  # of the first hand, by point, line and seat; no seats unless asked for


def play_on(
    lineup: Lineup,
    halt: Halt,
    points: Points,
    lines: np.ndarray,
    *,
    whole_match: bool = False,
    first_hand: Lineup | None = None,
    endgame: Endgame | None = None,
    facts: bool = False,
    outcomes: np.ndarray | None = None,
) -> PlayedLines:
    """Play each line from each point. `lines` go by point (if they differ), line and move.

    A value is the hand's worth in points to the point's seat. In a match it is the estimated
    chance of winning, or with `whole_match` the seat's share of the win once that is played out.
    Another lineup may finish the `first_hand`, or an `endgame` may. To learn more than the values,
    give zeroed `outcomes`, by point and line.
    """
    game, first = lineup.game, first_hand or lineup
    lines = np.broadcast_to(lines, (len(points), *lines.shape[-2:])).astype(np.int64, order="C")
    outcomes = np.zeros(lines.shape[:2], OUTCOMES) if outcomes is None else outcomes
    outcomes["value"] = np.nan
    seats = len(lineup.strategies) if facts else 0
    rows = np.zeros((*outcomes.shape, seats), _facts_dtype(game))
    later_minds = lineup.minds() if whole_match else np.zeros(0, MIND)
    finish = 0
    if endgame is not None:
        finish = address_of(contract.specialise(game, endgame.finish), game.layout.state_dtype)
    opening = new(game.layout.state_dtype["public"])
    given = each_at(points), lines, first.minds(), later_minds, at(opening), finish
    control = halt.control(threading.get_ident())
    run_kernel(play_lines, control, first, lineup, *given, outcomes, each_at(rows))
    return PlayedLines(outcomes["value"].copy(), rows)


PlayOn = Callable[..., PlayedLines]  # `play_on`, less its first two arguments
Measure = Callable[[Points, PlayOn], Any]


@dataclass(frozen=True)
class RolloutWork(Work):
    """Measures roll-outs. A piece's `rows` list what `measure` makes of each batch of points."""

    source: PointSource
    lineup: Lineup
    measure: Measure
    grain: int = 1

    def run(self, span: range, halt: Halt) -> Piece:
        play = partial(play_on, self.lineup, halt)
        kept = [self.measure(points, play) for points in self.source.batches(span, halt)]
        return Piece(span, np.array([len(span)]), kept)

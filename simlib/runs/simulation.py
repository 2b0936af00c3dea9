"""The work of `simulate`, and of comparing two sets of rules."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from numpy.lib.recfunctions import repack_fields

from simlib.core.facts import Fact
from simlib.parallel.work import Halt, Piece, Work
from simlib.runs.chains import tally_by_chain
from simlib.runs.job import Job, Rows, TableName, join_rows
from simlib.runs.tally import FactSums, PairedTally, Shape, Tally, shape_of
from simlib.runs.work_keys import TRIAL

_PIECE_ROWS = 2**17
_USUAL_MOVES = 32  # in a hand
_TRIAL_BATCH = 4096


def tally_shape(job: Job) -> Shape:
    return shape_of(job.game.layout, job.players, job.in_match)


def units_in(job: Job, hands: int) -> int:
    """About how many units hold so many hands."""
    return max(hands // job.usual_hands, 1)


def largest_piece(job: Job) -> int:
    """The most units for a piece that carries its rows, so that pieces take little memory."""
    return units_in(job, _PIECE_ROWS // (_USUAL_MOVES if job.moves else job.players))


def copy_rows(job: Job, rows: Rows) -> Rows:
    """Copy rows out of their batch, since a slice would keep the whole batch alive."""
    return join_rows([rows])


@dataclass(frozen=True)
class Simulation(Work):
    """Plays a job, and sums it into a `Tally`.

    A piece's `rows` are a list of what `keep` makes of each batch.
    """

    job: Job
    keep: Callable[[Job, Rows], Any] | None = None

    @property
    def noun(self) -> str:
        return self.job.noun

    def end_of_piece(self, first: int, units: int) -> int:
        return self.job.end_of_piece(super().end_of_piece(first, units))

    def run(self, span: range, halt: Halt) -> Piece:
        if self.job.infer and span:
            return self._run_by_chain(span, halt)
        tally, kept = 0, []
        for rows in self.job.play(span, halt):
            tally = tally + Tally.of_rows(tally_shape(self.job), rows).numbers
            if self.keep:
                kept.append(self.keep(self.job, rows))
        return Piece(span, tally, kept)

    def _run_by_chain(self, span: range, halt: Halt) -> Piece:
        """Run `span`, with each chain of inferred deals tallied as one unit."""
        parts = []

        def tally_of_one(units: range) -> Any:
            earlier = range(units.start, min(max(span.start, units.start), units.stop))
            batches = list(self.job.play(earlier, halt)) if earlier else []
            if own := range(earlier.stop, units.stop):
                played = list(self.job.play(own, halt))
                parts.extend(played)
                batches += played
            return Tally.of_chain(tally_shape(self.job), join_rows(batches)).numbers

        tally = tally_by_chain(span, tally_of_one)
        return Piece(span, tally, [self.keep(self.job, join_rows(parts))] if self.keep else [])


@dataclass(frozen=True)
class RuleTrial(Work):
    """Plays two jobs on the same deals, and sums them into a `PairedTally`."""

    base: Job
    changed: Job

    @property
    def noun(self) -> str:
        return self.base.noun

    @property
    def key(self) -> str:
        return TRIAL

    @cached_property
    def _shared_facts(self) -> dict[TableName, dict[str, Fact]]:
        """The facts that both record, since the jobs may be of a game and of its fork."""

        def shared(part: str) -> dict[str, Fact]:
            own, other = (
                getattr(job.game.layout, part).fields() for job in (self.base, self.changed)
            )
            kinds = {name: (fact.is_flag, fact.levels) for name, fact in other.items()}
            return {
                k: fact for k, fact in own.items() if kinds.get(k) == (fact.is_flag, fact.levels)
            }

        return {"hands": shared("facts"), "matches": shared("match_facts")}

    @cached_property
    def shape(self) -> Shape:
        tables = tally_shape(self.base)
        return {table: FactSums(self._shared_facts[table], self.base.players) for table in tables}

    def _rows(self, job: Job, span: range, halt: Halt) -> Rows:
        rows = join_rows(list(job.play(span, halt)))
        hands, matches = (
            repack_fields(getattr(rows, table)[list(facts)])
            for table, facts in self._shared_facts.items()
        )
        return rows._replace(hands=hands, matches=matches)

    def run(self, span: range, halt: Halt) -> Piece:
        starts = range(0, max(len(span), 1), _TRIAL_BATCH)
        return Piece(span, sum(self._tally(span[at : at + _TRIAL_BATCH], halt) for at in starts))

    def _tally(self, span: range, halt: Halt) -> Any:
        base, changed = (self._rows(job, span, halt) for job in (self.base, self.changed))
        return PairedTally.of_rows(self.shape, base, changed).numbers

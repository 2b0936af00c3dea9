"""The work of `simulate`, and of comparing two sets of rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from simlib.runs.job import Job, Rows, joined
from simlib.runs.meter import Meter, meters_of
from simlib.runs.work import Halt, Piece


def meters(job: Job) -> tuple[Meter, ...]:
    """For the hands and then, in a run of matches, for the matches."""
    return meters_of(job.game.layout, job.players)[: 1 + job.in_match]


def _measured(job: Job, rows: Rows, each: bool = False) -> Iterator[tuple[Any, Any]]:
    yield meters(job)[0].measure(rows.hands, rows.matches["hands"][:, 0], each)
    if job.in_match:
        yield meters(job)[1].measure(rows.matches, (), each)


def tally_of(job: Job, rows: Rows) -> Any:
    """Units, decisions, and then each meter's moments."""
    moments = [found.ravel() for found, _ in _measured(job, rows)]
    return np.concatenate([[len(rows.span), rows.decisions], *moments])


@dataclass(frozen=True)
class Simulation:
    """A piece's `rows`, if kept, are a list of `Rows`."""

    job: Job
    keep_rows: bool = False
    grain = 1

    @property
    def noun(self) -> str:
        return self.job.noun

    def prepare(self) -> None:
        self.run(range(0), Halt())

    def run(self, span: range, halt: Halt) -> Piece:
        tally, kept = 0, []
        for rows in self.job.play(span, halt):
            tally = tally + tally_of(self.job, rows)
            if self.keep_rows:
                # Copies, since slices would keep the whole of a roomy batch alive.
                kept.append(joined([rows]))
        return Piece(span, tally, kept)


@dataclass(frozen=True)
class RuleTrial:
    """Two jobs on the same deals. The tally is each one's, and then their cross products."""

    base: Job
    changed: Job
    grain = 1
    _BATCH = 4096

    @property
    def noun(self) -> str:
        return self.base.noun

    def prepare(self) -> None:
        self.run(range(0), Halt())

    def run(self, span: range, halt: Halt) -> Piece:
        starts = range(0, max(len(span), 1), self._BATCH)
        return Piece(span, sum(self._tally(span[at : at + self._BATCH], halt) for at in starts))

    def _tally(self, span: range, halt: Halt) -> Any:
        tallies, sums = [], []
        for job in (self.base, self.changed):
            batches = list(job.play(span, halt))
            tallies.append(sum(tally_of(job, rows) for rows in batches))
            by_batch = [[each for _, each in _measured(job, rows, True)] for rows in batches]
            sums.append([np.concatenate(parts) for parts in zip(*by_batch, strict=True)])
        crosses = [
            np.concatenate([np.einsum("uw,uw->w", a, b), b[:, -1] @ a, a[:, -1] @ b])
            for a, b in zip(*sums, strict=True)
        ]
        return np.concatenate([*tallies, *crosses])

"""The work of `compare`: each deal is played once with the first strategy on each side."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from simlib.core.facts import Outcome
from simlib.parallel.work import Halt, Piece, Work
from simlib.runs.chains import tally_by_chain
from simlib.runs.job import Job
from simlib.runs.work_keys import work_key
from simlib.strategies.spec import StrategySpec

WHOLE = 840  # a win, in parts that any number of sides can share
MEASURES = ("score_difference", "win_share", "first_score", "second_score", "capped")
_BATCH = 16384


def shares_of_wins(outcomes: Any) -> Any:
    """Each side's share of the win, out of WHOLE, from the outcomes by side."""
    sharing = outcomes != Outcome.LOSS  # everybody, where nobody won
    return sharing * (WHOLE // sharing.sum(axis=0))


@dataclass(frozen=True)
class Duel(Work):
    """Plays `first` on each side in turn against `job`, which has the second in every seat.

    The tally is by measure: the sum and the sum of squares of each deal's total, and then of each
    rotation alone, which tell what unpaired deals would have given. Inferred deals are
    summed by chain first. Each sum is then also multiplied by the chain's length, and last come the
    squares of those lengths.
    """

    job: Job
    first: StrategySpec

    def __reduce__(self) -> tuple[Any, ...]:
        return Duel, (self.job, self.first)

    @property
    def key(self) -> str:
        return work_key(self.job, [self.first, self.job.specs[0]])

    @property
    def sides(self) -> int:
        return self.job.setup.sides

    @property
    def scales(self) -> tuple[int, ...]:
        """What each measure was multiplied by, to make it a whole number."""
        return self.sides - 1, WHOLE, 1, self.sides - 1, 1

    @cached_property
    def _rotations(self) -> list[Job]:
        def specs(side: int) -> tuple[StrategySpec, ...]:
            seats = enumerate(self.job.specs)
            return tuple(
                self.first if seat % self.sides == side else other for seat, other in seats
            )

        return [replace(self.job, specs=specs(side), salt=side) for side in range(self.sides)]

    def end_of_piece(self, first: int, units: int) -> int:
        return self.job.end_of_piece(super().end_of_piece(first, units))

    def run(self, span: range, halt: Halt) -> Piece:
        if self.job.infer and span:
            return Piece(span, tally_by_chain(span, lambda part: self._tally_of_chain(part, halt)))
        starts = range(0, max(len(span), 1), _BATCH)
        return Piece(span, sum(self._tally(span[at : at + _BATCH], halt) for at in starts))

    def _values(self, span: range, halt: Halt) -> Any:
        """By rotation, after their total; then by measure and unit."""
        rotations = np.array([self._measures(side, span, halt) for side in range(self.sides)])
        return np.concatenate([[rotations.sum(axis=0)], rotations])

    def _tally_of_chain(self, span: range, halt: Halt) -> Any:
        totals = self._values(span, halt).sum(axis=2)
        return np.append(np.transpose([totals, totals**2, totals * len(span)]), len(span) ** 2)

    def _tally(self, span: range, halt: Halt) -> Any:
        values = self._values(span, halt)
        sums = [values.sum(axis=2), np.einsum("rmu,rmu->rm", values, values)]
        return np.transpose(sums).ravel()

    def _measures(self, side: int, span: range, halt: Halt) -> Any:
        job, sides = self._rotations[side], self.sides
        batches = [rows.matches if job.in_match else rows.hands for rows in job.play(span, halt)]
        scores, outcomes = (
            np.concatenate([rows[fact].T[:sides] for rows in batches], axis=1, dtype=np.int64)
            for fact in ("score", "outcome")
        )
        own = scores[side]
        others = scores.sum(axis=0) - scores[side]
        share = shares_of_wins(outcomes)[side]
        return [own * (sides - 1) - others, share, own, others, outcomes[side] == Outcome.CAPPED]

"""Estimates from the tally of a duel."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simlib.parallel.pool import Pool
from simlib.runs.chains import count_chains
from simlib.runs.duel import MEASURES, Duel
from simlib.stats.intervals import (
    ALPHA,
    Estimate,
    Ratio,
    clustered_rate_interval,
    t_interval,
    variance_of_mean,
)

_RATES = ("win_share", "capped")


def decisive_measure(in_match: bool) -> str:
    """The measure that a verdict goes by."""
    return "win_share" if in_match else "score_difference"


class DuelEstimates(NamedTuple):
    duel: Duel
    n: int
    tally: Any

    @classmethod
    def play(
        cls, duel: Duel, span: range, pool: Pool, advance: Callable[[int], object]
    ) -> "DuelEstimates":
        return cls(duel, len(span), pool.tally(duel, span, advance))

    @property
    def decisive(self) -> str:
        return decisive_measure(self.duel.job.in_match)

    @property
    def even(self) -> float:
        return 1 / self.duel.sides if self.duel.job.in_match else 0.0

    @property
    def _independent_units(self) -> int:
        return count_chains(self.n) if self.duel.job.infer else self.n

    def _moments(self, measure: str) -> tuple[float, float, float]:
        """The mean, its variance, and what that would be if each rotation had its own deals."""
        place = MEASURES.index(measure)
        sides = self.duel.sides
        if self.duel.job.infer:
            sums = np.reshape(self.tally[:-1], (len(MEASURES), sides + 1, 3))[place].tolist()
            ratios = (
                Ratio(self._independent_units, y, yy, yh, self.n, self.tally[-1])
                for y, yy, yh in sums
            )
            variances = [ratio.variance for ratio in ratios]
        else:
            sums = np.reshape(self.tally, (len(MEASURES), sides + 1, 2))[place].tolist()
            variances = [variance_of_mean(y, yy, self.n) for y, yy in sums]
        scale = self.duel.scales[place] * sides
        paired, *alone = (variance / scale**2 for variance in variances)
        return sums[0][0] / (self.n * scale), paired, sum(alone)

    def estimate(self, measure: str | None = None, alpha: float = ALPHA) -> Estimate:
        measure = measure or self.decisive
        mean, variance, _ = self._moments(measure)
        return (clustered_rate_interval if measure in _RATES else t_interval)(
            mean, variance, self._independent_units, alpha
        )

    @property
    def saving(self) -> float | None:
        """How many times as many games unpaired deals would need, for the same interval."""
        _, paired, unpaired = self._moments(self.decisive)
        return unpaired / paired if paired else None

    @property
    def trials(self) -> float:
        """How many independent games would pin down the share of wins as well."""
        share, variance, _ = self._moments("win_share")
        return share * (1 - share) / variance if variance else self.n

    def table(self, alpha: float = ALPHA) -> pd.DataFrame:
        rows = [(measure, *self.estimate(measure, alpha)) for measure in MEASURES]
        return pd.DataFrame(rows, columns=["metric", "value", "low", "high"])

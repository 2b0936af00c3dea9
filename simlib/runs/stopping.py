"""Running for a fixed length, to a given precision, or until the answer is clear."""

from collections.abc import Callable
from typing import Any, NamedTuple

from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress
from simlib.parallel.work import Work
from simlib.stats.intervals import ALPHA, Estimate
from simlib.stats.sequential import looks


class StoppingRule(NamedTuple):
    """When to stop: at `ceiling` units, or sooner once decided or precise enough."""

    ceiling: int
    until_decided: bool = False
    precision: float | None = None

    @property
    def stops_early(self) -> bool:
        return self.until_decided or self.precision is not None


class StoppingPoint(NamedTuple):
    """Where a run stopped, its tally, and whether it `met` its goal."""

    n: int
    tally: Any
    alpha: float  # the risk that the last look's intervals may take
    met: bool


def run_until(
    work: Work,
    pool: Pool,
    goal: StoppingRule,
    even: float,
    watch: Callable[[int, Any, float], Estimate],
) -> StoppingPoint:
    """Run until the estimate that `watch(n, tally, alpha)` gives meets the goal.

    The looks come at fixed sizes, so the result does not depend on the number of workers.
    """
    pool.prepare(work)
    done, tally = 0, 0
    with progress(goal.ceiling, work.noun) as advance:
        for n, risk in looks(goal.ceiling) if goal.stops_early else [(goal.ceiling, ALPHA)]:
            tally = tally + pool.tally(work, range(done, n), advance)
            done = n
            alpha = risk if goal.until_decided else ALPHA
            estimate = watch(n, tally, alpha)
            decided = goal.until_decided and estimate.side_of(even) != 0
            if decided or estimate.half_width <= (goal.precision or 0):
                return StoppingPoint(n, tally, alpha, True)
    return StoppingPoint(done, tally, alpha, not goal.stops_early)

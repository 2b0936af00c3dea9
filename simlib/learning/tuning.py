"""A strategy's parameters, searched by CMA-ES."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from simlib.core.game import Game
from simlib.parallel.pool import Pool
from simlib.results.duel_estimates import DuelEstimates
from simlib.runs.duel import Duel
from simlib.runs.job import Job
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import StrategySpec

POPULATION = 12
_FIRST_STEP = 0.2  # of each range


class Range(NamedTuple):
    """Where the search for one parameter starts, and its bounds."""

    start: float
    low: float
    high: float


class Optimiser:
    """Maximises by CMA-ES, over points whose coordinates run from 0 to 1."""

    def __init__(self, start: Sequence[float], seed: int, step: float, population: int) -> None:
        with warnings.catch_warnings(action="ignore"):  # it looks for pyplot
            import cma
        rng = np.random.default_rng(seed)
        options = {"bounds": [0, 1], "popsize": population, "verbose": -9, "seed": np.nan}
        options["randn"] = lambda *shape: rng.standard_normal(shape)
        # A spare coordinate, since it cannot search only one.
        self._search = cma.CMAEvolutionStrategy([*start, 0.5], step, options)

    def ask(self) -> list[Any]:
        self._asked = self._search.ask()
        return [point[:-1] for point in self._asked]

    def tell(self, values: Sequence[float]) -> None:
        with warnings.catch_warnings(action="ignore"):  # such as on equal results
            self._search.tell(self._asked, [-value for value in values])

    @property
    def best(self) -> Any:
        return self._search.result.xfavorite[:-1]


def default_ranges(spec: StrategySpec, game: Game) -> dict[str, Range]:
    """The range to search for each parameter. A user's have no bounds, so lie round the start."""
    ranges = {}
    for name, parameter in spec.parameters(game).items():
        start = spec.values.get(name, parameter.default)
        reach = max(2 * abs(start), 1)
        ends = (start - reach, start + reach) if spec.user else (parameter.low, parameter.high)
        ranges[name] = Range(start, *ends)
    return ranges


def tune_parameters(
    job: Job,
    spec: StrategySpec,
    ranges: Mapping[str, Range],
    deals: Sequence[range],
    pool: Pool,
    advance: Callable[[int], object],
) -> tuple[StrategySpec, list[Estimate]]:
    """Find the parameters that do best against `job`'s strategy.

    `deals` has the deals for each generation. Gives the tuned strategy, and each generation's
    median result.
    """
    start, low, high = np.array(list(ranges.values()), float).T
    optimiser = Optimiser((start - low) / (high - low), job.seed, _FIRST_STEP, POPULATION)
    own = spec.user.parameters if spec.user else {}
    whole = [name for name in ranges if name in own and isinstance(own[name].default, int)]

    def candidate(point: Any) -> StrategySpec:
        values = np.clip([float(f"{v:.3g}") for v in low + point * (high - low)], low, high)
        tried = dict(zip(ranges, values.tolist(), strict=True))
        return spec.with_values(tried | {name: round(tried[name]) for name in whole})

    history = []
    for span in deals:
        duels = [Duel(job, candidate(point)) for point in optimiser.ask()]
        results = [DuelEstimates.play(duel, span, pool, advance).estimate() for duel in duels]
        optimiser.tell([result.value for result in results])
        history.append(sorted(results)[POPULATION // 2])
    return candidate(optimiser.best), history

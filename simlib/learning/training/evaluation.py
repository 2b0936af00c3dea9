"""How well a network plays, on deals that it has not learnt from."""

from functools import cached_property

from simlib.learning.training.learner import TrainingConfig
from simlib.parallel.pool import Pool
from simlib.parallel.work import Halt
from simlib.results.duel_estimates import DuelEstimates
from simlib.runs.duel import Duel
from simlib.runs.job import Job
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import StrategySpec

# Each use has deals of its own: (the first unit, its share of the training's hands).
ROUND, FINALISTS, VERDICT = (2**41, 0.03), (2**42, 0.1), (2**43, 0.25)
SECOND_VERDICT = (2**45, VERDICT[1])
_FEWEST = 30
_PILOT = range(2**44, 2**44 + 4)


class Evaluator:
    """Plays strategies against the training's opponent, on deals kept apart for each use."""

    def __init__(self, config: TrainingConfig, pool: Pool) -> None:
        self._config, self._pool = config, pool

    def _job(self, in_match: bool) -> Job:
        config = self._config
        return Job.of_one_strategy(config.setup, config.opponent, config.seed, in_match)

    @cached_property
    def _hands_per_match(self) -> float:
        return sum(len(rows.hands) for rows in self._job(True).play(_PILOT, Halt())) / len(_PILOT)

    def deals(self, use: tuple[int, float], in_match: bool = True) -> range:
        """The units to play for one use, such as ROUND or VERDICT."""
        hands = self._config.hands * use[1] * 2 / self._config.setup.sides
        count = hands / self._hands_per_match if in_match else hands / 4
        return range(use[0], use[0] + max(round(count), _FEWEST))

    def measure(
        self, spec: StrategySpec, use: tuple[int, float], in_match: bool = True
    ) -> Estimate:
        """A strategy's share of matches against the opponent, or its lead in a single hand."""
        duel = Duel(self._job(in_match), spec)
        deals = self.deals(use, in_match)
        return DuelEstimates(
            duel, len(deals), self._pool.tally(duel, deals, lambda done: None)
        ).estimate()

"""What all the stages of a search share: the table, the goals, and each rule set's sample.

Work is counted in decisions, and never by the clock, so that a seed always gives the same result.
"""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from simlib.balancing.goals import Goals
from simlib.balancing.measures import Measurements, measure_survey
from simlib.balancing.space import Changes
from simlib.balancing.survey import Survey
from simlib.core.setup import Setup
from simlib.parallel.pool import Pool
from simlib.runs.job import Job
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import StrategySpec

STAGE = 10**9  # deals apart, so that no two stages share one
_PIECE = 20_000  # decisions; a smaller piece of work costs more to hand out than to do
_SLOW_GAME = 100_000  # roll-outs a second, below which a game's decisions count double
_MISS = 10  # merit for each unit that a bound is missed by


@dataclass(eq=False)
class RuleSet:
    """A candidate: some changes to the rules, and what has been measured of them so far."""

    changes: Changes
    setup: Setup
    found: Measurements  # on the latest or largest sample
    tally: Any = 0  # of the matches that have been played in the race
    raced: int = 0
    dropped: str = ""  # why, if it was


@dataclass
class Contest:
    """The settings of one search for better rules, and every rule set that it has `tried`."""

    base: Setup
    strategy: StrategySpec
    weaker: StrategySpec
    goals: Goals
    pace: int
    seed: int
    size: float  # 1 at standard effort
    pool: Pool
    tried: dict[Changes, RuleSet] = field(default_factory=dict)

    def job(self, setup: Setup, strategy: StrategySpec | None = None) -> Job:
        return Job.of_one_strategy(setup, strategy or self.strategy, self.seed, True)

    def survey(self, job: Job, decisions: float, weaker: bool = True) -> Survey:
        """The work that measures `job`, whose matches have about so many `decisions`."""
        grain = max(int(_PIECE / self.cost(job, decisions, weaker)), 1)
        return Survey(job, self.weaker if weaker else None, self.pace, grain)

    def cost(self, job: Job, decisions: float, weaker: bool = True) -> float:
        """The rough cost of one match of a survey, in decisions of a built-in strategy."""
        spec = job.specs[0]
        slowness = spec.base_policy.slowness(job.game) * (spec.rollouts or 1)
        if job.game.advice and job.game.advice.rollouts < _SLOW_GAME:
            slowness *= 2
        return (decisions + 10) * slowness * (1 + weaker * job.setup.sides)

    def measure(self, survey: Survey, span: range) -> Measurements:
        return measure_survey(survey, len(span), self.pool.tally(survey, span, lambda done: None))

    def extend_sample(self, rules: RuleSet, work: float, fewest: int) -> None:
        """Add to a rule set's sample. All share the same deals, as far as each has got."""
        job = self.job(rules.setup)
        decisions = rules.found.figures["decisions"].value
        survey = self.survey(job, decisions)
        span = range(rules.raced, rules.raced + max(int(work / self.cost(job, decisions)), fewest))
        rules.tally = rules.tally + self.pool.tally(survey, span, lambda done: None)
        rules.raced, rules.found = span.stop, measure_survey(survey, span.stop, rules.tally)
        rules.dropped = rules.found.fault()

    def merit(self, rules: RuleSet) -> Estimate:
        return self.goals.merit(rules.found, len(rules.changes))

    def penalised_merit(self, rules: RuleSet, hope: float = 0) -> float:
        """Merit, less a penalty for missed bounds, plus `hope` times its interval's half-width."""
        if rules.dropped:
            return -math.inf
        merit = self.merit(rules)
        missed = sum(self.goals.missed_bounds(rules.found).values())
        return merit.value + hope * merit.half_width - _MISS * missed

    def job_capped_at(self, setup: Setup, hands: int) -> Job:
        job = self.job(setup)
        return replace(
            job, rules={**job.rules, "max_hands": min(hands, int(setup.rules.max_hands))}
        )

"""Values for lines of play: exact where the game can solve the position, and sampled otherwise."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from simlib.advice.forks import Lineup, fork_view
from simlib.core.game import Analysis, Line
from simlib.core.setup import Setup
from simlib.engine.positions import View, advice_of
from simlib.inputs.errors import InputError, about, either
from simlib.runs.pool import Pool
from simlib.stats.intervals import Estimate
from simlib.stats.samples import mean
from simlib.strategies.spec import Named, StrategySpec, policies, read_strategies

_FEWEST_DEALS = 30
_MOST_DEALS = 200_000


@about("strategies")
def read_policy(setup: Setup, strategy: Named | Iterable[Named] | None) -> StrategySpec:
    policy, *others = read_strategies(setup.game, strategy)
    if others:
        raise InputError(
            f"all play on by one strategy: give {policy.label!r} or {others[0].label!r}, not both"
        )
    if policy.user or policy.rollouts:
        raise InputError(
            f"the strategy that plays on must be {either(policies(setup.game))}, "
            f"not {policy.label!r}"
        )
    return policy


class Adviser:
    """For one view. `effort` is 1 for about a second's work."""

    def __init__(
        self, setup: Setup, view: View, policy: StrategySpec, effort: float, seed: int, pool: Pool
    ) -> None:
        self.game, self.view, self.policy, self.seed, self.pool = (
            setup.game,
            view,
            policy,
            seed,
            pool,
        )
        self.advice, self.effort = advice_of(setup.game), effort
        endgame = self.advice.endgame
        self.endgame = endgame if endgame and endgame.applies(view.public) else None
        self.rollouts = round((self.endgame or self.advice).rollouts * effort)
        self._dealt = 0

    def solved(self) -> Analysis | None:
        return self.advice.solve(*self.view) if self.advice.solve else None

    @cached_property
    def shown(self) -> Analysis | None:
        return self.advice.show(*self.view) if self.advice.show else None

    def values(self, lines: Sequence[Line], share: float) -> Any:
        """By deal and line, for a `share` of the roll-outs. Every call has fresh deals."""
        deals = min(max(int(self.rollouts * share / len(lines)), _FEWEST_DEALS), _MOST_DEALS)
        span, self._dealt = range(self._dealt, self._dealt + deals), self._dealt + deals
        lineup = Lineup(self.game, [self.policy] * self.view.public.players)
        return fork_view(lineup, self.view, lines, self.endgame, span, self.seed, self.pool)

    def estimate(self, values: Any) -> Estimate:
        value, low, high = mean(values)
        if self.view.public.in_match:
            return Estimate(value, max(low, 0.0), min(high, 1.0))
        return Estimate(value, low, high)

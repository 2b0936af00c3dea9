"""Values for lines of play: exact where the game can solve the position, and sampled otherwise."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from simlib.core.errors import InputError, either
from simlib.core.game import Analysis, Line
from simlib.engine.positions import View, advice_of
from simlib.engine.setup import Setup
from simlib.runs.appraisal import Appraisal
from simlib.runs.crew import Crew
from simlib.runs.entrants import Entrant, Named, policies, read_entrants
from simlib.runs.progress import progress
from simlib.stats.intervals import Estimate
from simlib.stats.samples import mean

_FEWEST_DEALS = 30
_MOST_DEALS = 200_000


def read_policy(setup: Setup, strategy: Named | Iterable[Named] | None) -> Entrant:
    policy, *others = read_entrants(setup.game, strategy)
    if others:
        raise InputError(
            f"all play on by one strategy: give {policy.label!r} or {others[0].label!r}, not both"
        )
    if policy.bot or policy.rollouts:
        raise InputError(
            f"the strategy that plays on must be {either(policies(setup.game))}, "
            f"not {policy.label!r}"
        )
    return policy


class Adviser:
    """For one view. `effort` is 1 for about a second's work."""

    def __init__(
        self, setup: Setup, view: View, policy: Entrant, effort: float, seed: int, crew: Crew
    ) -> None:
        self.game, self.view, self.policy, self.seed, self.crew = (
            setup.game,
            view,
            policy,
            seed,
            crew,
        )
        self.advice, self.effort = advice_of(setup.game), effort
        endgame = self.advice.endgame
        self.endgame = endgame if endgame and endgame.applies(view.public) else None
        self.rollouts = round((self.endgame or self.advice).rollouts * effort)
        self._dealt = 0

    def solved(self) -> Analysis | None:
        return self.advice.solve(*self.view) if self.advice.solve else None

    def show(self) -> Analysis | None:
        return self.advice.show(*self.view) if self.advice.show else None

    def values(self, lines: Sequence[Line], share: float) -> Any:
        """By deal and line, for a `share` of the roll-outs. Every call has fresh deals."""
        deals = min(max(int(self.rollouts * share / len(lines)), _FEWEST_DEALS), _MOST_DEALS)
        span, self._dealt = range(self._dealt, self._dealt + deals), self._dealt + deals
        work, parts = (
            Appraisal(self.game, self.view, lines, self.policy, self.endgame, self.seed),
            [],
        )
        work.prepare()
        with progress(deals, "deals") as advance:
            for piece in self.crew.pieces(work, span):
                parts.append(piece.rows)
                advance(len(piece.span))
        return np.concatenate(parts)

    def estimate(self, values: Any) -> Estimate:
        value, low, high = mean(values)
        if self.view.public.in_match:
            return Estimate(value, max(low, 0.0), min(high, 1.0))
        return Estimate(value, low, high)

"""Values for lines of play: exact where the game can solve the position, and sampled otherwise."""

import inspect
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from simlib.advice.reasons import reasons_for
from simlib.core.commentary import Reason
from simlib.core.facts import Outcome
from simlib.core.game import Analysis, Line
from simlib.core.setup import Setup
from simlib.engine.view import View
from simlib.history.position import advice_of
from simlib.inference.assumed_play import AssumedPlay
from simlib.inference.deal_sampler import DealSampler
from simlib.inference.information_set import InformationSet
from simlib.inference.work import InferenceWork
from simlib.inputs.errors import InputError, about
from simlib.learning.network.weights_file import MASTER
from simlib.parallel.pool import Pool
from simlib.search.points import OUTCOMES
from simlib.search.work import (
    ImaginedPoints,
    InferredPoints,
    Lineup,
    Measure,
    PlayOn,
    Points,
    PointSource,
    RolloutWork,
    pad_lines,
)
from simlib.solving.lookup.solution import Solution
from simlib.stats.intervals import Estimate
from simlib.stats.samples import clustered_mean
from simlib.strategies.anybody import ANYBODY, anybody
from simlib.strategies.spec import (
    StrategyArgument,
    StrategySpec,
    assumed_play,
    read_strategies,
    read_strategy,
)

_FEWEST_DEALS = 30
_MOST_DEALS = 200_000
_PROPOSALS = 200_000  # of all chains in about a second, where one strategy is assumed
_USUAL_STEPS = 40  # a longer history takes longer to replay, and gets fewer proposals


@about("strategies")
def read_policy(
    setup: Setup, strategy: StrategyArgument | Iterable[StrategyArgument] | None
) -> StrategySpec | None:
    """The one strategy that was named, if any was."""
    if strategy is None:
        return None
    policy, *others = read_strategies(setup.game, strategy)
    if others:
        raise InputError(
            f"all play on by one strategy: give {policy.label!r} or {others[0].label!r}, not both"
        )
    return policy


def master_for(setup: Setup) -> StrategySpec | None:
    """The game's `master`, if it has learnt something, and under this table's rules."""
    with suppress(InputError):  # it has none, or an edit to a fork took away what that needs
        master = read_strategy(setup.game, MASTER)
        if (own := master.weights) and not (own.is_its_teacher or own.other_rules(setup)):
            return master
    return None


def _is_solved(master: StrategySpec, setup: Setup, view: View) -> bool:
    """Whether `master` looks its moves up here, which is as quick as a rule of thumb."""
    if not isinstance(master.weights, Solution) or master.weights.rules_unlike(setup):
        return False
    return setup.game.abstraction is None or setup.game.abstraction.key(*view) != 0


def strategy_to_play_on(setup: Setup, view: View) -> StrategySpec:
    """The game's usual strategy, or `master` where that gives better advice in the same time."""
    master = master_for(setup)
    if master and (advice_of(setup.game).master_rollouts or _is_solved(master, setup, view)):
        return master
    return read_strategy(setup.game, None)


class Sample(NamedTuple):
    """One figure, by deal and line. Deal n is of chain n % chains."""

    figures: np.ndarray
    chains: int

    def mean(self, line: int) -> Estimate:
        return clustered_mean(self.figures[:, line], self.chains)

    def difference(self, line: int, other: int) -> Estimate:
        return clustered_mean(self.figures[:, line] - self.figures[:, other], self.chains)


class Trials(NamedTuple):
    """Lines that were played on the same deals. Deal n is of chain n % chains."""

    values: np.ndarray  # by deal and line
    wins: np.ndarray  # whether the hand was won; likewise
    points: np.ndarray  # what it was worth in points, even in a match
    measures: np.ndarray  # by reason, deal and line
    chains: int  # as many as the deals, where those are independent
    worlds: np.ndarray | None  # the inferred deals, by chain

    def mean(self, by_deal: np.ndarray) -> Estimate:
        return clustered_mean(by_deal, self.chains)


class Adviser:
    """Values lines of play from what one seat knows. `effort` is 1 for about a second's work.

    A `strategy` is assumed both before and after. With none, the others' moves are read as those
    of anybody, and `strategy_to_play_on` plays on.
    """

    def __init__(
        self,
        information_set: InformationSet,
        strategy: StrategySpec | None,
        effort: float,
        seed: int,
        pool: Pool,
        infer: bool = True,
    ) -> None:
        self.information_set, self.view, self.game = (
            information_set,
            information_set.view,
            information_set.setup.game,
        )
        self.strategy, self.effort, self.seed = strategy, effort, seed
        self.pool, self.infer, self.advice = pool, infer, advice_of(self.game)
        self.policy = policy = strategy or strategy_to_play_on(information_set.setup, self.view)
        # `master`'s roll-outs guide better than an endgame that is solved with the cards face up.
        self._has_master = strategy is None and policy.weights is not None
        self.is_solved = strategy is None and _is_solved(policy, information_set.setup, self.view)
        endgame = None if self._has_master else self.advice.endgame
        self.endgame = endgame if endgame and endgame.applies(self.view.public) else None
        self._everybody = [policy] * information_set.setup.players
        self._lineup = Lineup(self.game, self._everybody)
        self._deal_new = self._chained = 0

    @property
    def rollouts(self) -> int:
        if self.endgame:
            return round(self.endgame.rollouts * self.effort)
        if self._has_master:
            return round((self.advice.master_rollouts or self.advice.rollouts) * self.effort)
        return round(self.advice.rollouts * self.effort / self.policy.slowness(self.game))

    @cached_property
    def reasons(self) -> Sequence[Reason]:
        return reasons_for(self.game, self.view)

    @property
    def assumed_name(self) -> str:
        """Whose play the others' past moves are taken for."""
        return self.strategy.base_policy.label if self.strategy else ANYBODY

    @cached_property
    def _assumed(self) -> AssumedPlay:
        if self.strategy is None:
            return anybody(self.information_set.setup)
        return assumed_play(self.game, self._everybody)

    @cached_property
    def sampler(self) -> DealSampler | None:
        """The sampler that infers the unseen cards, or None where they are taken as random."""
        if not self.infer or self.information_set.is_fresh:
            return None
        return self.information_set.sampler(self._assumed)

    def exact_analysis(self) -> Analysis | None:
        if (solve := self.advice.solve) is None:
            return None
        takes_effort = len(inspect.signature(solve).parameters) > len(self.view)
        return solve(*self.view, *([self.effort] if takes_effort else []))

    @cached_property
    def show_analysis(self) -> Analysis | None:
        """Each move's exact value in the show alone, or None where no show applies."""
        return self.advice.show(*self.view) if self.advice.show else None

    def worlds(self, share: float, deals: int) -> np.ndarray | None:
        """Inferred states, by chain, for about so many `deals`."""
        if (sampler := self.sampler) is None:
            return None
        cost = self._assumed.slowness * max(len(sampler.steps) / _USUAL_STEPS, 1)
        usual = _PROPOSALS if self.strategy else self.advice.guesses
        proposals = int(usual * self.effort * share / cost)
        work = InferenceWork.within(sampler, self._assumed, self.seed, proposals, deals)
        span = range(self._chained, self._chained + work.chains)
        self._chained = self._chained + work.chains
        return np.stack([chain for piece in self.pool.rows(work, span) for chain in piece])

    def _roll_out(
        self, measure: Measure, deals: int, worlds: np.ndarray | None
    ) -> tuple[np.ndarray, int]:
        """Measure about so many fresh deals, along axis 1. Also gives their number of chains."""
        source: PointSource = ImaginedPoints(self.game, self.view, self.seed)
        chains = deals
        if worlds is not None:
            chains = len(worlds)
            source = InferredPoints(self.game, worlds, self.information_set.seat, self.seed)
            deals += -deals % chains
            self._deal_new += -self._deal_new % chains
        span = range(self._deal_new, self._deal_new + deals)
        self._deal_new = self._deal_new + deals
        pieces = self.pool.rows(RolloutWork(source, self._lineup, measure), span)
        return np.concatenate([batch for piece in pieces for batch in piece], axis=1), chains

    def _deals_for(self, lines: Sequence[Line], share: float) -> int:
        return min(max(int(self.rollouts * share / len(lines)), _FEWEST_DEALS), _MOST_DEALS)

    def trials(self, lines: Sequence[Line], share: float) -> Trials:
        """Try the lines, with a `share` of the effort. Each call has fresh deals and chains."""
        seat = self.information_set.seat
        moves = pad_lines(lines)

        def measure(points: Points, play_on: PlayOn) -> np.ndarray:
            found = np.zeros((len(points), len(lines)), OUTCOMES)
            values, facts = play_on(points, moves, endgame=self.endgame, facts=True, outcomes=found)
            wins = facts["outcome"][..., seat] == Outcome.WIN
            reasons = (reason.measure(facts) for reason in self.reasons)
            return np.array([values, wins, found["points"], *reasons])

        deals = self._deals_for(lines, share)
        worlds = self.worlds(share, deals)
        found, chains = self._roll_out(measure, deals, worlds)
        return Trials(found[0], found[1].astype(bool), found[2], found[3:], chains, worlds)

    def lead_in_wins(self, chances: Any) -> Any:
        """The lead in match score that so great a chance gives, were a win all that counted."""
        return chances - (1 - chances) / (self.view.public.sides - 1)

    def game_points(self, lines: Sequence[Line], share: float, trials: Trials) -> Sample | None:
        """The lead in game points beyond those for winning, in matches that are played out.

        It is None where the rules award none. It goes on from the inferred deals of `trials`.
        """
        if not self.advice.has_game_points(self.information_set.setup.rules):
            return None
        moves = pad_lines(lines)

        def measure(points: Points, play_on: PlayOn) -> np.ndarray:
            found = np.zeros((len(points), len(lines)), OUTCOMES)
            play_on(points, moves, whole_match=True, outcomes=found)
            beyond = found["match_lead"] - self.lead_in_wins(found["value"])
            return np.array([beyond, found["hands"]])

        hands = 1 + self._roll_out(measure, _FEWEST_DEALS, trials.worlds)[0][1].mean()
        found, chains = self._roll_out(
            measure, self._deals_for(lines, share / hands), trials.worlds
        )
        return Sample(found[0], chains)

    def estimate(self, trials: Trials, line: int) -> Estimate:
        value, low, high = trials.mean(trials.values[:, line])
        if self.view.public.in_match:
            return Estimate(value, max(low, 0.0), min(high, 1.0))
        return Estimate(value, low, high)

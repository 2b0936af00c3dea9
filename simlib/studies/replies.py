"""Replies to a strategy, of every kind, and what each wins from it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from simlib.commands.tune import tune
from simlib.inputs.errors import InputError
from simlib.learning.network.weights_file import MASTER, has_learnt
from simlib.learning.training.learner import TrainingConfig
from simlib.learning.training.rounds import trained_reply
from simlib.learning.tuning import POPULATION
from simlib.parallel.pool import Pool
from simlib.solving.solver.course import best_reply
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import StrategySpec, read_strategy
from simlib.studies.measures import duel
from simlib.studies.sizes import Sizes
from simlib.studies.study import ChosenStrategy, Context

ROLLOUTS = {"quick": 24, "standard": 100, "deep": 500}
_SOLVING = {"quick": 0, "standard": 30, "deep": 300}  # seconds, unless the reply can be exact
_SECONDS = 1.5  # to make each reply, and to measure it, at quick effort
_HURRY = 4  # how much less a slow one gets then, so that a first report is not kept waiting
_INFERRING = 1000  # inference takes about as long as so many roll-outs
_LEARNING = 12  # and so does learning from one decision
_GENERATIONS = 10
_FEWEST_MATCHES = 30
_TELLING = 1000  # deals. With time for fewer, a search that does not infer shows more


class Reply(NamedTuple):
    """What a reply won from its `target`: points a hand, and a share of any whole matches."""

    name: str
    target: str
    lead: Estimate
    matches: Estimate | None = None


class ReplyFinder:
    """Makes replies at the context's table, and measures them on deals of their own."""

    def __init__(self, context: Context) -> None:
        self._context, self._sizes = context, Sizes.of(context)
        self._game, self._pool = context.setup.game, Pool(context.workers)
        self._usual, self._master = read_strategy(self._game, None), None
        with suppress(InputError):  # an edit to a fork can leave its master unable to play
            self._master = read_strategy(self._game, MASTER) if has_learnt(self._game) else None
        self._seed = context.seed ^ 1  # for making replies

    @property
    def targets(self) -> list[StrategySpec]:
        if self._context.strategy:
            return [self._context.spec]
        return [self._usual, *filter(None, [self._master])]

    def deals(self, reply: StrategySpec, target: StrategySpec) -> int:
        """How many there is time for."""
        slowness = max(one.base_policy.slowness(self._game) for one in (reply, target))
        seconds = _SECONDS / (_HURRY if slowness > 1 and self._context.effort == "quick" else 1)
        if not reply.rollouts:
            return self._sizes.hands(seconds / slowness / 3, 4 * target.rollouts)
        rollouts = reply.rollouts + (_INFERRING if reply.opponents else 0)
        return self._sizes.hands(seconds, rollouts * slowness + 4 * target.rollouts)

    def _search(self, target: StrategySpec) -> StrategySpec:
        assumed = target.base_policy
        policy = assumed if assumed.weights else self._usual
        search = replace(policy, rollouts=ROLLOUTS[self._context.effort], opponents=assumed)
        if self.deals(search, target) >= _TELLING:
            return replace(search, label=f"search:opponents={assumed.label}")
        name = f"search:policy={policy.label}" if policy.weights else "search"
        return replace(search, opponents=None, label=name)

    def _tuned(self, target: StrategySpec) -> StrategySpec:
        seconds = _SECONDS / (2 * _GENERATIONS * POPULATION * target.slowness(self._game))
        context = replace(self._context, seed=self._seed)
        against: ChosenStrategy = target
        hands = self._sizes.hands(seconds)
        found = tune(
            context.game, against=against, generations=_GENERATIONS, hands=hands, **context.shared
        )
        return replace(self._usual.with_values(found.parameters), label="tune")

    def _trained(self, target: StrategySpec) -> StrategySpec:
        start = self._master and replace(self._master, weights=self._master.network)
        slowness = max(one.slowness(self._game) for one in (start or self._usual, target))
        hands = self._sizes.hands(_SECONDS, _LEARNING * slowness)
        setup = self._context.contest_setup
        config = TrainingConfig(setup, target, False, hands, self._seed, start=start)
        return StrategySpec("train", label="train", weights=trained_reply(config, self._pool))

    def replies_to(self, target: StrategySpec) -> Iterator[StrategySpec]:
        context = self._context
        yield self._search(target)
        if self._master and not target.base_policy.weights:
            yield self._master
        effort = _SOLVING[context.effort] / target.slowness(self._game)
        if solved := best_reply(context.contest_setup, target, effort, self._seed, self._pool):
            yield StrategySpec("solve", label="solve", weights=solved)
        if context.effort == "quick" or target.is_slow:
            return
        if self._usual.parameters(self._game):
            yield self._tuned(target)
        with suppress(InputError):  # these rules may leave a network nothing to learn
            yield self._trained(target)

    def measure(self, reply: StrategySpec, target: StrategySpec) -> Reply:
        lead = duel(self._context, reply, target, hands=self.deals(reply, target))
        return Reply(reply.label, target.label, lead)

    def measure_afresh(self, reply: StrategySpec, target: StrategySpec) -> Reply:
        """On deals that had no part in choosing it, and over matches too if there is time."""
        fresh, deals = (
            replace(self._context, seed=self._context.seed ^ 2),
            self.deals(reply, target),
        )
        found = Reply(reply.label, target.label, duel(fresh, reply, target, hands=deals))
        if (matches := int(deals / self._sizes.hands_a_match)) < _FEWEST_MATCHES:
            return found
        even = 1 / fresh.contest_setup.sides
        share = duel(fresh, reply, target, matches=matches)
        return found._replace(matches=Estimate(*(end + even for end in share)))

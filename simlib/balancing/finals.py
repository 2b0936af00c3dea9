"""The finalists, played by a strategy tuned for each, on fresh deals, and checked by `search`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scipy.special import ndtri

from simlib.balancing.contest import STAGE, Contest, RuleSet
from simlib.balancing.measures import Measurements
from simlib.learning.tuning import POPULATION, default_ranges, tune_parameters
from simlib.parallel.progress import progress
from simlib.results.duel_estimates import DuelEstimates
from simlib.runs.duel import Duel
from simlib.stats.intervals import ALPHA, Estimate
from simlib.strategies.spec import StrategySpec

ROLLOUTS = 48
# Decisions for each finalist, at standard effort.
_TUNING_WORK, _FRESH_WORK, _SEARCH_WORK = 6_000_000, 24_000_000, 5_000_000
_USUAL_HAND = 20  # decisions
_FRESH_MATCHES = 30_000  # are enough, where they take less
_GENERATIONS, _CHECKS = 8, 24  # the check of the winner has as many deals as so many candidates
_FEWEST_TO_TUNE, _FEWEST = 20, 12  # matches
_SLACK = 0.05  # by which `search` must clearly find an edge larger, to overrule it


@dataclass(frozen=True)
class Finalist:
    """A rule set in the finals, the strategy tuned for it, and its measures under `search`."""

    rules: RuleSet
    strategy: StrategySpec
    searched: Measurements | None  # None where the rules make no game, or a match is too long

    @property
    def objection(self) -> str:
        """What `search` finds wrong, if anything."""
        if self.searched is None:
            return ""
        edge, searched = self.rules.found.figures["seat_edge"], self.searched.figures["seat_edge"]
        larger = f"the best seat's edge is {searched.value:.0%}"
        return self.searched.fault() or (larger if searched.low > edge.high + _SLACK else "")


def _retune_strategy(contest: Contest, rules: RuleSet) -> StrategySpec:
    """The strategy with other parameters, if any clearly beat its own under these rules."""
    spec = contest.strategy
    job = contest.job(rules.setup)
    each = contest.cost(job, rules.found.figures["decisions"].value)
    n = int(_TUNING_WORK * contest.size / each / (_GENERATIONS * POPULATION + _CHECKS))
    if n < _FEWEST_TO_TUNE or not (ranges := default_ranges(spec, job.game)):
        return spec
    deals = [range(STAGE + at * n, STAGE + (at + 1) * n) for at in range(_GENERATIONS)]
    winner, _ = tune_parameters(job, spec, ranges, deals, contest.pool, lambda done: None)
    span = range(2 * STAGE, 2 * STAGE + _CHECKS * n)
    check = DuelEstimates.play(Duel(job, winner), span, contest.pool, lambda done: None)
    return winner if check.estimate().low > check.even else spec


def _play_final(contest: Contest, rules: RuleSet) -> Finalist:
    """Tune the strategy for a rule set, measure it on fresh deals, and check it with `search`."""
    spec = contest.strategy if rules.dropped else _retune_strategy(contest, rules)
    job = contest.job(rules.setup, spec)
    decisions = rules.found.figures["decisions"].value
    if rules.found.figures["unfinished"].value:  # the pilot may have cut its matches short
        decisions *= max(1, (job.setup.rules.max_hands / rules.found.hands) * (not rules.raced))
    n = contest.size * min(_FRESH_WORK / contest.cost(job, decisions), _FRESH_MATCHES)
    fresh = range(3 * STAGE, 3 * STAGE + max(int(n), _FEWEST))
    rules.found = contest.measure(contest.survey(job, decisions), fresh)
    rules.dropped = rules.found.fault(clearly=False)
    searching = replace(job, specs=(spec.with_search(ROLLOUTS),) * job.players)
    decisions = rules.found.figures["decisions"].value
    length = max(decisions / rules.found.hands / _USUAL_HAND, 1)  # a roll-out lasts a hand
    n = int(_SEARCH_WORK * contest.size / contest.cost(searching, decisions, False) / length)
    if rules.dropped or n < _FEWEST:
        return Finalist(rules, spec, None)
    survey = contest.survey(searching, decisions, weaker=False)
    return Finalist(rules, spec, contest.measure(survey, range(4 * STAGE, 4 * STAGE + n)))


def play_finals(contest: Contest, chosen: list[RuleSet]) -> list[Finalist]:
    """Measure each of `chosen` afresh. The first must be the unchanged rules."""
    found = []
    with progress(len(chosen), "finalists", "confirming") as advance:
        for rules in chosen:
            found.append(_play_final(contest, rules))
            advance(1)
    if not chosen[0].dropped:
        contest.goals = contest.goals.with_usual_minutes(chosen[0].found.figures["minutes"].value)
    return found


def is_clearly_above(first: Estimate, second: Estimate, tries: int = 1) -> bool:
    """Whether `first` is significantly above `second`, taking them as independent.

    It allows for `first` being the best of so many `tries`.
    """
    widening = ndtri(1 - ALPHA / 2 / tries) / ndtri(1 - ALPHA / 2)
    margin = math.hypot(first.value - first.low, second.high - second.value)
    return bool(first.value - second.value > widening * margin)


def _faults(contest: Contest, one: Finalist) -> tuple[bool, bool, bool]:
    """Whether it was dropped, misses a bound, and is a change that `search` objects to."""
    missed = contest.goals.missed_bounds(one.rules.found)
    return bool(one.rules.dropped), bool(missed), bool(one.objection and one.rules.changes)


def _is_as_good(contest: Contest, top: Finalist, one: Finalist, tries: int) -> bool:
    """Whether `one` keeps to the bounds, and is not clearly worse than the best of so many."""
    faults = _faults(contest, one)
    merits = (contest.merit(top.rules), contest.merit(one.rules))
    return faults == _faults(contest, top) and not (faults[1] or is_clearly_above(*merits, tries))


def rank_finalists(contest: Contest, found: list[Finalist]) -> list[Finalist]:
    """Sort the finalists, best first. More changes come before fewer only if clearly better."""
    order = sorted(
        found, key=lambda one: (_faults(contest, one), -contest.penalised_merit(one.rules))
    )
    level = [one for one in order[1:] if _is_as_good(contest, order[0], one, len(order) - 1)]
    best = min([order[0], *level], key=lambda one: len(one.rules.changes))
    return [best, *(one for one in order if one is not best)]


def unchanged_rules(found: Sequence[Finalist]) -> Finalist:
    """The rules as they are, which are always among the finalists."""
    return next(one for one in found if not one.rules.changes)


def equally_good(contest: Contest, order: Sequence[Finalist]) -> list[Finalist]:
    """The finalists that are about as good as the best, which another seed may put first.

    Each is clearly better than the rules as they are, and more than an addition to another.
    """
    best = order[0]
    base = unchanged_rules(order)
    level = [
        one
        for one in order[1:]
        if _is_as_good(contest, best, one, 1)
        and not _is_as_good(contest, one, base, len(order) - 1)
    ]
    ideas = [set(one.rules.changes) for one in (best, *level)]
    return [one for one in level if not any(idea < set(one.rules.changes) for idea in ideas)]

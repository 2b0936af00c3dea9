"""From all the rule sets to a few finalists: a look at each, and then rounds that keep the best."""

import math
from collections.abc import Callable
from itertools import combinations
from statistics import median

from scipy.stats import rankdata

from simlib.balancing.contest import Contest, RuleSet
from simlib.balancing.measures import Measurements
from simlib.balancing.space import Changes, Space, changes_text
from simlib.core.setup import Setup
from simlib.inputs.errors import InputError
from simlib.learning.tuning import Optimiser
from simlib.parallel.progress import progress
from simlib.results.duel_estimates import DuelEstimates
from simlib.runs.duel import Duel
from simlib.strategies.spec import read_strategy

FINALISTS = 4
_MOST_SETS = 800  # at standard effort; a larger space is left to the optimiser
_FIRST_WORK = 60_000  # decisions for each rule set, at standard effort
_LEAST_ROUND = 32_000_000  # and for all of them, in a round
_PILOT = range(4)
_PILOT_HANDS = 25
_KEPT, _LAST_ROUND = 1 / 3, 12
_MATCHES_TO_TELL = 100  # matches that must go alike before a change is said to make no difference
_POPULATION, _STEP = 24, 0.2


def _most_sets(size: float) -> int:
    return round(_MOST_SETS * math.sqrt(size))


def is_enumerated(space: Space, size: float) -> bool:
    return space.size <= _most_sets(size) or space.most_changes == 1


def _pilot(contest: Contest, setup: Setup) -> Measurements:
    """Measure a few matches, capped short at first, as one that never ends can take a second."""
    short = contest.job_capped_at(setup, _PILOT_HANDS)
    found = contest.measure(contest.survey(short, 0, weaker=False), _PILOT)
    if not found.figures["unfinished"].value or found.capped_hands.low > 0.5:
        return found
    return contest.measure(contest.survey(contest.job(setup), 0, weaker=False), _PILOT)


def _screen(contest: Contest, changes: Changes) -> RuleSet | None:
    """Measure a rule set on a first small sample, once. None if the game refuses the rules."""
    if changes in contest.tried:
        return contest.tried[changes]
    base = contest.base
    try:
        setup = Setup.of(base.game, {**base.settings, **dict(changes)}, base.players)
    except InputError:
        return None
    found = _pilot(contest, setup)
    contest.tried[changes] = rules = RuleSet(changes, setup, found, dropped=found.fault())
    if not rules.dropped:
        contest.extend_sample(rules, _FIRST_WORK * math.sqrt(contest.size), len(_PILOT))
    return rules


def _set_usual_minutes(contest: Contest) -> None:
    """Give the goals the usual length of a match.

    It is that under the unchanged rules, or if those are unplayable, the median of the playable.
    """
    sound = [one for one in contest.tried.values() if not one.dropped]
    usual = [one for one in sound if not one.changes] or sound
    if usual:
        contest.goals = contest.goals.with_usual_minutes(
            median(one.found.figures["minutes"].value for one in usual)
        )


def _optimise(contest: Contest, space: Space, most: int, advance: Callable[[int], object]) -> None:
    """Screen every single change, and then the mixtures of them that CMA-ES asks for."""

    def score(changes: Changes) -> float:
        known = len(contest.tried)
        rules = _screen(contest, changes)
        advance(len(contest.tried) - known)
        return contest.penalised_merit(rules) if rules else -math.inf

    for changes in [(), *((one,) for one in space.singles)]:
        score(changes)
    _set_usual_minutes(contest)
    ranks = rankdata([score((one,)) for one in space.singles]) / len(space.singles)
    optimiser = Optimiser(0.2 + 0.3 * ranks, contest.seed, _STEP, _POPULATION)
    for _ in range(3 * most // _POPULATION):  # it may come to ask only for what is known
        if len(contest.tried) >= most:
            break
        standings = [score(space.at(point)) for point in optimiser.ask()]
        optimiser.tell(rankdata(standings).tolist())


def _drop_duplicates(alive: list[RuleSet]) -> None:
    """Drop each rule set that plays just as a simpler one does, lest it crowd out others."""
    simplest: dict[tuple[int, ...], RuleSet] = {}
    for rules in sorted(alive, key=lambda one: len(one.changes)):
        twin = simplest.setdefault((rules.raced, *rules.tally), rules)
        if twin is not rules and rules.raced >= _MATCHES_TO_TELL:
            rules.dropped = (
                f"it plays just as {changes_text(twin.changes) or 'the rules as they are'}"
            )


def _check_weaker_player(contest: Contest, rules: RuleSet) -> bool:
    """Drop a rule set in which the weaker player loses to random play. Gives whether it stays.

    A rule that turns the aim of the game round would seem to reward skill beyond measure.
    """
    chance = read_strategy(rules.setup.game, "random")
    if contest.weaker != chance:
        duel = Duel(contest.job(rules.setup, chance), contest.weaker)
        found = DuelEstimates.play(
            duel, range(_MATCHES_TO_TELL // 2), contest.pool, lambda done: None
        )
        if found.estimate().high < found.even:
            rules.dropped = f"{contest.weaker.label} loses to random play, so skill is not measured"
    return not rules.dropped


def _survivors(ranked: list[RuleSet], count: int) -> list[RuleSet]:
    """The best `count` rule sets, with half of the places kept for single changes.

    One idea's variations would otherwise crowd them out.
    """
    singles = [one for one in ranked if len(one.changes) == 1][: count // 2]
    others = [one for one in ranked if one not in singles][: count - len(singles)]
    return sorted(singles + others, key=ranked.index)


def _best_subset(contest: Contest, leader: RuleSet, work: float) -> RuleSet | None:
    """The best of the rule sets that lack one of the leader's changes, which may be luck."""
    fewer = filter(None, combinations(leader.changes, len(leader.changes) - 1))
    parts = [one for one in (_screen(contest, changes) for changes in fewer) if one]
    for rules in parts:
        if not rules.dropped and rules.raced < leader.raced:
            contest.extend_sample(rules, work, 1)
    return max(parts, key=contest.penalised_merit, default=None)


def select_finalists(contest: Contest, space: Space) -> list[RuleSet]:
    """Race the rule sets. Gives the unchanged rules, however they did, and then the best few."""
    is_small = is_enumerated(space, contest.size)
    total = space.size if is_small else max(_most_sets(contest.size), 2 * len(space.singles))
    with progress(total, "rule sets", "looking") as advance:
        if is_small:
            for changes in space:
                _screen(contest, changes)
                advance(1)
            _set_usual_minutes(contest)
        else:
            _optimise(contest, space, total, advance)
    alive = [one for one in contest.tried.values() if not one.dropped]
    work = max(_FIRST_WORK * math.sqrt(contest.size) * len(alive), _LEAST_ROUND * contest.size)
    base = contest.tried[()]
    counts = [len(alive)]
    while counts[-1] > _LAST_ROUND:
        counts.append(max(math.ceil(counts[-1] * _KEPT), _LAST_ROUND))
    counts = counts[1:] or counts
    # The first look is too short to rule out a single change.
    counts[0] = max(counts[0], min(2 * sum(len(one.changes) == 1 for one in alive), len(alive)))
    with progress(sum(counts), "rule sets", "narrowing") as advance:
        for count in counts:
            _drop_duplicates(alive)
            # A wide interval has the benefit of the doubt, until the last round.
            ranked = sorted(alive, key=lambda one: -contest.penalised_merit(one, hope=0.5))
            for rules in (alive := _survivors([one for one in ranked if not one.dropped], count)):
                contest.extend_sample(rules, work / len(alive), 1)
                advance(1)
            alive = [one for one in alive if not one.dropped]
    _drop_duplicates(alive)
    changed = [one for one in alive if one.changes and not one.dropped]
    changed.sort(
        key=lambda one: (
            bool(contest.goals.missed_bounds(one.found)),
            -contest.penalised_merit(one),
        )
    )
    chosen = _survivors([one for one in changed if _check_weaker_player(contest, one)], FINALISTS)
    is_long = chosen and len(chosen[0].changes) > 2  # the best single changes are there already
    part = _best_subset(contest, chosen[0], work / counts[-1]) if is_long else None
    if part and part not in chosen and not part.dropped and _check_weaker_player(contest, part):
        chosen[FINALISTS - 1 :] = [part]
    return [base, *chosen]

"""What the best rules gain and cost, in sentences. Rules and strategies are in backticks."""

from collections.abc import Mapping, Sequence

from simlib.balancing.contest import Contest
from simlib.balancing.finals import (
    ROLLOUTS,
    Finalist,
    equally_good,
    is_clearly_above,
    unchanged_rules,
)
from simlib.balancing.measures import EDGES, MEASURES
from simlib.balancing.result import format_measure
from simlib.balancing.space import as_text
from simlib.stats.intervals import Estimate

_FELT = 0.01  # a smaller difference between two shares is not worth a word
_FELT_RATIO = 0.08  # nor between two other figures, as a part of the first
_SHORT = 80  # letters in the meaning of an option, for it to go in a sentence
_UNTOLD = ("decisions", "lead_changes", "choices")  # unless they are among the user's goals


def figure(name: str, estimate: Estimate, whole: bool = False) -> str:
    value, interval = format_measure(*estimate, MEASURES[name].is_share)
    return f"{value} ({interval})" if whole else value


def _join_with_and(parts: Sequence[str]) -> str:
    return ", ".join(parts[:-1]) + ", and " * (len(parts) > 1) + "".join(parts[-1:])


def _effects(
    contest: Contest, before: Mapping[str, Estimate], after: Mapping[str, Estimate]
) -> tuple[list[str], list[str]]:
    """The gains, and the costs."""
    effects: tuple[list[str], list[str]] = [], []
    for name, measure in MEASURES.items():
        old, new, weight = before[name], after[name], contest.goals.weights[name]
        way = is_clearly_above(new, old) - is_clearly_above(old, new)
        felt = abs(new.value - old.value) >= (
            _FELT if measure.is_share else _FELT_RATIO * old.value
        )
        if way and felt and (name not in _UNTOLD or weight or name in contest.goals.bounds):
            is_gain = way * measure.better * (weight or 1) > 0
            if name in contest.goals.bounds:
                low, high = contest.goals.bounds[name]
                is_gain = is_gain or (not low <= old.value <= high and low <= new.value <= high)
            verb = "raises" if way > 0 else "cuts"
            change = f"from {figure(name, old)} to {figure(name, new)}"
            effects[not is_gain].append(f"{verb} {measure.words} {change}")
    return effects


def _trouble(contest: Contest, one: Finalist) -> str:
    missed = [
        f"{MEASURES[name].words} is {figure(name, one.rules.found.figures[name])}, out of bounds"
        for name in contest.goals.missed_bounds(one.rules.found)
    ]
    return one.rules.dropped or _join_with_and(missed)


def _or_else(contest: Contest, order: Sequence[Finalist]) -> list[str]:
    names = [f"`{as_text(one.rules.changes)}`" for one in equally_good(contest, order)[:2]]
    return [f"{' or '.join(names)} does about as well."] if names else []


def gist(contest: Contest, order: Sequence[Finalist]) -> str:
    """The best change and its first gain and cost, for somebody who does not know the options."""
    best = order[0]
    base = unchanged_rules(order)
    if _trouble(contest, best):
        return ""
    if best is base:
        return "No change that was tried is clearly better than the rules as they are."
    options = contest.base.game.layout.rules.options()
    changes = []
    for name, value in best.rules.changes:
        doc = options[name].doc
        meaning = f" ({doc[:1].lower()}{doc[1:]})" * (len(doc) <= _SHORT)
        changes.append(f"`{as_text(((name, value),))}`{meaning}")
    gains, costs = _effects(contest, base.rules.found.figures, best.rules.found.figures)
    effects = ", but ".join([*gains[:1], *costs[:1]]) if gains else "gains a little in several ways"
    return " ".join([f"Try {' with '.join(changes)}. That {effects}.", *_or_else(contest, order)])


def verdict(contest: Contest, order: Sequence[Finalist]) -> tuple[str, str]:
    """`change`, `none` or `unmet`, and the sentences that say so."""
    best = order[0]
    base = unchanged_rules(order)
    tried = len(contest.tried) - 1
    others = f"the {tried:,} other rule sets" if tried > 1 else "the other rules"
    name = f"`{as_text(best.rules.changes)}`" if best is not base else "the game as it is"
    if trouble := _trouble(contest, best):
        lead = f"None of {others} tried meets the goals" if tried else "There is no option to vary"
        if best.rules.dropped:
            return "unmet", f"{lead}, and as the rules are, {_trouble(contest, base)}."
        return "unmet", f"{lead}. The nearest is {name}, where {trouble}."
    if best is base:
        now = base.rules.found.figures
        facts = [
            f"{MEASURES[one].words} is {figure(one, now[one], True)}"
            for one in ("seat_edge", "skill")
        ]
        lead = (
            f"None of {others} tried is clearly better" if tried else "There is no option to vary"
        )
        return "none", f"{lead}. As the rules are, {_join_with_and(facts)}."
    gains, costs = _effects(contest, base.rules.found.figures, best.rules.found.figures)
    sentences = [f"As the rules are, {flaw}." for flaw in [_trouble(contest, base)] if flaw]
    sentences.append(f"The best change found is {name}.")
    sentences.append(
        f"It {_join_with_and(gains)}." if gains else "It gains a little in several measures."
    )
    sentences.append(
        f"The cost is that it {_join_with_and(costs)}." if costs else "It has no clear cost."
    )
    return "change", " ".join([*sentences, *_or_else(contest, order)])


def check(best: Finalist) -> str:
    """What stronger play says of the best."""
    if best.searched is None:
        return (
            ""
            if best.rules.dropped
            else "This effort allowed too few matches to check it with stronger play."
        )
    lead = f"In {best.searched.matches:,} matches between `search:rollouts={ROLLOUTS}` players,"
    if best.objection:
        return (
            f"{lead} {best.objection}: so strong players may find these rules worse than this says."
        )
    match, hand = (figure(one, best.searched.figures[one], True) for one in EDGES)
    return f"{lead} the best seat's edge is {match} in a match, and {hand} in a hand."

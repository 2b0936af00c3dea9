"""What the best rules gain and cost, in sentences. Rules and strategies are in backticks."""

from collections.abc import Iterable, Mapping, Sequence

from simlib.balancing.contest import Contest
from simlib.balancing.finals import (
    ROLLOUTS,
    Finalist,
    equally_good,
    is_clearly_above,
    unchanged_rules,
)
from simlib.balancing.measures import EDGES, MEASURES
from simlib.balancing.result import round_measure
from simlib.balancing.space import changes_text
from simlib.stats.intervals import Estimate
from simlib.text.held_figures import write_figure, write_value
from simlib.text.words import either, listing

_NOTABLE_SHARE = 0.01  # a smaller difference between two shares is not worth a word
_NOTABLE_RATIO = 0.08  # nor between two other figures, as a part of the first
_SHORT = 80  # letters in the meaning of an option, for it to go in a sentence
_MINOR_MEASURES = ("decisions", "lead_changes", "choices")  # unless they are among the user's goals


def format_measure(name: str, estimate: Estimate, whole: bool = False) -> str:
    """A measure's value as text, with its interval if `whole`."""
    rounded = round_measure(estimate, MEASURES[name].is_share)
    return write_figure(rounded) if whole else write_value(rounded)


def _clauses(parts: Iterable[str]) -> str:
    return listing(parts, comma=True)


def _effects(
    contest: Contest, before: Mapping[str, Estimate], after: Mapping[str, Estimate]
) -> tuple[dict[str, str], dict[str, str]]:
    """The gains and the costs in words, by measure."""
    effects: tuple[dict[str, str], dict[str, str]] = {}, {}
    for name, measure in MEASURES.items():
        old, new, weight = before[name], after[name], contest.goals.weights[name]
        way = is_clearly_above(new, old) - is_clearly_above(old, new)
        felt = abs(new.value - old.value) >= (
            _NOTABLE_SHARE if measure.is_share else _NOTABLE_RATIO * old.value
        )
        if way and felt and (name not in _MINOR_MEASURES or weight or name in contest.goals.bounds):
            is_gain = way * measure.better * (weight or 1) > 0
            if name in contest.goals.bounds:
                low, high = contest.goals.bounds[name]
                is_gain = is_gain or (not low <= old.value <= high and low <= new.value <= high)
            verb = "raises" if way > 0 else "cuts"
            change = f"from {format_measure(name, old)} to {format_measure(name, new)}"
            effects[not is_gain][name] = f"{verb} {measure.words} {change}"
    return effects


def _shortcoming(contest: Contest, one: Finalist) -> str:
    """Why a finalist was dropped, or which bounds it misses; "" if neither."""
    figures = one.rules.found.figures
    missed = [
        f"{MEASURES[name].words} is {format_measure(name, figures[name])}, out of bounds"
        for name in contest.goals.missed_bounds(one.rules.found)
    ]
    return one.rules.dropped or (_clauses(missed) if missed else "")


def _alternatives(contest: Contest, order: Sequence[Finalist]) -> list[str]:
    """A sentence that names up to two finalists as good as the best, if there are any."""
    names = [f"`{changes_text(one.rules.changes)}`" for one in equally_good(contest, order)[:2]]
    return [f"{either(names)} does about as well."] if names else []


def _main_effects(contest: Contest, order: Sequence[Finalist]) -> dict[str, str]:
    """The best rules' first gain and first cost, or nothing if no gain is worth a word."""
    before = unchanged_rules(order).rules.found.figures
    gains, costs = _effects(contest, before, order[0].rules.found.figures)
    return dict([*gains.items()][:1] + [*costs.items()][:1]) if gains else {}


def names_an_edge(contest: Contest, order: Sequence[Finalist]) -> bool:
    """Whether `gist`, or the verdict where there is none, speaks of a seat's edge."""
    best = order[0]
    if not _shortcoming(contest, best):
        return any(name in EDGES for name in _main_effects(contest, order))
    faulty = unchanged_rules(order) if best.rules.dropped else best
    return any(name in EDGES for name in contest.goals.missed_bounds(faulty.rules.found))


def gist(contest: Contest, order: Sequence[Finalist]) -> str:
    """The best change and its first gain and cost, for somebody who does not know the options."""
    best = order[0]
    base = unchanged_rules(order)
    if _shortcoming(contest, best):
        return ""
    if best is base:
        return "No change that was tried is clearly better than the rules as they are."
    options = contest.base.game.layout.rules.options()
    changes = []
    for name, value in best.rules.changes:
        doc = options[name].doc
        meaning = f" ({doc[:1].lower()}{doc[1:]})" * (len(doc) <= _SHORT)
        changes.append(f"`{changes_text(((name, value),))}`{meaning}")
    effects = ", but ".join(_main_effects(contest, order).values())
    effects = effects or "gains a little in several ways"
    return " ".join(
        [f"Try {' with '.join(changes)}. That {effects}.", *_alternatives(contest, order)]
    )


def verdict(contest: Contest, order: Sequence[Finalist]) -> tuple[str, str]:
    """`change`, `none` or `unmet`, and the sentences that say so."""
    best = order[0]
    base = unchanged_rules(order)
    tried = len(contest.tried) - 1
    others = f"the {tried:,} other rule sets" if tried > 1 else "the other rules"
    name = f"`{changes_text(best.rules.changes)}`" if best is not base else "the game as it is"
    if trouble := _shortcoming(contest, best):
        lead = f"None of {others} tried meets the goals" if tried else "There is no option to vary"
        if best.rules.dropped:
            return "unmet", f"{lead}, and as the rules are, {_shortcoming(contest, base)}."
        return "unmet", f"{lead}. The nearest is {name}, where {trouble}."
    if best is base:
        now = base.rules.found.figures
        facts = [
            f"{MEASURES[one].words} is {format_measure(one, now[one], True)}"
            for one in ("seat_edge", "skill")
        ]
        lead = (
            f"None of {others} tried is clearly better" if tried else "There is no option to vary"
        )
        return "none", f"{lead}. As the rules are, {_clauses(facts)}."
    gains, costs = _effects(contest, base.rules.found.figures, best.rules.found.figures)
    sentences = [f"As the rules are, {flaw}." for flaw in [_shortcoming(contest, base)] if flaw]
    sentences.append(f"The best change found is {name}.")
    sentences.append(
        f"It {_clauses(gains.values())}." if gains else "It gains a little in several measures."
    )
    sentences.append(
        f"The cost is that it {_clauses(costs.values())}." if costs else "It has no clear cost."
    )
    return "change", " ".join([*sentences, *_alternatives(contest, order)])


def describe_search_check(best: Finalist) -> str:
    """A sentence on how the best rules fared when `search` played them."""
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
    match, hand = (format_measure(one, best.searched.figures[one], True) for one in EDGES)
    return f"{lead} the best seat's edge is {match} in a match, and {hand} in a hand."

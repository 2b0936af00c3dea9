"""The whole search, from its space to its result."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from simlib.balancing import race, verdict
from simlib.balancing.contest import Contest, RuleSet
from simlib.balancing.finals import Finalist, equally_good, play_finals, rank_finalists
from simlib.balancing.measures import EDGES, MEASURES
from simlib.balancing.result import AS_THEY_ARE, RuleRanking
from simlib.balancing.space import Space, changes_text
from simlib.balancing.survey import DEAL_SECONDS, FORCED_SECONDS
from simlib.charts.kinds import Scatter, Series
from simlib.stats.intervals import Estimate
from simlib.text.words import plural, rule_texts

_CHARTED = 150  # rule sets beside the finalists
_NONE = Estimate(*[float("nan")] * 3)


def _estimate_columns(name: str, figure: Estimate) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), figure, strict=True))


def _row(contest: Contest, rules: RuleSet, is_finalist: bool) -> dict[str, Any]:
    row: dict[str, Any] = {"changes": changes_text(rules.changes)}
    for name, figure in {**rules.found.figures, "merit": contest.merit(rules)}.items():
        row |= _estimate_columns(name, figure)
    meets = not (rules.dropped or contest.goals.missed_bounds(rules.found))
    return row | {"matches": rules.found.matches, "finalist": is_finalist, "meets_goals": meets}


def _search_check_row(one: Finalist) -> dict[str, Any]:
    row = {"changes": changes_text(one.rules.changes), "strategy": one.strategy.label}
    figures = one.searched.figures if one.searched else {}
    for name in (*EDGES, "unfinished"):
        row |= _estimate_columns(f"search_{name}", figures.get(name, _NONE))  # type: ignore[arg-type]
    matches = one.searched.matches if one.searched else 0
    return row | {"search_matches": matches, "objection": one.rules.dropped or one.objection}


def _table_order(contest: Contest, order: Sequence[Finalist]) -> list[RuleSet]:
    """The finalists, and then the other rule sets by their lower bounds, as samples are small."""
    first = [one.rules for one in order if not (one.rules.dropped and one.rules.changes)]
    last = [first.pop()] if len(first) > 1 and not first[-1].changes else []
    rest = [one for one in contest.tried.values() if not one.dropped and one not in first + last]
    missed = contest.goals.missed_bounds
    rest = sorted(
        rest + last,
        key=lambda one: (bool(one.dropped or missed(one.found)), -contest.penalised_merit(one, -1)),
    )
    return first + rest


def _chart(
    contest: Contest, order: Sequence[Finalist], listed: Sequence[RuleSet], title: str
) -> Scatter:
    """Plot skill against whichever edge differs more among the finalists, by the goals' weights."""

    def spread(name: str) -> float:
        values = [one.rules.found.figures[name].value for one in order]
        return abs(contest.goals.weights[name]) * (max(values) - min(values))

    edge = max(EDGES, key=spread)
    chosen = [one.rules for one in order]
    others = [one.found.figures for one in listed if one not in chosen][:_CHARTED]
    groups = [[rules.found.figures] for rules in chosen]
    names = [
        f"{', '.join(rule_texts(one.changes)) or AS_THEY_ARE} "
        f"({one.dropped or format(one.found.figures['minutes'].value, ',.0f') + ' minutes'})"
        for one in chosen
    ]
    x, y = (
        [
            Series(name, [one[measure] for one in group])
            for name, group in zip(names, groups, strict=True)
        ]
        for measure in (edge, "skill")
    )
    crowd = [(one[edge].value, one["skill"].value) for one in others]
    return Scatter(
        title,
        x,
        y,
        MEASURES[edge].words,
        MEASURES["skill"].words,
        crowd,
        "other rule sets, on small samples",
        percent=True,
    )


def search(contest: Contest, space: Space) -> RuleRanking:
    """Race the rule sets, play the finals, and rank them all."""
    order = rank_finalists(contest, play_finals(contest, race.select_finalists(contest, space)))
    best = order[0]
    base = contest.base
    listed = _table_order(contest, order)
    word, answer = verdict.verdict(contest, order)
    chosen = [one.rules for one in order]
    dropped = [
        (changes_text(one.changes), one.dropped) for one in contest.tried.values() if one.dropped
    ]
    is_whole = race.is_enumerated(space, contest.size)
    how = "Every rule set was tried" if is_whole else f"CMA-ES chose among {space.size:,} rule sets"
    method = (
        f"{how}, with at most {plural(space.most_changes, 'change')}, and the better ones played "
        "more matches. The finalists were measured on fresh deals, each with "
        f"`{contest.strategy.label}` tuned for it where that clearly helped. Skill is that "
        f"player's share of matches against `{contest.weaker.label}`. Minutes allow {contest.pace} "
        f"s for a decision, {FORCED_SECONDS} s for a forced move and {DEAL_SECONDS} s for a deal."
    )
    headline = {
        "change": f"The best change found is {', '.join(rule_texts(best.rules.changes))}",
        "none": "No change is clearly better",
        "unmet": "No rule set meets the goals",
    }[word]
    notes = [answer, verdict.describe_search_check(best), method]
    chart = _chart(contest, order, listed, headline)
    ranking = RuleRanking(
        pd.DataFrame([_row(contest, one, one in chosen) for one in listed]),
        f"{base.heading}: {plural(len(contest.tried), 'rule set')}, best first",
        [*filter(None, notes), f"95% intervals in brackets. Seed {contest.seed}."],
        lambda: chart,
        game=base.game.name,
        rules=base.settings,
        players=base.players,
        seed=contest.seed,
        unit="matches",
        n=best.rules.found.matches,
        seconds=contest.pool.seconds,
        verdict=word,
        answer=answer,
        gist=verdict.gist(contest, order),
        check=notes[1],
        method=method,
        changes=dict(best.rules.changes),
        as_good=[dict(one.rules.changes) for one in equally_good(contest, order)],
        strategy=best.strategy.label,
        against=contest.weaker.label,
        tried=len(contest.tried),
        enumerated=is_whole,
        finalists=pd.DataFrame(map(_search_check_row, order)),
        dropped=pd.DataFrame(dropped, columns=["changes", "reason"]),
    )
    ranking.names_an_edge = verdict.names_an_edge(contest, order)
    return ranking

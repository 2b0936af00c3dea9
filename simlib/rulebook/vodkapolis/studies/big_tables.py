"""How many can play before the scores stop rising, and which house rule mends that."""

from dataclasses import replace

from simlib import Result
from simlib.findings import Context, DataTable, Finding, Lines, mean
from simlib.game_studies import (
    Estimate,
    asks,
    frame_by,
    metric,
    series,
    simplest_cures,
    wording,
)
from simlib.rulebook.vodkapolis.studies import helpers
from simlib.rulebook.vodkapolis.studies.helpers import POINTS_A_HAND, SEARCH, by_seat

_MOST_UNFINISHED = 0.05  # the share of matches that `balance` puts up with


def _mean_score(run: Result) -> Estimate:
    """What the average player scores in a hand."""
    return mean(by_seat(run, "score").mean(axis=1))


def _unfinished_share(context: Context, seconds: float) -> Estimate:
    return metric(helpers.play_matches(context, seconds, context.strategy), "capped")


def _describe_trend(drift: Estimate) -> str:
    return wording.judge(drift, "rise", "fall", "show no clear trend")


def _describe_cure(broken: Context) -> str:
    """A sentence on the rule that `balance` finds for a table at which scores fall, or ""."""
    cures = sorted(f"`{cure}`" for cure in simplest_cures(broken))
    return f" Playing {wording.listing(cures, 'or')} mends that table." if cures else ""


@asks("big-tables", "Does a big table ever finish a match?", for_designers=True)
def big_tables(context: Context) -> Finding:
    tables = {count: replace(context, players=count) for count in context.setup.game.players}
    tables = {count: at for count, at in tables.items() if helpers.can_deal(at)}
    runs = {count: helpers.play_hands(at, 0.05, context.strategy) for count, at in tables.items()}
    drift = {count: _mean_score(run) for count, run in runs.items()}
    novice = {
        count: _mean_score(helpers.play_hands(at, 0.04, "greedy")) for count, at in tables.items()
    }
    unfinished = {count: _unfinished_share(at, 0.1) for count, at in tables.items()}
    turns = {count: by_seat(run, "turns") for count, run in runs.items()}
    shut_out = {count: mean(taken[:, -1] == 0) for count, taken in turns.items()}
    at_once = mean(
        by_seat(runs[context.players], "went_out")[:, 0] & (turns[context.players][:, 0] == 1)
    )

    falling = [count for count in tables if drift[count].high < 0]
    largest = max(tables)
    name = context.strategy_name
    shown = falling[0] if falling else largest
    limit = wording.plural(int(helpers.setting(context, "max_hands")), "hand")
    if falling:
        title = (
            f"With {wording.listing(falling, 'or')} playing `{name}`, scores fall instead of rising"
        )
    elif min(one.low for one in drift.values()) > 0:
        title = "Scores rise at a table of any size"
    else:
        title = "Scores do not clearly fall at any table"
    answer = (
        f"{title}: with {shown}, each averages "
        f"{wording.estimate(drift[shown], POINTS_A_HAND, signed=True)}, and "
        f"{wording.estimate(unfinished[shown], percent=True)} of matches have no winner "
        f"after {limit}."
    )
    searched = _mean_score(helpers.play_hands(tables[shown], 0.4, SEARCH))
    caught = " He then pays for every card that he was dealt." if shut_out[largest].value else ""
    paragraphs = [
        f"With {context.players} players, the first goes out on his very first turn in "
        f"{wording.estimate(at_once, percent=True)} of hands. With {largest} players, "
        f"{wording.estimate(shut_out[largest], percent=True)} of hands end before the dealer has "
        f"had a turn.{caught}",
        f"At a table of {shown}, beginners (`greedy`) average "
        f"{wording.estimate(novice[shown], POINTS_A_HAND, signed=True)}. With `search` in every "
        f"seat, scores {_describe_trend(searched)}, at {wording.estimate(searched, signed=True)}.",
    ]
    rates = {"matches unfinished": unfinished, "dealer gets no turn": shut_out}
    by_size = frame_by("players", {POINTS_A_HAND: drift, **rates})
    found = [DataTable("By size of table", by_size, list(rates), [POINTS_A_HAND])]
    if falling and unfinished[shown].low > _MOST_UNFINISHED and not context.spec.weights:
        answer += _describe_cure(tables[shown])
    drawn = [series(who, one.values()) for who, one in {"greedy": novice, name: drift}.items()]
    return Finding(
        answer,
        verdict=f"falls from {shown}" if falling else "never falls",
        paragraphs=paragraphs,
        tables=found,
        charts=[Lines(title, list(tables), drawn, "players", f"average score, {POINTS_A_HAND}", 0)],
        method=f"Everybody played `{name}`. A match is unfinished if it reaches `max_hands`. "
        "Any house rule is the best that "
        "`balance` finds for that table.",
        sample=f"{runs[largest].n:,} or more hands at each table",
        strategies=list(dict.fromkeys([name, "greedy", SEARCH])),
    )

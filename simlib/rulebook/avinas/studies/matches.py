"""What decides a match."""

from simlib import Result, simulate
from simlib.findings import Bars, Context, DataTable, Finding, mean
from simlib.game_studies import (
    Estimate,
    asks,
    chances_by_score,
    metric,
    sample_size,
    series,
    warn_of_unfinished,
    wording,
)
from simlib.rulebook.avinas.studies.deliberate_loss import score_at
from simlib.rulebook.avinas.studies.helpers import estimates_by_key, estimates_table, opponents

_LEADS = {"4 ahead": 4, "1 ahead": 1, "level": 0, "1 behind": -1, "4 behind": -4}
_PIPS = ((0, 0), (4, 4), (8, 4), (4, 8), (8, 8))
_DECIDERS = {
    "rams": "rams",
    "pips": "pips, with rams level",
    "shutout": "twelve pips to none",
    "nothing": "nothing: capped",
}


def _share(figure: Estimate, unit: str = "") -> str:
    return wording.estimate(figure, unit, percent=True)


def _win_rates_after_first_hand(run: Result) -> list[Estimate | None]:
    """How often a side takes the match, having won a sevens game first, and a no-sevens game."""
    firsts = run.group(["score > 0", "sevens > 0"], "match_win", where="hand == 0 and player < 2")
    return [estimates_by_key(firsts).get((True, has_sevens)) for has_sevens in (True, False)]


@asks("rams-or-pips", "Do rams or pips decide matches?", for_designers=True)
@warn_of_unfinished
def rams_or_pips(context: Context) -> Finding:
    n = min(sample_size(context, 6_000), 20_000)  # every match's rows are held in memory
    run = simulate(context.game, matches=n, strategies=context.strategy, **context.shared)
    assert run.matches is not None
    sides = run.matches[run.matches["player"] < 2]
    won = (sides["outcome"] == "win").to_numpy().reshape(-1, 2)
    pips = sides["pips"].to_numpy().reshape(-1, 2)
    decided = sides["decided_by"].to_numpy()[::2]
    shares = {name: mean(decided == name) for name in _DECIDERS}
    rows = {_DECIDERS[name]: share for name, share in shares.items() if share.value > 0}
    table = estimates_table("decided by", {"matches": rows})
    top = max(shares, key=shares.__getitem__)
    most = shares[top].low > 0.5
    title = f"Most matches are decided by {_DECIDERS[top]}"
    if top == "nothing":
        title = "Most matches are cut short"
    title = title if most else "No one thing clearly decides most matches"
    more_pips = mean((won & (pips > pips[:, ::-1])).any(axis=1))
    paragraphs = [
        "Pips are a penalty, but a side that is ahead on rams can take them to end the match. "
        f"Among {opponents(context)} players the winners end with more pips than the losers in "
        f"{_share(more_pips, 'of matches')}. A match lasts "
        f"{wording.estimate(metric(run, 'hands'), 'hands')}."
    ]
    starts = _win_rates_after_first_hand(run)
    if starts[0] and starts[1]:
        worth = wording.judge(
            starts[1], "a real help", "a handicap", "no clear help at all", even=0.5
        )
        paragraphs.append(
            "A side that wins a sevens game in the first hand goes on to take "
            f"{_share(starts[0], 'of matches')}. One that wins a no-sevens game takes "
            f"{_share(starts[1])}, which makes that {worth}."
        )
    if context.setup.settings["shutout"] == "none_loses":
        paragraphs.append("At twelve pips to none, the side with none loses at this table.")
    else:
        paragraphs.append(
            "At twelve pips to none, the side with twelve loses. Our source for the rules says "
            "the opposite, and `shutout=none_loses` plays it that way."
        )
    return Finding(
        f"Rams decide {_share(shares['rams'], 'of matches')}, pips {_share(shares['pips'])}, and "
        f"the rule for twelve pips to none {_share(shares['shutout'])}.",
        verdict=top if most else "mixed",
        is_open=not most,
        paragraphs=paragraphs,
        tables=[DataTable("What decided the match", table, ["matches"])],
        charts=[Bars(title, list(rows), series("matches", rows.values()), "matches", percent=True)],
        method=f"Whole matches, with {opponents(context)} in every seat.",
        sample=wording.plural(n, "match"),
        strategies=[context.strategy_name],
    )


@asks("win-chances", "What is the chance of winning from each score?")
@warn_of_unfinished
def win_chances(context: Context) -> Finding:
    grid = {
        name: {f"{own}:{other}": score_at((own, other), lead) for own, other in _PIPS}
        for name, lead in _LEADS.items()
    }
    return chances_by_score(
        context, grid, "rams", "your pips and theirs", "A ram ahead, with no pips yet"
    )

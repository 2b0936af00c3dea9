"""What decides a match, and which house rules curb losing on purpose."""

import numpy as np
import pandas as pd

from simlib.charts.kinds import Bars, Dots
from simlib.lab.simulate import simulate
from simlib.stats.intervals import Estimate
from simlib.stats.samples import mean
from simlib.studies import measures, wording
from simlib.studies.avinas.helpers import FEWEST, SEARCH, opponents, tabulated
from simlib.studies.avinas.throwing import HONEST
from simlib.studies.frames import series
from simlib.studies.measures import of_matches
from simlib.studies.sizes import sample_size
from simlib.studies.study import Context, DataTable, Finding, asks

_DECIDERS = {
    "rams": "rams",
    "pips": "pips, with rams level",
    "shutout": "twelve pips to none",
    "nothing": "nothing: capped",
}
_CLOSED = {"false_bids": False, "stopping": False}
_HOUSES: dict[str, dict[str, bool]] = {
    "as played here": {},
    "no false bids": {"false_bids": False},
    "no stopping": {"stopping": False},
    "neither false bids nor stopping": _CLOSED,
}
_SMALL = 0.02  # an edge in matches that no table would notice


def _share(figure: Estimate, unit: str = "") -> str:
    return wording.estimate(figure, unit, percent=True)


def _after_one_hand(hands: pd.DataFrame, won: np.ndarray, penalty: str) -> Estimate | None:
    """How often a side wins the match when it gave the other side this penalty in hand one."""
    first = hands[(hands["hand"] == 0) & (hands["player"] < 2)]
    loser = first[first[penalty] > 0]
    beaten = won[loser["match"].to_numpy(), 1 - loser["player"].to_numpy()]
    return mean(beaten) if len(beaten) >= FEWEST else None


@asks("rams-or-pips", "Do rams or pips decide matches?")
@of_matches
def rams_or_pips(context: Context) -> Finding:
    n = min(sample_size(context, 6_000), 20_000)  # every hand's rows are held in memory
    run = simulate("avinas", matches=n, strategies=context.strategy, **context.shared)
    assert run.matches is not None
    sides = run.matches[run.matches["player"] < 2]
    won = (sides["outcome"] == "win").to_numpy().reshape(-1, 2)
    pips, decided = sides["pips"].to_numpy().reshape(-1, 2), sides["decided_by"].to_numpy()[::2]
    shares = {name: mean(decided == name) for name in _DECIDERS}
    rows = {_DECIDERS[name]: share for name, share in shares.items() if share.value > 0}
    table = tabulated("decided by", {"matches": rows})
    top = max(shares, key=shares.__getitem__)
    most = shares[top].low > 0.5
    title = f"Most matches are decided by {_DECIDERS[top]}"
    if top == "nothing":
        title = "Most matches are cut short"
    title = title if most else "No one thing clearly decides most matches"
    more_pips = mean((won & (pips > pips[:, ::-1])).any(axis=1))
    paragraphs = [
        f"Pips are a penalty. Among {opponents(context)} players the winners end with more of "
        f"them than the losers in {_share(more_pips, 'of matches')}. A match lasts "
        f"{wording.estimate(measures.metric(run, 'hands'), 'hands')}."
    ]
    starts = [_after_one_hand(run.hands, won, penalty) for penalty in ("rams", "pips")]
    if starts[0] and starts[1]:
        worth = wording.judge(
            starts[1], "a real help", "a handicap", "no clear help at all", even=0.5
        )
        paragraphs.append(
            "A side that wins a sevens game in the first hand goes on to take "
            f"{_share(starts[0], 'of matches')}. One that wins a no-sevens game takes "
            f"{_share(starts[1])}, which makes that {worth}."
        )
    ruling = "As in the source, the side with none loses (`shutout=none_loses`)."
    if context.setup.settings["shutout"] != "none_loses":
        ruling = (
            "**That rule reverses the source:** here the side with twelve loses, and "
            "`shutout=none_loses` plays it as written."
        )
    return Finding(
        f"Rams decide {_share(shares['rams'], 'of matches')}, pips {_share(shares['pips'])}, and "
        f"the rule for twelve pips to none {_share(shares['shutout'])}. {ruling}",
        verdict=top if most else "mixed",
        paragraphs=paragraphs,
        tables=[DataTable("What decided the match", table, ["matches"])],
        charts=[Bars(title, list(rows), series("matches", rows.values()), "matches", percent=True)],
        method=f"Whole matches, with {opponents(context)} in every seat.",
        sample=wording.plural(n, "match"),
        strategies=[context.strategy_name],
    )


def _won_by_failing(context: Context, matches: int) -> Estimate:
    """Among searchers: in how many matches the last hand is lost by the winners, as declarers."""
    run = simulate("avinas", matches=matches, strategies=SEARCH, **context.shared)
    assert run.matches is not None
    last = run.hands.groupby(["match", "player"]).tail(1)
    fell = (last["declarer"] & (last["pips"] > 0)).to_numpy()
    return mean(np.any((fell & (run.matches["outcome"] == "win").to_numpy()).reshape(-1, 4), 1))


@asks("house-rules", "Which house rule curbs losing on purpose?")
@of_matches
def mending(context: Context) -> Finding:
    n, searched, rows = context.size(1_500), context.size(10), {}
    for name, rules in _HOUSES.items():
        house = context.under(**rules)
        edge = measures.duel(house, "expert", HONEST, matches=n)
        length = measures.metric(simulate("avinas", matches=n // 2, **house.shared), "hands")
        rows[name] = [edge, length]
    names = "edge from losing", "hands a match"
    edges, lengths = ({name: row[at] for name, row in rows.items()} for at in range(2))
    table = tabulated("rules", {names[0]: edges, names[1]: lengths})
    here, *_, strictest = rows.values()
    best = min(rows, key=lambda name: rows[name][0])
    before, after = (
        wording.estimate(row[0], percent=True, signed=True) for row in (here, rows[best])
    )
    if here[0].high < _SMALL:
        verdict, title = "none needed", "Losing on purpose gives no edge worth having here"
        answer = f"These rules need no mending: the edge from losing on purpose is {before}."
    elif rows[best][0].high >= here[0].low:
        verdict, title = "none", "No house rule tried clearly cuts the edge from losing on purpose"
        answer = f"{title}, which is {before} in matches won."
    else:
        rest = ", but does not end it" if rows[best][0].low > 0 else ""
        alone = wording.stands_out(map(measures.negated, edges.values()))
        curbs = "does most to curb" if alone else "curbs"
        verdict, title = best, f"Playing with {best} {curbs} deliberate losses"
        answer = (
            f"Playing with {best} cuts the edge from losing on purpose, in matches won above a "
            f"half, from {before} to {after}{rest}."
        )
    failing = [_won_by_failing(one, searched) for one in (context, context.under(**_CLOSED))]
    literal = measures.duel(context.under(shutout="none_loses"), "expert", HONEST, matches=n // 2)
    return Finding(
        answer,
        verdict=verdict,
        paragraphs=[
            "The usual rules give two quick ways to lose: a false bid, and a stop after one trick. "
            "`false_bids=false` closes the first and `stopping=false` the second. That "
            "leaves ducking all eight tricks. With both "
            f"closed a match lasts {wording.estimate(strictest[1], 'hands')}, against "
            f"{wording.estimate(here[1])} as played here.",
            "`search` has no fixed habits, and so checks the rule rather than the player. Among "
            "four of them the winners end the match by failing in their own contract in "
            f"{_share(failing[0], 'of matches')} as played here, and in {_share(failing[1])} with "
            "both ways closed. Some of those failures are honest ones.",
            "Read as the original has it (`shutout=none_loses`), twelve pips to none wins the "
            "match. A side that sets out to collect them then wins "
            f"{_share(Estimate(*(end + 0.5 for end in literal)), 'of its matches')} against one "
            "that tries to win every hand.",
        ],
        tables=[
            DataTable(
                "Losing on purpose under each house rule",
                table,
                names[:1],
                names[:1],
                note="The edge is the share of matches won above a half.",
            )
        ],
        charts=[
            Dots(
                title,
                list(rows),
                series(names[0], edges.values()),
                "matches won above a half",
                0,
                percent=True,
            )
        ],
        method=f"`expert` against `{HONEST}` under each rule, with seats rotated. An edge is "
        f"called not worth having when its whole interval is under {wording.percent(_SMALL)}.",
        sample=f"{n:,} paired matches a rule, and {searched:,} by search under each of two",
        strategies=["expert", HONEST, SEARCH],
    )

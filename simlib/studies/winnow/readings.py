"""Which reading of the original makes the best game."""

from dataclasses import replace

import pandas as pd

from simlib.charts.kinds import Dots, Series
from simlib.core.options import Setting
from simlib.lab.compare import compare
from simlib.stats.intervals import Estimate
from simlib.stats.samples import mean
from simlib.studies import wording
from simlib.studies.measures import less, metric, nearness
from simlib.studies.study import ChosenStrategy, Context, DataTable, Finding, asks
from simlib.studies.winnow.helpers import SEARCH, affordable, margins, of_whole_hands, share

_READINGS: list[dict[str, Setting]] = [
    {"draw": draw, "runs": runs, "opening": opening}
    for draw, opening in (("open", 0), ("open", 2), ("reusable", 0), ("dealt", 0))
    for runs in ("any", "consecutive")
]
_SKILFUL = 0.65  # the share of hands that `expert` takes from `greedy`


def _name(reading: dict[str, Setting]) -> str:
    changes = [f"{key}={value}" for key, value in reading.items() if value not in ("any", 0)]
    return f"`{' '.join(changes)}`"


def _first(context: Context, strategy: ChosenStrategy, hands: int) -> Estimate:
    value, low, high = mean(share(margins(context, strategy, hands)["score"]))
    return Estimate(value, max(low, 0.0), min(high, 1.0))


def _skill(context: Context, hands: int, strategy: str = "expert") -> Estimate:
    return metric(compare("winnow", strategy, "greedy", hands=hands, **context.shared), "win_share")


@asks("readings", "Which reading of the rules makes the best game?")
@of_whole_hands
def readings(context: Context) -> Finding:
    n, tables = affordable(context, 0.04), {_name(one): context.under(**one) for one in _READINGS}
    first = {name: _first(table, context.strategy, n) for name, table in tables.items()}
    skill = {name: _skill(table, context.size(1500)) for name, table in tables.items()}
    names = sorted(tables, key=lambda name: abs(first[name].value - 0.5))
    best = next((name for name in names if skill[name].value >= _SKILFUL), names[0])
    fresh = replace(tables[best], seed=context.seed + 1)
    again, searched = _first(fresh, context.strategy, n), _first(fresh, SEARCH, context.size(40))
    plain = _name(_READINGS[0])
    paragraphs = [
        f"A good game gives both seats a chance, and rewards the better player. With {plain}, the "
        f"plainest reading, the first player takes {wording.percent(first[plain])} of hands. Under "
        f"{best} he takes {wording.estimate(searched, percent=True)} between `search` players"
        + wording.judge(searched, ", so keep the start alternating.", ".", ".", 0.5)
    ]
    fairness = {name: nearness(first[name], 0.5) for name in names}
    if less(fairness[names[0]], fairness[best]).low > 0 and skill[names[0]].high < skill[best].low:
        deep = _skill(tables[names[0]], context.size(40), SEARCH)
        paragraphs.append(
            f"{names[0]} is fairer still, at {wording.percent(first[names[0]])}, but rewards skill "
            f"less: `expert` takes only {wording.percent(skill[names[0]])} of hands from `greedy`, "
            f"and `search` {wording.estimate(deep, percent=True)}."
        )
    measures = {"first player's share": first, "expert against greedy": skill}
    columns = [f"{measure}{end}" for measure in measures for end in ("", "_low", "_high")]
    frame = pd.DataFrame(
        [(name, *first[name], *skill[name]) for name in names], columns=["reading", *columns]
    )
    series = [
        Series(measure, *zip(*(figures[name] for name in names), strict=True))
        for measure, figures in measures.items()
    ]
    skilful = skill[best].value >= _SKILFUL
    proviso = " that still rewards skill" if skilful else ""
    rivals = [name for name in names if not skilful or skill[name].value >= _SKILFUL]
    title = f"{best} is the fairest game{' of skill' if skilful else ''}"
    lead = f"The fairest{proviso} is"
    if not wording.stands_out(fairness[name] for name in rivals):
        title = f"{best} is among the fairest games{' of skill' if skilful else ''}"
        lead = f"No reading{proviso} is clearly fairer than"
    return Finding(
        f"{lead} {best}: the first player takes "
        f"{wording.estimate(again, percent=True)} of hands, and "
        f"`expert` takes {wording.estimate(_skill(fresh, context.size(1500)), percent=True)} from "
        "`greedy`.",
        verdict=best.strip("`"),
        paragraphs=paragraphs,
        tables=[DataTable("Shares of hands, with a tie as half", frame, list(measures))],
        charts=[Dots(title, names, series, "share of hands", 0.5, percent=True)],
        method=f"The first player's share is between `{context.strategy_name}` players. The best "
        f"reading is the fairest of those in which `expert` takes {_SKILFUL:.0%} of hands or more "
        "from `greedy`, with seats rotated. It was measured again on fresh hands.",
        sample=f"{n:,} hands and {context.size(1500):,} paired hands a reading",
        strategies=list(dict.fromkeys([context.strategy_name, "expert", "greedy", SEARCH])),
    )

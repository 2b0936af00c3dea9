"""How much better play is worth."""

from itertools import pairwise
from typing import Any

import pandas as pd

from simlib.charts.kinds import Dots, Series
from simlib.commands.compare import compare
from simlib.strategies.spec import ROLLOUTS, policies
from simlib.studies.measures import contest_note, metric, warn_of_unfinished
from simlib.studies.sizes import Sizes
from simlib.studies.study import Context, DataTable, Finding, asks
from simlib.text import wording

_DOUBTS = {0: " (too close to call)", -1: " (worse than even)", 1: ""}


@asks("ladder", "How much does skill count?", for_designers=True)
@warn_of_unfinished
def ladder(context: Context) -> Finding:
    sizes = Sizes.of(context)
    rows = []
    steps = {}
    rungs = [*policies(context.setup.game), "search"]
    told: list[str] = []
    for weaker, stronger in pairwise(rungs):
        seconds = 0.02 if weaker == "random" else 0.1
        rollouts = 0
        if stronger == rungs[-1]:
            seconds, rollouts = 3, ROLLOUTS
        opponent = f"against `{weaker}`"
        unit = "matches"
        n = sizes.matches(seconds, rollouts)
        if rollouts and not sizes.affords_matches(seconds, rollouts):
            opponent += " in single hands"
            unit = "hands"
            n = sizes.hands(seconds, rollouts)
        length: dict[str, Any] = {unit: n}
        result = compare(context.game, stronger, weaker, **length, **context.shared)
        name = f"`{stronger}` {opponent}"
        steps[name] = share = metric(result, "win_share")
        even = 1 / result.sides
        amount = wording.percent(share) + ("" if told else f" of {unit}")
        told.append(f"`{stronger}` wins {amount} {opponent}{_DOUBTS[share.side_of(even)]}")
        rows.append((name, *steps[name], n * result.sides, unit))
    table = pd.DataFrame(rows, columns=["step", "won", "low", "high", "out of", "unit"])
    played = table.groupby("unit", sort=False)["out of"].sum()
    sides = [share.side_of(even) for share in steps.values()]
    verb = "pays" if 1 in (sides.count(1), len(sides)) else "pay"
    title = f"{wording.so_many(sides.count(1), len(sides), 'step')} up in skill clearly {verb}"
    series = Series("matches won", *zip(*steps.values(), strict=True))
    paragraphs = [contest_note(context).strip()]
    if sides[-1] == 0:
        paragraphs.append(
            f"A step that is too close to call does not show that `{rungs[-2]}` cannot be beaten."
        )
    return Finding(
        f"{title}: {wording.listing(told)}, where {wording.percent(even)} is even.",
        verdict="broken" if min(sides) < 0 else "holds",
        paragraphs=list(filter(None, paragraphs)),
        tables=[DataTable("Each strategy against the one below it", table, ["won"])],
        charts=[Dots(title, list(steps), series, "share won", even, percent=True)],
        method="The stronger strategy took each side in turn on the same deals, and the weaker "
        f"took all the others. A tie or a capped match is shared. `search` starts from "
        f"`{rungs[-2]}`'s moves, and had {ROLLOUTS} roll-outs a decision to overrule them.",
        sample=wording.listing(f"{count:,} {unit}" for unit, count in played.items()),
        strategies=rungs,
    )

"""How much better play is worth."""

from itertools import chain, pairwise, repeat

import pandas as pd

from simlib import rulebook
from simlib.charts.kinds import Dots, Series
from simlib.lab.compare import compare
from simlib.runs.entrants import policies
from simlib.studies import wording
from simlib.studies.common.sizes import Sizes
from simlib.studies.measures import contest_note, metric
from simlib.studies.study import Context, Finding, Table, asks

_ROLLOUTS = 200


@asks("ladder", "How much does skill count?")
def ladder(context: Context) -> Finding:
    sizes, rows, steps = Sizes.of(context), [], {}
    rungs = [*policies(rulebook.find(context.game)), f"search:rollouts={_ROLLOUTS}"]
    for weaker, stronger in pairwise(rungs):
        searches = stronger == rungs[-1]
        n = (
            sizes.matches(3, _ROLLOUTS)
            if searches
            else sizes.matches(0.02 if weaker == "random" else 0.1)
        )
        result = compare(context.game, stronger, weaker, matches=n, **context.shared)
        name = f"`{stronger.partition(':')[0]}` against `{weaker}`"
        steps[name], even = metric(result, "win_share"), 1 / result.sides
        rows.append((name, *steps[name], n * result.sides))
    table = pd.DataFrame(rows, columns=["step", "matches won", "low", "high", "matches played"])
    sides = [share.side_of(even) for share in steps.values()]
    title = f"{wording.so_many(sides.count(1), len(sides), 'step')} up in skill clearly pay"
    title += "s" * (sides.count(1) == 1)
    doubts = {0: " (too close to call)", -1: " (worse than even)", 1: ""}
    told = [
        name.replace(" against", f" wins {wording.percent(share)}{unit} against") + doubts[side]
        for (name, share), side, unit in zip(
            steps.items(), sides, chain([" of matches"], repeat("")), strict=False
        )
    ]
    series = Series("matches won", *zip(*steps.values(), strict=True))
    return Finding(
        f"{title}: {wording.listing(told)}, where {even:.0%} is even.",
        verdict="broken" if min(sides) < 0 else "holds",
        paragraphs=[
            "`search` starts from `expert`'s rules of thumb and may overrule them, so its step "
            "shows how much the crib sheet leaves to be found at the table."
        ],
        tables=[Table("Each strategy against the one below it", table, ["matches won"])],
        charts=[Dots(title, list(steps), series, "share of matches won", even, percent=True)],
        method="The stronger strategy took each side in turn on the same deals, and the weaker "
        f"took all the others. A tie is shared. `search` had {_ROLLOUTS} roll-outs a decision."
        + contest_note(context),
        sample=f"{table['matches played'].sum():,} matches",
        strategies=rungs,
    )

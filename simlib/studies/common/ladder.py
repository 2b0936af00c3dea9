"""How much better play is worth."""

from itertools import pairwise

import pandas as pd

from simlib import rulebook
from simlib.charts.kinds import Dots, Series
from simlib.lab.compare import compare
from simlib.runs.entrants import policies
from simlib.studies import wording
from simlib.studies.common.sizes import Sizes
from simlib.studies.measures import metric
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
    title = f"{sides.count(1)} of the {len(sides)} steps up in skill clearly win more matches"
    title = "Every step up in skill wins more matches" if min(sides) > 0 else title
    doubts = {0: " (not clear of even)", -1: " (worse than even)", 1: ""}
    told = [
        f"{name} {'wins ' * (place == 0)}{wording.percent(share)}{doubts[share.side_of(even)]}"
        for place, (name, share) in enumerate(steps.items())
    ]
    series = Series("matches won", *zip(*steps.values(), strict=True))
    return Finding(
        f"{title}: {wording.listing(told)}, where {even:.0%} is even.",
        verdict="broken" if min(sides) < 0 else "holds",
        paragraphs=[
            "`random` makes any legal move, `greedy` plays as a beginner would, and `expert` "
            "follows the rules of thumb on the crib sheet. `search` tries each move on imagined "
            "deals before it chooses, so its step shows how much the rules of thumb leave behind."
        ],
        tables=[Table("Each strategy against the one below it", table, ["matches won"])],
        charts=[Dots(title, list(steps), series, "share of matches won", even, percent=True)],
        method="The stronger strategy took each side in turn on the same deals, and the weaker "
        f"took all the others. A tie is shared. `search` had {_ROLLOUTS} roll-outs a decision.",
        sample=f"{table['matches played'].sum():,} matches",
        strategies=rungs,
    )

"""The chance of winning a match from each score."""

from collections.abc import Mapping, Sequence

import numpy as np

from simlib.charts.kinds import Heatmap
from simlib.stats.intervals import Estimate, clustered_rate_interval
from simlib.studies.frames import crib_table, frame_by
from simlib.studies.measures import roll_out, warn_of_unfinished
from simlib.studies.rollouts import DecisionFilter, PlayOn, Points, pad_lines
from simlib.studies.sizes import Sizes, rollouts_of
from simlib.studies.study import Context, DataTable, Finding, asks
from simlib.text import wording

Score = Mapping[str, tuple[int, int]]  # for each field of the standing: yours, and the others'
_STEPS, _SECONDS = 5, 0.02  # for each score, at quick effort


def set_match_score(points: Points, score: Score, sides: int, first: bool = False) -> None:
    """Put these hands into a match at this score. You are `first`, or else each side in turn.

    For each field of the standing, `score` has your number and the others'.
    """
    points["seat"] = 0 if first else points["unit"] % sides
    public = points["state"]["public"]
    is_rival = (np.arange(public["standing"].shape[1]) - points["seat"][:, None]) % sides > 0
    for name, (own, others) in score.items():
        public["standing"][name] = np.where(is_rival, others, own)
    public["in_match"] = 1


def _chances(
    context: Context, scores: Sequence[Score], matches: int, first: bool
) -> list[Estimate]:
    def measure(points: Points, play_on: PlayOn) -> np.ndarray:
        won = np.empty((len(points), len(scores)))
        for place, score in enumerate(scores):
            set_match_score(points, score, context.setup.sides, first)
            won[:, place] = play_on(points, pad_lines([()]), whole_match=True).values[:, 0]
        return won

    shares = np.concatenate(roll_out(context, DecisionFilter(forced=True), measure, range(matches)))
    return [
        clustered_rate_interval(won.mean(), won.var(ddof=1) / len(won), len(won))
        for won in shares.T
    ]


def chances_by_score(
    context: Context,
    grid: Mapping[str, Mapping[str, Score]],
    down: str,
    across: str,
    example: str,
    first: bool = False,
) -> Finding:
    """The finding of how often a match is won from each score of a grid, by row and column.

    `down` and `across` say what those are, and `example` tells of the score in the second row and
    the first column. A score is as for `set_match_score`.
    """
    matches = Sizes.of(context).matches(_SECONDS, rollouts_of(context))
    found = iter(
        _chances(context, [one for row in grid.values() for one in row.values()], matches, first)
    )
    rows = {name: {head: next(found) for head in row} for name, row in grid.items()}
    heads = list(next(iter(rows.values())))
    columns = {head: {name: row[head] for name, row in rows.items()} for head in heads}
    chance = list(rows.values())[min(1, len(rows) - 1)][heads[0]]
    even = 1 / context.setup.sides
    label, when = "your chance of the match", " if you play first" * first
    seat = "You played first in the next hand" if first else "You took each seat in turn"
    return Finding(
        f"{example}, you win {wording.estimate(chance, 'of matches', percent=True)} between "
        f"`{context.strategy_name}` players.",
        verdict=wording.judge(chance, "ahead", "behind", "undecided", even),
        tables=[
            DataTable(f"{label.capitalize()}{when}, by {across}", frame_by(down, columns), heads)
        ],
        charts=[
            Heatmap(
                f"{example}, you win {wording.percent(chance)} of matches",
                list(rows),
                heads,
                [[one.value for one in row.values()] for row in rows.values()],
                down,
                across,
                label,
                even,
                percent=True,
            )
        ],
        crib_tables=[crib_table(f"Matches won in 100{when}. Across the top: {across}", down, rows)],
        method=f"Matches were played from each score by `{context.strategy_name}`"
        f" in every seat. {seat}, and any further opponents stood level with one another. "
        "A tie or a capped match is shared.",
        sample=f"{matches:,} matches a score",
        strategies=[context.strategy_name],
    )


@asks("win-chances", "What is the chance of winning from each score?")
@warn_of_unfinished
def win_chances_in_race(context: Context) -> Finding:
    """The study `win-chances`, for a game that is a race to the option `target`."""
    target = int(context.setup.rules.target)
    totals = sorted({target // _STEPS * step for step in range(_STEPS)})
    grid = {str(own): {str(other): {"total": (own, other)} for other in totals} for own in totals}
    example = f"With {totals[min(1, len(totals) - 1)]} points to none and the first turn"
    return chances_by_score(context, grid, "your total", "their total", example, first=True)

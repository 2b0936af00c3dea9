"""The chance of winning a match from each score."""

from collections.abc import Mapping
from dataclasses import replace

from simlib.charts.kinds import Heatmap
from simlib.commands.simulate import simulate
from simlib.core.setup import Setup
from simlib.history.record_format import score_keys
from simlib.stats.intervals import Estimate, proportion
from simlib.studies.frames import crib_table, frame_by
from simlib.studies.measures import metric, warn_of_unfinished
from simlib.studies.sizes import Sizes, rollouts_of
from simlib.studies.study import Context, DataTable, Finding, asks
from simlib.text import wording

Score = Mapping[str, tuple[int, int]]  # for each field of the standing: yours, and the others'
_STEPS, _SECONDS = 5, 0.02  # for each score, at quick effort


def score_position(setup: Setup, score: Score, side: int = 0) -> dict[str, list[int]]:
    """A match score as a position, in which yours is that of this side.

    For each field of the standing, `score` has your number and the others'.
    """
    keys = score_keys(setup.game)
    return {
        keys[name]: [
            others if (seat - side) % setup.sides else own for seat in range(setup.players)
        ]
        for name, (own, others) in score.items()
    }


def _chance(context: Context, score: Score, matches: int, first: bool) -> Estimate:
    """You play `first`, or else on each side for a share of the matches, with deals of its own."""
    sides = 1 if first else context.setup.sides
    each = max(matches // sides, 1)
    wins = 0
    for side in range(sides):
        position = score_position(context.setup, score, side)
        shared = replace(context, seed=context.seed ^ side).shared
        run = simulate(
            context.game, position=position, matches=each, strategies=context.strategy, **shared
        )
        wins += round(metric(run, "win", side).value * each)
    return proportion(wins, each * sides)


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
    the first column. A score is as for `score_position`.
    """
    matches = Sizes.of(context).matches(_SECONDS, rollouts_of(context))
    rows = {
        name: {head: _chance(context, score, matches, first) for head, score in row.items()}
        for name, row in grid.items()
    }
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
        "A tie or a capped match is not a win.",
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

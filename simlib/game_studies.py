"""The names that a game's own studies may rely on, beside `simlib`, `findings` and `authoring`.

simlib's own games use no others, so a fork takes its studies along. See docs/reports.md.

Four names cannot carry a docstring:

- `POINTS_A_HAND` and `SHARE_OF_MATCHES` are the units of tips. A crib sheet has only one unit.
- `Points` is an array of decisions, as `roll_out` gives them. Each has a `state`, the `seat` to
  move, its `moves`, and the number of its `unit`.
- `PlayOn` is the type of `play_on(points, lines)`, whose result has `values` by point and line.
"""

from simlib.core.setup import Setup
from simlib.stats.intervals import Estimate, Ratio, clustered_rate_interval, proportion, t_interval
from simlib.studies.best_play import BestPlay, best_play
from simlib.studies.by_score import chances_by_score, score_position, win_chances_in_race
from simlib.studies.common.balance import simplest_cures
from simlib.studies.common.seats import seat_names
from simlib.studies.frames import crib_table, frame, frame_by, series
from simlib.studies.measures import (
    POINTS_A_HAND,
    SHARE_OF_MATCHES,
    difference,
    duel,
    metric,
    negate,
    roll_out,
    warn_of_unfinished,
)
from simlib.studies.of_game import GameStudies
from simlib.studies.rollouts import (
    DecisionFilter,
    FilterVerdict,
    Lineup,
    PlayOn,
    Points,
    each_move,
    pad_lines,
    reimagine,
)
from simlib.studies.rules_of_thumb import RuleOfThumb, rules_of_thumb
from simlib.studies.sizes import affordable_hands, round_size, sample_size
from simlib.studies.study import Study, asks
from simlib.tables.sparring import scores_against
from simlib.text import wording

__all__ = [
    "POINTS_A_HAND",
    "SHARE_OF_MATCHES",
    "BestPlay",
    "DecisionFilter",
    "Estimate",
    "FilterVerdict",
    "GameStudies",
    "Lineup",
    "PlayOn",
    "Points",
    "Ratio",
    "RuleOfThumb",
    "Setup",
    "Study",
    "affordable_hands",
    "asks",
    "best_play",
    "chances_by_score",
    "clustered_rate_interval",
    "crib_table",
    "difference",
    "duel",
    "each_move",
    "frame",
    "frame_by",
    "metric",
    "negate",
    "pad_lines",
    "proportion",
    "reimagine",
    "roll_out",
    "round_size",
    "rules_of_thumb",
    "sample_size",
    "score_position",
    "scores_against",
    "seat_names",
    "series",
    "simplest_cures",
    "t_interval",
    "warn_of_unfinished",
    "win_chances_in_race",
    "wording",
]

"""The names that a study of your own may rely on. See docs/own-questions.md."""

from simlib.charts.kinds import Bars, Columns, Dots, Heatmap, Lines, Series
from simlib.stats.samples import mean
from simlib.studies.study import Context, DataTable, Finding, Tip
from simlib.text.wording import estimate, judge, one_in, percent, stands_out

__all__ = [
    "Bars",
    "Columns",
    "Context",
    "DataTable",
    "Dots",
    "Finding",
    "Heatmap",
    "Lines",
    "Series",
    "Tip",
    "estimate",
    "judge",
    "mean",
    "one_in",
    "percent",
    "stands_out",
]

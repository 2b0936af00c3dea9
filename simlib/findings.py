"""The names that a study of your own may rely on. See docs/own-questions.md.

A figure is a number, a `(value, low, high)` with the ends of its 95% interval, or one row of a
result's `.table`. `mean(values)` makes one from independent values. `estimate`, `percent` and
`one_in` put one in words: "0.42 (0.31 to 0.53)", "2.4%" and "1 in 42".

- `Finding`: `answer` is a sentence, `method` is in words, `sample` is its size, `strategies` are
  those that played, and `verdict` is a word or two. `gist` stands for a long answer on page 1 of a
  report. `tips` and small `crib_tables` go on the crib sheet.
- `tables` and `charts` take one thing or a list. A table may be a DataFrame, or a result, which
  brings its own chart unless you give `charts`. A chart may be a matplotlib figure or axes, which
  is shown as an image. simlib's own kinds stay sharp, and are laid out again for a phone.
- `DataTable`: `percent` and `signed` name the columns to show so. Columns `x_low` and `x_high`
  after `x` are its interval. It shows 200 rows, and its CSV has them all. Its index is shown if it
  has a name or labels.
- A chart's `series` is a list of numbers or of `(value, low, high)`, or one or more `Series(name,
  values, low, high)`. `percent=True` shows them as percentages.
- `Tip`: `worth` is a figure, and `example` adds a line under it.
- `Context`: `rules` has only the house rules, and any `rules` that you pass to a function are added
  to those. `size(n)` is n at quick effort, 10 times that at standard, and 100 times at deep.
  `strategy` is the one that was chosen, or None, and `strategy_name` is its name or the default's.
  Pass `**shared` to a call in a thread or process of your own, which lacks the study's defaults.

Your text is never read as markup, and what you print goes to standard error. A study is run afresh
every time, and can import the modules beside its file. A report runs yours first: if one fails, the
message names its line, and no report is changed. `simlib.report` takes them as `studies`. A recipe
looks for the file beside itself, and puts the finding in its batch's report.
"""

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

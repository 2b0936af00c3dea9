import json
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from simlib.charts.kinds import Bars, Columns, Dots, Heatmap, Lines, Series, from_json

TITLE = "Made-up numbers show that a long title, which states a finding, is wrapped to fit the page"
AWKWARD = r"$\frac{1$ <b>&amp; 1.23456"


def sampled(name, values, margin):
    values = np.array(values, dtype=float)
    return Series(name, values, values - margin, values + margin)


GRID = np.random.default_rng(1).normal(size=(13, 13))
SIZES = 10 ** np.arange(2, 10)
CHARTS = {
    "bars": Bars(
        TITLE,
        ["a run", "a set, which is three or more cards of one rank", "a flush"],
        [sampled("dealt", [0.8, 0.2, 0.7], 0.03), Series("kept", [0.5, 0, None])],
        "share of hands",
        percent=True,
    ),
    "log bars": Bars(
        TITLE, "abcd", Series("", [0.5, 0.02, 8.5e-5, 0]), "chance", percent=True, log=True
    ),
    "dots": Dots(
        TITLE,
        [f"holding number {row}" for row in range(40)],
        sampled("call", np.linspace(-2, 1, 40), 0.2),
        "points a hand",
        reference=0,
    ),
    "lines": Lines(
        TITLE,
        SIZES,
        [sampled("one", 0.024 + 0.05 / SIZES**0.5, 0.2 / SIZES**0.5), Series("two", [0.03] * 8)],
        "hands dealt",
        "chance",
        reference=0.024,
        percent=True,
        log_x=True,
    ),
    "columns": Columns(
        TITLE, range(30), sampled("hand", np.hanning(30) / 9 + 0.01, 0.004), "points", "share"
    ),
    "heatmap": Heatmap(TITLE, "A23456789TJQK", range(13), GRID, "held", "up", "points", centre=0),
    "small heatmap": Heatmap(
        TITLE,
        ["expert", "search:rollouts=2000:policy=greedy"],
        ["expert", "search:rollouts=2000:policy=greedy"],
        pd.DataFrame([[None, 0.4], [0.6, None]]),
        "strategy",
        "opponent",
        "matches won",
        percent=True,
    ),
}
each_chart = pytest.mark.parametrize("chart", CHARTS.values(), ids=CHARTS)


@each_chart
@pytest.mark.parametrize("width", [6.6, 3.8])
def test_no_text_is_cut_off_or_overlaps(chart, width):
    figure = chart.figure(width)
    FigureCanvasAgg(figure).draw()
    texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    boxes = [text.get_window_extent().padded(-1) for text in texts]
    for text, box in zip(texts, boxes, strict=True):
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text
        assert box.count_overlaps(boxes) == 1, text


@each_chart
def test_a_chart_survives_json_and_draws_the_same(chart):
    from simlib.charts.style import small_svg

    again = from_json(json.loads(json.dumps(chart.to_json(), allow_nan=False)))
    assert again == chart
    assert small_svg(again.figure()) == chart.svg()
    assert len(chart.svg()) < 50_000
    assert chart.alt.startswith(TITLE)


def test_text_stays_text():
    series = [Series(AWKWARD, [1]), Series("_\x00", [2])]
    root = ElementTree.fromstring(Bars(AWKWARD, [AWKWARD], series, AWKWARD).svg())
    assert [node.text for node in root.iterfind(".//{*}text")].count(AWKWARD) == 4


def test_the_users_settings_neither_change_nor_matter():
    from simlib.charts.style import small_svg

    chart = CHARTS["lines"]
    with matplotlib.rc_context({"font.size": 30, "axes.facecolor": "red", "text.usetex": True}):
        before = matplotlib.rcParams.copy()
        figure = chart.figure()
        assert figure._repr_png_()[0].startswith(b"\x89PNG")
        drawn = small_svg(figure)
        assert dict.items(matplotlib.rcParams) == dict.items(before)
    assert drawn == small_svg(chart.figure())


def test_matplotlib_is_imported_late_and_pyplot_never():
    script = (
        "import sys; from simlib.charts.kinds import *;"
        "chart = Bars('t', 'a', Series('', [1]), 'v'); chart.alt;"
        "assert 'matplotlib' not in sys.modules; chart.svg();"
        "assert 'matplotlib.pyplot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_intervals_are_drawn_where_they_are():
    axes = Dots("t", "a", Series("", [1], [0.5], [3]), "v").figure().axes[0]
    assert list(axes.lines[1].get_xdata()[:2]) == [0.5, 3]
    assert axes.get_xlim()[0] < 0.5 and axes.get_xlim()[1] > 3


@pytest.mark.parametrize("values", [[0, 0], [None, float("inf")], [5, 5], [-1, -2]])
@pytest.mark.parametrize("log", [False, True])
def test_awkward_values_still_draw(values, log):
    assert "<svg" in Bars("t", "ab", Series("", values), "v", log=log).svg()
    assert "<svg" in Lines("t", [1, 2], Series("", values), "x", "v", log=log).svg()
    assert "<svg" in Heatmap("t", "a", "ab", [values], "r", "c", "v", centre=0).svg()


def test_alt_text_gives_the_values():
    assert "dealt (a run: 80%;" in CHARTS["bars"].alt
    assert "holding number 0: −2.00; holding number 39: 1.00" in CHARTS["dots"].alt


def test_lengths_must_agree():
    with pytest.raises(ValueError, match="series of 2 values"):
        Bars("t", "ab", Series("", [1]), "v")
    with pytest.raises(ValueError, match="both low and high"):
        Series("", [1], [0])

"""Draw each kind of chart."""

import base64
import io
import math
import re
import warnings
from functools import lru_cache

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.image import imread
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike

from simlib.charts import style
from simlib.charts.cards import colour_cards
from simlib.charts.data import AlongAxis, ChartData, InGrid, InPlane, InRows, Series
from simlib.charts.fonts import fallback_for
from simlib.charts.scales import choose_scale
from simlib.charts.style import (
    INK,
    LINE,
    MARGIN,
    MUTED,
    Canvas,
    colour,
    text_height,
    text_width,
    wrap,
)
from simlib.text.numbers import decimals, format_fixed

_SIGNS = "●■◆▲▼✚"  # style.MARKERS, as text
_SHADES = 21  # cells of one shade share a path, which keeps a big heat map small


def draw(chart: ChartData, width: float) -> Figure:
    with style.chart_style():
        canvas = Canvas(chart.title, width)
        if isinstance(chart, InRows):
            _draw_rows(canvas, chart)
        elif isinstance(chart, AlongAxis):
            _draw_along_axis(canvas, chart)
        elif isinstance(chart, InPlane):
            _draw_scatter(canvas, chart)
        elif isinstance(chart, InGrid):
            _draw_heatmap(canvas, chart)
        return canvas.finish()


def figure(chart: ChartData, width: float) -> Figure:
    """Draw a chart, and warn of letters that no font here has.

    Unlike an SVG, a figure is shown in the fonts of the machine that drew it.
    """
    drawn = draw(chart, width)
    fallback = fallback_for("".join(text.get_text() for text in drawn.findobj(Text)))
    if fallback.missing:
        warnings.warn(fallback.warning, stacklevel=3)
    return drawn


@lru_cache(maxsize=256)
def svg(chart: ChartData, width: float) -> str:
    return colour_cards(style.small_svg(draw(chart, width)))


def image(png: str, width: float, height: float) -> Figure:
    """A figure that shows a PNG file, given in base 64."""
    drawn = style.Picture(figsize=(width, height))
    axes = drawn.add_axes((0, 0, 1, 1))
    axes.imshow(imread(io.BytesIO(base64.b64decode(png))))
    axes.set_axis_off()
    return drawn


def _arrays(series: Series) -> np.ndarray:
    """Values, lows and highs, with NaN for what is missing."""
    ends = [series.values] * 2 if series.low is None else [series.low, series.high]
    return np.array([series.values, *ends], dtype=float)


def _values_to_cover(chart: InRows | AlongAxis) -> list[float | None]:
    return [chart.reference, *(number for one in chart.series for number in _arrays(one).flat)]


def _caption(chart: InRows | AlongAxis, marks: str) -> str:
    notes = ["log scale"] if chart.log else []
    if any(one.low != one.high for one in chart.series):
        notes.append(f"{marks} show 95% intervals")
    return chart.value_label + (f" ({'; '.join(notes)})" if notes else "")


def _marker(number: int) -> str:
    return style.MARKERS[number % len(style.MARKERS)]


def _whiskers(
    places: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The coordinates of one broken line that draws every interval: across it, and along it."""
    wide = low < high
    gaps = np.full(wide.sum(), np.nan)
    across = np.column_stack([places[wide], places[wide], gaps])
    return across.ravel(), np.column_stack([low[wide], high[wide], gaps]).ravel()


def _draw_boxes(
    axes: Axes,
    left: ArrayLike,
    right: ArrayLike,
    bottom: ArrayLike,
    top: ArrayLike,
    fill: ColorType,
) -> None:
    """Draw rectangles of one colour, as one path."""
    sides = np.column_stack(np.broadcast_arrays(left, right, bottom, top))
    corners = [[(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for x0, x1, y0, y1 in sides]
    points = np.array(corners, dtype=float).reshape(-1, 4, 2)[np.isfinite(sides).all(axis=1)]
    if len(points):
        path = Path.make_compound_path_from_polys(points)
        axes.add_artist(PathPatch(path, facecolor=fill, linewidth=0))


def _draw_rows(canvas: Canvas, chart: InRows) -> None:
    bars = chart.solid
    count = len(chart.series)
    rows = len(chart.labels)
    labels = [wrap(label, canvas.width * 0.36) for label in chart.labels]
    texts = [[one.text(row, chart.percent) for row in range(rows)] for one in chart.series]
    left = MARGIN + 8 + max(map(text_width, labels), default=0)
    right = MARGIN + 10 + max((text_width(text) for one in texts for text in one), default=0)
    room = canvas.width - left - right
    along = choose_scale(
        _values_to_cover(chart), room, percent=chart.percent, log=chart.log, from_zero=bars
    )
    step = 11.5 if count > 1 or rows > 12 else 15
    padding = (7 if count > 1 else 3) + (4 if rows <= 12 else 0)
    heights = np.array([max(count * step, text_height(label)) + padding for label in labels])
    middles = np.cumsum(heights) - heights / 2
    height = max(heights.sum(), LINE)

    canvas.key([one.name for one in chart.series], "■" if bars else _SIGNS)
    axes = canvas.axes(left, right, height)
    along.apply(axes, "x")
    axes.set_yticks(middles, labels)
    axes.set_ylim(height, 0)
    axes.grid(axis="x")
    if not bars:
        tops = (middles - heights / 2)[::2]
        _draw_boxes(axes, along.low, along.high, tops, tops + heights[::2], "#59636e10")
    for number, one in enumerate(chart.series):
        values, low, high = np.maximum(_arrays(one), along.low)
        y = middles + (number - (count - 1) / 2) * step
        ink = colour(number)
        across, ends = _whiskers(y, low, high)
        if bars:
            base = along.low if chart.log else 0
            _draw_boxes(axes, base, values, y - step * 0.44, y + step * 0.44, ink)
        else:
            axes.plot(values, y, _marker(number), color=ink, markersize=4.5)
        axes.plot(ends, across, "|-", color=INK if bars else ink, linewidth=1.1, markersize=5)
        for place, text in zip(y, texts[number], strict=True):
            axes.text(
                1 + (right - MARGIN) / room,
                place,
                text,
                transform=axes.get_yaxis_transform(),
                horizontalalignment="right",
                verticalalignment="center_baseline",
                color=ink if count > 1 else INK,
            )
    if chart.reference is not None:
        axes.axvline(chart.reference, color=INK, linewidth=0.8, linestyle="--")
    canvas.top += LINE + 8
    canvas.write(_caption(chart, "whiskers"), left if canvas.width > 360 else MARGIN)


def _draw_along_axis(canvas: Canvas, chart: AlongAxis) -> None:
    columns = chart.solid
    count = len(chart.series)
    order = np.argsort(chart.x, kind="stable")
    x = np.array(chart.x, dtype=float)[order]
    gap = min(np.diff(np.unique(x)), default=1)
    height = min(190, canvas.width * 0.6)
    up = choose_scale(
        _values_to_cover(chart),
        height,
        percent=chart.percent,
        log=chart.log,
        from_zero=columns,
        upright=True,
    )
    left, right = MARGIN + 8 + up.label_width, MARGIN + 12
    span = [*(x - gap * 0.3), *(x + gap * 0.3)] if columns else x
    along = choose_scale(
        span, canvas.width - left - right, log=chart.log_x, whole=not (x % 1).any()
    )

    canvas.key([one.name for one in chart.series], "■" if columns else _SIGNS)
    canvas.write(_caption(chart, "whiskers" if columns else "bands"))
    canvas.top += 8
    axes = canvas.axes(left, right, height)
    along.apply(axes, "x")
    up.apply(axes, "y")
    axes.grid(axis="y")
    axes.spines["bottom"].set_visible(True)
    axes.tick_params(axis="x", length=3, pad=3, color=MUTED)
    for number, one in enumerate(chart.series):
        values, low, high = _arrays(one)[:, order]
        low = np.maximum(low, up.low)
        ink = colour(number)
        values[values < up.low] = np.nan  # a log scale has no place for zero
        if columns:
            half = gap * 0.42 / count
            middles = x + (2 * number - count + 1) * half
            _draw_boxes(
                axes, middles - half, middles + half, up.low if chart.log else 0, values, ink
            )
            axes.plot(*_whiskers(middles, low, high), color=INK, linewidth=0.9)
        else:
            if one.low != one.high:
                axes.fill_between(x, low, high, color=ink, alpha=0.2, linewidth=0)
            dash = style.DASHES[number % len(style.DASHES)]
            marks = math.ceil(len(x) / 20) or 1
            axes.plot(x, values, _marker(number), ls=dash, c=ink, lw=1.5, ms=3.5, markevery=marks)
    if chart.reference is not None:
        axes.axhline(chart.reference, color=INK, linewidth=0.8, linestyle="--")
    canvas.top += LINE + 9
    canvas.write(f"{chart.x_label} (log scale)" if chart.log_x else chart.x_label, left)


def _draw_scatter(canvas: Canvas, chart: InPlane) -> None:
    crowd = np.array(chart.crowd, float).reshape(-1, 2).T
    height = min(190, canvas.width * 0.6)
    xs, ys = ([_arrays(one) for one in several] for several in (chart.x, chart.series))
    up = choose_scale(
        np.hstack([crowd[1], *map(np.ravel, ys)]), height, percent=chart.percent, upright=True
    )
    left, right = MARGIN + 8 + up.label_width, MARGIN + 12
    along = choose_scale(
        np.hstack([crowd[0], *map(np.ravel, xs)]),
        canvas.width - left - right,
        percent=chart.percent,
    )

    canvas.key([one.name for one in chart.series], _SIGNS)
    faint = f"; grey dots are {chart.crowd_label}" if crowd.size else ""
    canvas.write(f"{chart.value_label} (whiskers show 95% intervals{faint})")
    canvas.top += 8
    axes = canvas.axes(left, right, height)
    along.apply(axes, "x")
    up.apply(axes, "y")
    axes.grid()
    axes.plot(*crowd, "o", color="#b4bbc3", markersize=2.5, markeredgewidth=0)
    for number, (x, y) in reversed(list(enumerate(zip(xs, ys, strict=True)))):  # the first on top
        ink = colour(number)
        axes.plot(*_whiskers(x[0], y[1], y[2]), color=ink, linewidth=1.1)
        axes.plot(*_whiskers(y[0], x[1], x[2])[::-1], color=ink, linewidth=1.1)
        axes.plot(x[0], y[0], _marker(number), c=ink, ms=6.5, mec="white", mew=0.6)
    canvas.top += LINE + 9
    canvas.write(chart.x_label, left)


def _draw_heatmap(canvas: Canvas, chart: InGrid) -> None:
    values = np.array(chart.values, dtype=float).reshape(len(chart.rows), len(chart.columns))
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if known.size else (0, 1)
    middle = (low + high) / 2 if chart.centre is None else chart.centre
    reach = max(high - middle, middle - low) or abs(middle) or 1
    low, high = middle - reach, middle + reach
    palette = colormaps["Blues" if chart.centre is None else "RdBu"]
    shades = palette(np.linspace(0.08, 0.92, _SHADES))
    shade = np.clip(np.floor(Normalize(low, high)(values).data * _SHADES), 0, _SHADES - 1)

    rows = [wrap(label, canvas.width * 0.28) for label in chart.rows]
    left = MARGIN + 8 + max(map(text_width, rows), default=0)
    across = min((canvas.width - left - MARGIN) / max(len(chart.columns), 1), 90)
    down = min(
        max(max(map(text_height, rows), default=0) + 2, min(across, 21)), 620 / max(len(rows), 1)
    )
    words = re.split(r"\s|(?<=[:=])", " ".join(chart.columns))
    longest = max(map(text_width, words))
    turned = longest > max(across - 3, 22)
    columns = [wrap(label, 130 if turned else max(across - 3, 22)) for label in chart.columns]
    skip = math.ceil((LINE if turned else max(map(text_width, columns), default=0) + 3) / across)
    row_skip = math.ceil(LINE / down)

    canvas.write(chart.row_label)
    canvas.top += 4
    axes = canvas.axes(left, canvas.width - left - across * len(columns), down * len(rows))
    axes.set_xticks(range(0, len(columns), skip), columns[::skip], rotation=90 if turned else 0)
    axes.set_yticks(range(0, len(rows), row_skip), rows[::row_skip])
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    half = 0.48 if across > 12 else 0.52
    for number, fill in enumerate(shades):
        y, x = np.nonzero(shade == number)
        _draw_boxes(axes, x - half, x + half, y - half, y + half, fill)
    times, sign = (100, "%") if chart.percent else (1, "")
    places = decimals(middle * times, -reach * times / 40, reach * times / 40)
    places = 0 if not (known * times % 1).any() else max(places, 0)
    cells = {
        (x, y): format_fixed(value * times, places) + sign
        for (y, x), value in np.ndenumerate(values)
        if np.isfinite(value)
    }
    if down >= LINE and all(text_width(text, 7.5) <= across - 3 for text in cells.values()):
        for (x, y), text in cells.items():
            dark = shades[int(shade[y, x])][:3] @ [0.3, 0.6, 0.1] < 0.52
            axes.text(x, y, text, ha="center", va="center", size=7.5, c="white" if dark else INK)
    canvas.top += 8 + max(map(text_width if turned else text_height, columns), default=0)
    canvas.write(chart.column_label, left)

    canvas.top += 8
    room = min(canvas.width - left - 20, 200)
    key = canvas.axes(left, canvas.width - left - room, 7)
    choose_scale([low, high], room, percent=chart.percent).apply(key, "x")
    key.set(yticks=[], ylim=(0, 1))
    edges = np.linspace(low, high, _SHADES + 1)
    for number, fill in enumerate(shades):
        _draw_boxes(key, edges[number], high, 0, 1, fill)
    canvas.top += LINE + 6
    canvas.write(chart.value_label, left)

"""The kinds of chart, as plain data. matplotlib is imported only when one is drawn.

    chart = Dots(
        "Calling costs the caller a point",  # a title states the finding
        ["two players", "three players"],
        Series("call", table.value, table.low, table.high),  # or a list of Series
        "points a hand",
        reference=0,
    )
    chart.figure()  # a matplotlib Figure, which displays in a notebook
    chart.svg()     # small, and the same every time
    chart.alt       # the chart in words

Lists, arrays and pandas columns all become tuples. A value that is missing or infinite becomes
None and is left out of the picture. With `percent`, values are fractions shown as percentages.
`to_json` and `from_json` store a chart. All text is drawn as it stands.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from simlib.charts.data import AlongAxis, ChartData, InGrid, InPlane, InRows
from simlib.charts.data import Series as Series

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH = 6.6  # inches


class Chart(ChartData):
    """A chart's data, which can be drawn as a matplotlib figure or as SVG."""

    def figure(self, width: float = WIDTH) -> "Figure":
        from simlib.charts.drawing import figure

        return figure(self, width)

    def svg(self, width: float = WIDTH) -> str:
        from simlib.charts.drawing import svg

        return svg(self, width)

    def _repr_svg_(self) -> str:
        return self.svg()


class Bars(InRows, Chart):
    """Horizontal bars, grouped when there are several series."""

    solid = True


class Dots(InRows, Chart):
    """Estimates with their intervals."""


class Lines(AlongAxis, Chart):
    """Lines, with intervals as bands."""


class Columns(AlongAxis, Chart):
    """A distribution over numbers."""

    solid = True


class Scatter(InPlane, Chart):
    """Points with intervals both ways, for a trade-off between two estimates."""


class Heatmap(InGrid, Chart):
    """A grid of colours."""


@dataclass(frozen=True)
class Image(Chart):
    """A figure that was drawn elsewhere, as a PNG file in base 64. Its sizes are in inches."""

    png: str
    across: float
    down: float
    axes: str = ""  # their labels

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9+/]+=*", self.png) or not min(self.across, self.down) > 0:
            raise ValueError(f"chart {self.title!r} is not an image")

    def _description(self) -> str:
        return f"A figure showing {self.axes}." if self.axes else "A figure."

    def figure(self, width: float = WIDTH) -> "Figure":
        from simlib.charts.drawing import image

        return image(self.png, width, width * self.down / self.across)

    def svg(self, width: float = WIDTH) -> str:
        """The image in an SVG, shrunk to fit but never enlarged."""
        across, down = 72 * width, 72 * self.down * min(1, width / self.across)
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{across:.2f}pt" height="{down:.2f}pt" viewBox="0 0 {across:.2f} {down:.2f}">'
            f'<image width="{across:.2f}" height="{down:.2f}" '
            f'xlink:href="data:image/png;base64,{self.png}"/></svg>'
        )


def from_json(stored: Mapping[str, Any]) -> Chart:
    """The chart that `to_json` described."""
    kinds = {kind.__name__: kind for kind in (Bars, Dots, Lines, Columns, Scatter, Heatmap, Image)}
    fields = dict(stored)
    if "series" in fields:
        fields["series"] = [Series(**one) for one in fields["series"]]
    if fields["kind"] == "Scatter":
        fields["x"] = [Series(**one) for one in fields["x"]]
    return kinds[fields.pop("kind")](**fields)

"""The one style, and a sheet laid out in points from the top. Nothing here touches pyplot."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from simlib.charts.fonts import FAMILY, families_for

INK, MUTED, RULE = "#1d2630", "#59636e", "#e1e4e8"
# Okabe and Ito's colours for colour-blind readers. Markers and dashes tell series apart as well.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
MARKERS = "osD^vP"
DASHES = ("-", "--", "-.", ":")

TEXT, TITLE, LEADING, MARGIN = 8.5, 10.5, 1.3, 4.0  # sizes are in points
LINE = TEXT * LEADING

_SETTINGS = {
    "font.family": FAMILY,
    "font.size": TEXT,
    "text.color": INK,
    "text.hinting": "no_hinting",  # so that text is as wide as it was measured to be
    "text.parse_math": False,
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.6,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "svg.fonttype": "none",
    "svg.hashsalt": "simlib",
}
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@contextmanager
def chart_style() -> Iterator[None]:
    """Our settings, in place of the user's for as long as a chart is being drawn."""
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # an SVG's reader has more fonts
        yield


@lru_cache(maxsize=4096)
def text_width(text: str, size: float = TEXT, bold: bool = False) -> float:
    """The width of the longest line of `text`."""
    font = FontProperties(family=families_for(text), size=size, weight="bold" if bold else "normal")
    lines = text.split("\n")
    return max(text_to_path.get_text_width_height_descent(one, font, False)[0] for one in lines)


def wrap(text: str, room: float, size: float = TEXT, bold: bool = False) -> str:
    """`text` in lines that fit. A word is split only if it is too long for a line of its own."""
    lines: list[str] = []
    for word in _UNPRINTABLE.sub(" ", text).split():
        if lines and text_width(f"{lines[-1]} {word}", size, bold) <= room:
            lines[-1] += f" {word}"
        elif text_width(word, size, bold) <= room:
            lines.append(word)
        else:
            lines.append("")
            for part in re.split(r"(?<=[:=/-])", word):
                for piece in [part] if text_width(part, size, bold) <= room else part:
                    if text_width(lines[-1] + piece, size, bold) > room:
                        lines.append("")
                    lines[-1] += piece
    return "\n".join(lines)


def text_height(text: str, size: float = TEXT) -> float:
    return (text.count("\n") + 1) * size * LEADING


class Picture(Figure):
    """A figure that keeps its style when drawn later, and shows in a notebook without pyplot."""

    def draw(self, renderer: RendererBase) -> None:
        with chart_style():
            super().draw(renderer)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        png = io.BytesIO()
        with chart_style():
            self.savefig(png, format="png", dpi=200)
        return png.getvalue(), {"width": round(self.get_figwidth() * 100)}


class Canvas:
    """A figure that grows downwards. Placing things by measure is far quicker than by solver."""

    def __init__(self, title: str, inches: float) -> None:
        self.figure = Picture(figsize=(inches, 1))
        self.width, self.top = inches * 72, MARGIN
        self._places: list[tuple[Any, float, float, float, float]] = []
        self.write(title, size=TITLE, bold=True, color=INK)
        self.top += 6

    def write(
        self, text: str, left: float = MARGIN, size: float = TEXT, bold: bool = False, **style: Any
    ) -> None:
        """Add a paragraph."""
        for line in wrap(text, self.width - 2 * MARGIN - left, size, bold).split("\n"):
            self._line(line, left, size=size, weight="bold" if bold else "normal", **style)
            self.top += size * LEADING

    def _line(self, text: str, left: float, size: float = TEXT, **style: Any) -> None:
        artist = self.figure.text(0, 0, text, size=size, **{"color": MUTED, **style})
        self._places.append((artist, left, self.top + size, 0, 0))

    def key(self, names: Sequence[str], signs: Sequence[str]) -> None:
        """Add a legend, if there are several series."""
        if len(names) < 2:
            return
        left = MARGIN
        for number, name in enumerate(names):
            lines = wrap(name, self.width - 2 * MARGIN - 20).split("\n")
            if left > MARGIN and left + 20 + text_width("\n".join(lines)) > self.width - MARGIN:
                left, self.top = MARGIN, self.top + LINE
            self._line(signs[number % len(signs)], left, color=colour(number))
            for row, line in enumerate(lines):
                if row:
                    self.top += LINE
                self._line(line, left + 12, color=INK)
            left += 26 + text_width("\n".join(lines))
        self.top += LINE + 4

    def axes(self, left: float, right: float, height: float) -> Axes:
        """Add a plot, with so much room on either side of it."""
        axes = self.figure.add_axes((0, 0, 1, 1))
        axes.spines[:].set_visible(False)
        axes.tick_params(which="both", length=0, pad=5, labelsize=TEXT, labelcolor=INK)
        self.top += height
        self._places.append((axes, left, self.top, self.width - left - right, height))
        return axes

    def finish(self) -> Figure:
        """Fix the figure's height, put everything in its place, and give the figure."""
        width, height = self.width, self.top + MARGIN
        self.figure.set_figheight(height / 72)
        for artist, left, bottom, across, down in self._places:
            box = (left / width, 1 - bottom / height, across / width, down / height)
            artist.set_position(box if isinstance(artist, Axes) else box[:2])
        for text in self.figure.findobj(Text):
            text.set_fontfamily(families_for(text.get_text()))
        return self.figure


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def small_svg(figure: Figure) -> str:
    """The figure as SVG with its text as text, less all that a reader does not need."""
    file = io.StringIO()
    with chart_style():
        figure.savefig(file, format="svg", metadata={"Date": None})
    text = file.getvalue()
    text = re.sub(r"<metadata>.*?</metadata>", "", text[text.index("<svg") :], flags=re.DOTALL)
    return re.sub(r">\s*\n\s*<", "><", re.sub(r"<[^>]*>", _minify_tag, text)).strip()


def _minify_tag(match: re.Match[str]) -> str:
    tag = re.sub(r'^<g id="[^"]*"', "<g", " ".join(match[0].split()))
    tag = re.sub(r' transform="rotate\(-?0 [^"]*"', "", tag)
    tag = tag.replace("'DejaVu Sans'", "'DejaVu Sans',Verdana,sans-serif").replace(": ", ":")
    return tag if "matrix(" in tag else re.sub(r"(\.\d\d)\d+", r"\1", tag).replace("; ", ";")

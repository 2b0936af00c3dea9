"""A user's matplotlib figure as a chart.

It is kept as pixels. They can hold no link or script, and a million points weigh no more than ten.
"""

import base64
import io
import struct
import sys

from matplotlib.figure import Figure

from simlib.charts.kinds import Image

_DPI, _MOST_PIXELS = 200, 2000


def figure_of(drawn: object) -> Figure | None:
    """The figure itself, or the one that axes or a grid of seaborn's belong to."""
    found = drawn if isinstance(drawn, Figure) else getattr(drawn, "figure", None)
    return found if isinstance(found, Figure) else None


def capture_figure(figure: Figure, untitled: str) -> Image:
    """Turn a figure into an `Image`, and close it, or pandas would draw its next plot over it."""
    dpi = min(_DPI, _MOST_PIXELS / max(figure.get_size_inches()))
    file = io.BytesIO()
    try:
        figure.savefig(file, format="png", dpi=dpi, bbox_inches="tight")
    finally:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(figure)
    across, down = struct.unpack_from(">II", png := file.getvalue(), 16)  # from PNG's header
    titles = [figure.get_suptitle(), *(axes.get_title() for axes in figure.axes), untitled]
    labels = (text for axes in figure.axes for text in (axes.get_ylabel(), axes.get_xlabel()))
    return Image(
        next(filter(None, titles), ""),
        base64.b64encode(png).decode(),
        across / dpi,
        down / dpi,
        " and ".join(dict.fromkeys(filter(None, labels))),
    )

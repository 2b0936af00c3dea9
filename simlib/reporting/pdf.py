"""A document as a PDF. Typst gets it as JSON, so no text can be taken for markup."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import typst

from simlib.charts.fonts import BUNDLED, fallback_for
from simlib.charts.style import chart_style, text_width
from simlib.parallel.progress import say
from simlib.reporting.document import Document
from simlib.reporting.markdown import Node
from simlib.reporting.seal import BLANK, seal
from simlib.reporting.spans import Span
from simlib.reporting.tree import bare, tree

_TEMPLATE = Path(__file__).with_name("templates") / "page.typ"
# In points, as in the template.
_ROOM, _TEXT, _SMALL, _PADDING, _WIDEST_WORD = 470, 8, 7, 11, 130


class _ColumnWidths(NamedTuple):
    """The widths of a column: the least that it can take, and what would let it wrap nothing."""

    least: float
    ample: float


def _width(parts: list[Span]) -> float:
    cards = sum(part["kind"] == "card" for part in parts)
    wider = any(part["bold"] or part["kind"] != "text" for part in parts)
    return text_width(" ".join(bare(parts).split()), _TEXT) * (1.2 if wider else 1) + 6 * cards


def _column_widths(column: Node) -> _ColumnWidths:
    heading = bare(column["heading"])
    words = [text_width(word, _TEXT, True) for word in heading.split()]
    lines = [0.0]
    for cell in column["cells"]:
        words += [text_width(word, _TEXT) * 1.1 for word in bare(cell["spans"]).split()]
        lines.append(_width(cell["spans"]) + column["interval_width"])
    least = max([column["interval_width"], *words])
    least = least if column["numeric"] else max(min(least, _WIDEST_WORD), min(max(lines), 70))
    return _ColumnWidths(min(least, _ROOM / 2 - _PADDING) + _PADDING, max(least, *lines) + _PADDING)


def _fit_columns(columns: list[Node], needs: list[_ColumnWidths]) -> Node:
    """Columns that fit the page. Intervals go under their values if there is no room beside."""
    pairs = list(zip(columns, needs, strict=True))
    stacked = sum(min(need.ample, _ROOM if c["numeric"] else 150) for c, need in pairs) > _ROOM
    widths = [need.ample if c["numeric"] and not stacked else need.least for c, need in pairs]
    wanted = [0 if c["numeric"] else need.ample - need.least for c, need in pairs]
    share = min(1, max(0, _ROOM - sum(widths)) / (sum(wanted) or 1))
    widths = [width + more * share for width, more in zip(widths, wanted, strict=True)]
    # A narrow table is not stretched so far that the eye loses its row.
    span = min(1, max(0.6, 1.3 * sum(widths) / _ROOM))
    return {"columns": columns, "widths": widths, "stacked": stacked, "span": span}


def _split_table(columns: list[Node]) -> list[Node]:
    """Split a table too wide for the page into several, which each repeat its first column."""
    for column in columns:
        widest = max((text_width(cell["interval"], _SMALL) for cell in column["cells"]), default=0)
        column["interval_width"] = widest and widest + 6
    needs = [_column_widths(column) for column in columns]
    groups = [[0]] if columns else []
    for place in range(1, len(columns)):
        if sum(needs[at].least for at in [*groups[-1], place]) > _ROOM:
            groups.append([0])
        groups[-1].append(place)
    return [
        _fit_columns([columns[at] for at in group], [needs[at] for at in group]) for group in groups
    ]


def _lay_out_node(node: Node) -> None:
    """Draw a node's charts as SVG, and fit its tables to the page, in place."""
    if node["kind"] == "chart":
        node["svg"] = node.pop("chart").svg()
        node["height"] = float(re.findall(r'height="([\d.]+)pt"', node["svg"])[0])
    elif node["kind"] == "table":
        node["parts"] = _split_table(node.pop("columns"))
    elif node["kind"] == "list":
        for entry in node["entries"]:
            for inner in entry:
                _lay_out_node(inner)


def render(document: Document) -> bytes:
    data = tree(document)
    with chart_style():
        for section in data["sections"]:
            for node in section["nodes"]:
                _lay_out_node(node)
    fallback = fallback_for(json.dumps(data, ensure_ascii=False))
    if fallback.missing:
        say(f"in the PDF, {fallback.warning}")
    data["further_fonts"] = [font.family for font in fallback.fonts]
    data["seal"] = BLANK
    # Unless a letter needs another font, the PDF is the same on every machine.
    content = typst.compile(
        _TEMPLATE,
        font_paths=[BUNDLED, *dict.fromkeys(Path(font.path).parent for font in fallback.fonts)],
        ignore_system_fonts=True,
        sys_inputs={"document": json.dumps(data)},
    )
    return seal(content)

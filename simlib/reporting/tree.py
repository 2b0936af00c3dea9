"""A document as plain data, with all its text parsed and rounded, for the two templates."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from simlib import __version__
from simlib.charts.kinds import Chart, Image
from simlib.reporting import document as model
from simlib.reporting import markdown
from simlib.reporting.markdown import Node
from simlib.reporting.spans import Span, clean, spans
from simlib.results.display import as_csv
from simlib.studies.study import DataTable, Tip, drawable
from simlib.text.markup import strip_markup
from simlib.text.numbers import format_gain

_NARROW = 8  # columns of a table that can stand beside another


def tree(document: model.Document) -> dict[str, Any]:
    return {
        "title": _text(document.title),
        "kicker": _text(document.kicker),
        "standfirst": spans(document.standfirst),
        "byline": spans(document.byline),
        "links": [_link(link) for link in document.links],
        "has_contents": document.has_contents,
        "version": __version__,
        "sections": [
            {
                "name": slug(section.name),
                "title": spans(section.title),
                "bare_title": _text(section.title),
                "kicker": _text(section.kicker),
                "own_page": section.own_page,
                "new_page": section.own_page or section.new_page,
                "nodes": [node for block in section.blocks for node in _nodes(block)],
            }
            for section in document.sections
        ],
    }


def slug(text: str) -> str:
    """`text` made fit for an anchor or a file's name."""
    return re.sub(r"\W+", "-", text.lower()).strip("-")[:80] or "untitled"


def bare(parts: Iterable[Span]) -> str:
    return "".join(part["text"] + part.get("letters", "") + part.get("sign", "") for part in parts)


def _text(prose: str) -> str:
    return clean(strip_markup(prose))


def _link(link: model.Link) -> Node:
    inside = link.target.startswith("#")
    return {"spans": spans(link.text), "target": f"#{slug(link.target)}" if inside else link.target}


def _tip(tip: Tip) -> Node:
    worth, margin = format_gain(tip.worth.value, tip.worth.half_width, tip.percent)
    return {
        "advice": spans(tip.advice),
        "example": spans(tip.example),
        "worth": worth,
        "margin": margin,
    }


def _is_wide(columns: list[Node]) -> bool:
    return len(columns) > _NARROW or not all(one["numeric"] for one in columns[1:])


def _crib(crib: model.Crib) -> Node:
    groups: dict[str, list[Node]] = {}
    for tip in crib.tips:
        unit = tip.unit.removeprefix("in ")
        groups.setdefault(f"Gain in {unit}, against {tip.against}", []).append(_tip(tip))
    return {
        "kind": "crib",
        "reminders": [{"term": spans(term), "spans": spans(text)} for term, text in crib.reminders],
        "groups": [{"unit": spans(unit), "tips": tips} for unit, tips in groups.items()],
        "tables": [
            table | {"is_wide": _is_wide(table["columns"])} for table in map(_table, crib.tables)
        ],
        "lines": len(crib.reminders) + 2.5 * len(crib.tips) + 4 * len(crib.tables),
    }


def _table(whole: DataTable) -> Node:
    table = whole.truncate()
    return {
        "kind": "table",
        "title": spans(table.title),
        "note": spans(table.note),
        "csv": clean(as_csv(whole.bare)),
        "columns": [
            {
                "heading": spans(name),
                "numeric": numeric,
                "cells": [{"spans": spans(text), "interval": ends} for text, ends in cells],
            }
            for name, numeric, cells in table.columns()
        ],
    }


def _with_csv(node: Node) -> Node:
    if node["kind"] == "table":
        rows = zip(
            *([bare(c["spans"]) for c in one["cells"]] for one in node["columns"]), strict=True
        )
        headings = [bare(one["heading"]) for one in node["columns"]]
        node["csv"] = as_csv(pd.DataFrame(list(rows), columns=headings))
    return node


def _nodes(block: model.Block) -> list[Node]:
    match block:
        case str():
            return [{"kind": "paragraph", "spans": spans(block)}]
        case model.Answer(text) | model.Heading(text) | model.Note(text):
            return [{"kind": type(block).__name__.lower(), "spans": spans(text)}]
        case model.Command(text):
            return [{"kind": "command", "text": clean(text)}]
        case model.Markdown(text):
            return [_with_csv(node) for node in markdown.nodes(text)]
        case model.Links(links):
            return [{"kind": "links", "links": [_link(link) for link in links]}]
        case model.Digest(groups):
            listed = [
                {
                    "title": title,
                    "entries": [{**_link(link), "answer": spans(text)} for link, text in entries],
                }
                for title, entries in groups.items()
                if entries
            ]
            return [{"kind": "digest", "groups": listed}]
        case model.Crib():
            return [_crib(block)]
        case Chart():
            chart = drawable(block)
            redrawn = not isinstance(chart, Image)  # for a phone
            return [{"kind": "chart", "chart": chart, "alt": clean(chart.alt), "redrawn": redrawn}]
        case DataTable():
            return [_table(block)]
    raise TypeError(f"a document cannot hold {block!r}")

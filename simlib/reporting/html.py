"""A document as one HTML file, which runs no script and fetches nothing."""

import json
import re
from functools import cache
from urllib.parse import quote

import jinja2

from simlib.charts.kinds import WIDTH, Chart
from simlib.reporting.document import Document, Summary
from simlib.reporting.seal import BLANK, seal
from simlib.reporting.tree import bare, slug, tree

_PHONE = 3.8  # inches; a phone gets each chart laid out afresh, so that its text is not shrunk
_SUMMARY = re.compile(r'<script type="application/json" id="simlib-summary">(.*?)</script>', re.S)


def _data_url(text: str, kind: str, safe: str = "=:;/,()") -> str:
    return f"data:{kind};charset=utf-8,{quote(text, safe=safe)}"


def _chart_url(chart: Chart, phone: bool = False) -> str:
    return _data_url(chart.svg(_PHONE if phone else WIDTH), "image/svg+xml")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("simlib.reporting"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(data=_data_url, image=_chart_url, slug=slug, bare=bare)
    return environment.get_template("page.html")


def render(document: Document) -> bytes:
    return seal(_template().render(tree(document), summary=document.summary, seal=BLANK).encode())


def summary_in(page: str) -> Summary | None:
    """The `summary` of the document that `page` was rendered from, or None."""
    found = _SUMMARY.search(page)
    return json.loads(found[1]) if found else None

"""A game's page of rules, as nodes for the renderers."""

import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from simlib.reporting.spans import Span, code_spans, span

Node = dict[str, Any]


def section_of(page: str, heading: str) -> str:
    """What lies under a second-level heading."""
    found = re.search(rf"^## {re.escape(heading)}\s*$(.*?)(?=^## |\Z)", page, re.M | re.S)
    if not found:
        raise ValueError(f"the page has no section {heading!r}")
    return found[1].strip()


def nodes(text: str) -> list[Node]:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return _blocks(SyntaxTreeNode(parser.parse(text)))


def _blocks(parent: SyntaxTreeNode) -> list[Node]:
    found: list[Node] = []
    for node in parent.children:
        if node.type in ("paragraph", "heading"):
            found.append({"kind": node.type, "spans": _spans(node)})
        elif node.type in ("bullet_list", "ordered_list"):
            items = [_blocks(item) for item in node.children]
            found.append({"kind": "list", "ordered": node.type == "ordered_list", "entries": items})
        elif node.type in ("fence", "code_block"):
            found.append({"kind": "command", "text": node.content.rstrip()})
        elif node.type == "table":
            head, *rows = [row.children for part in node.children for row in part.children]
            columns = [
                {
                    "heading": _spans(heading),
                    "numeric": False,
                    "cells": [{"spans": _spans(row[place]), "interval": ""} for row in rows],
                }
                for place, heading in enumerate(head)
            ]
            found.append({"kind": "table", "title": [], "note": [], "columns": columns})
        else:
            found += _blocks(node)
    return found


def _spans(node: SyntaxTreeNode, bold: bool = False, italic: bool = False) -> list[Span]:
    """A node's text as spans. A link keeps only its text, since a report stands alone."""
    if node.type == "code_inline":
        return code_spans(node.content)
    if node.type in ("text", "softbreak", "hardbreak"):
        return [span(node.content if node.type == "text" else " ", bold=bold, italic=italic)]
    bold, italic = bold or node.type == "strong", italic or node.type == "em"
    return [part for child in node.children for part in _spans(child, bold, italic)]

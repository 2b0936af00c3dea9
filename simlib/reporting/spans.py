"""Prose as spans of text, code and cards."""

import re
from typing import Any

from simlib.results.card_faces import face
from simlib.text.markup import runs

Span = dict[str, Any]

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def clean(text: str) -> str:
    """`text` without what a page cannot hold, or what would reorder the text round it."""
    return _UNPRINTABLE.sub("\ufffd", text)


def _card(name: str) -> Span | None:
    found = face(name)
    return span(found.text, "card") | found._asdict() if found else None


def span(text: str, kind: str = "text", bold: bool = False, italic: bool = False) -> Span:
    return {"kind": kind, "text": clean(text), "bold": bold, "italic": italic}


def code_spans(text: str) -> list[Span]:
    """What was in backticks: cards, if every word is a card as we print it, and otherwise code."""
    cards = [card for word in text.split() if (card := _card(word))]
    if not cards or len(cards) < len(text.split()):
        return [span(text, "code")]
    return [part for card in cards for part in (span(" "), card)][1:]


def spans(prose: str) -> list[Span]:
    return [
        part
        for run in runs(prose)
        for part in (code_spans(run.text) if run.ticked else [span(run.text, bold=run.bold)])
    ]

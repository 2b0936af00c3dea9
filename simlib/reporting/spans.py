"""Prose as spans of text, code and cards."""

import re
from typing import Any

from simlib.core.packs import COLOURS, SHAPES, STANDARD, SUIT_SIGNS, TAROT, TRIPLE_TOPPER
from simlib.studies.wording import runs

Span = dict[str, Any]

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
_SHAPE_SIGNS = dict(zip(SHAPES, "●♥▲■✿", strict=True))
_TAROT_SUITS = {
    "cu": ("cups", "◒", "red"),
    "co": ("coins", "◉", "yellow"),
    "sw": ("swords", "†", "blue"),
    "ba": ("batons", "❙", "green"),
}


def clean(text: str) -> str:
    """`text` without what a page cannot hold, or what would reorder the text round it."""
    return _UNPRINTABLE.sub("\ufffd", text)


def _card(name: str) -> Span | None:
    """A card's face. `letters` keep it readable without colour, or where a sign is unfamiliar."""
    letters = ""
    if name in STANDARD.names:
        rank, suit = name[:-1], name[-1]
        sign = next(signs[1] for signs in SUIT_SIGNS if signs[0] == suit)
        colour, words = "red" if suit in "dh" else "black", f"{rank} of {_SUITS[suit]}"
    elif name in TRIPLE_TOPPER.names:
        rank, letters, shape = tuple(name)
        sign, colour = _SHAPE_SIGNS[shape], COLOURS[letters]
        words = f"{colour} {SHAPES[shape]} {rank}"
    elif name not in TAROT.names:
        return None
    elif name.startswith("T"):
        rank, sign, colour, words = name, "★", "black", f"trump {name[1:]}"
    else:
        rank, letters = name[:-2], name[-2:]
        suit, sign, colour = _TAROT_SUITS[letters]
        words = f"{rank} of {suit}"
    face = {"text": rank, "letters": letters, "sign": sign, "colour": colour, "words": words}
    return span(rank, "card") | face


def span(text: str, kind: str = "text", bold: bool = False, italic: bool = False) -> Span:
    return {"kind": kind, "text": clean(text), "bold": bold, "italic": italic}


def ticked(text: str) -> list[Span]:
    """What was in backticks: cards, if every word is a card as we print it, and otherwise code."""
    cards = [card for word in text.split() if (card := _card(word))]
    if not cards or len(cards) < len(text.split()):
        return [span(text, "code")]
    return [part for card in cards for part in (span(" "), card)][1:]


def spans(prose: str) -> list[Span]:
    return [
        part
        for run in runs(prose)
        for part in (ticked(run.text) if run.ticked else [span(run.text, bold=run.bold)])
    ]

"""Cards as they look."""

import re
from html import escape
from typing import NamedTuple

from simlib.charts.cards import INKS
from simlib.core.packs import COLOURS, SHAPES, STANDARD, SUIT_SIGNS, TAROT, TRIPLE_TOPPER
from simlib.text.markup import runs

_SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
_SHAPE_SIGNS = dict(zip(SHAPES, "●♥▲■✿", strict=True))
_TAROT_SUITS = {
    "cu": ("cups", "◒", "red"),
    "co": ("coins", "◉", "yellow"),
    "sw": ("swords", "†", "blue"),
    "ba": ("batons", "❙", "green"),
}
_FRAME = "background:#fff;border:1px solid #b4bac1;border-radius:3px;padding:0 2px"


class Face(NamedTuple):
    text: str
    letters: str  # keep it readable without colour, or where a sign is unfamiliar
    sign: str
    colour: str
    words: str


def face(name: str) -> Face | None:
    letters = ""
    if name in STANDARD.names:
        rank, suit = name[:-1], name[-1]
        sign = next(signs[1] for signs in SUIT_SIGNS if signs[0] == suit)
        colour = "red" if suit in "dh" else "black"
        words = f"{rank} of {_SUITS[suit]}"
    elif name in TRIPLE_TOPPER.names:
        rank, letters, shape = tuple(name)
        sign, colour = _SHAPE_SIGNS[shape], COLOURS[letters]
        words = f"{colour} {SHAPES[shape]} {rank}"
    elif name not in TAROT.names:
        return None
    elif name.startswith("T"):
        rank = name
        sign = "★"
        colour = "black"
        words = f"trump {name[1:]}"
    else:
        rank, letters = name[:-2], name[-2:]
        suit, sign, colour = _TAROT_SUITS[letters]
        words = f"{rank} of {suit}"
    return Face(rank, letters, sign, colour, words)


def _card_html(word: re.Match[str]) -> str:
    if not (card := face(word[0])):
        return word[0]
    style = f"color:{INKS[card.colour]};{_FRAME}"
    inside = f"{card.text}<small>{card.letters}</small>{card.sign}&#xfe0e;"
    return f'<span title="{card.words}" style="{style}">{inside}</span>'


def with_faces(text: str) -> str:
    """`text` as HTML for a notebook, with each card in it drawn."""
    return re.sub(r"[\w?]+", _card_html, escape(text))


def _with_suit_signs(text: str) -> str:
    faces = [one for word in text.split() if (one := face(word))]
    is_cards = len(faces) == len(text.split())
    return " ".join(one.text + one.letters + one.sign for one in faces) if is_cards else text


def with_signs(prose: str) -> str:
    """Prose as bare text for a chart, with cards as K♠ and 3b♥."""
    return "".join(_with_suit_signs(text) if ticked else text for text, ticked, _ in runs(prose))

"""The colours of cards, and cards in colour in a chart."""

import re

INKS = {
    "black": "#1b1f24",
    "red": "#c0261b",
    "blue": "#0065a3",
    "green": "#00775a",
    "yellow": "#946a00",
}
# The letter of a Triple Topper card gives its colour; otherwise the sign does.
_COLOURS = {"red": "r♥♦◒", "blue": "b†", "green": "g❙", "yellow": "y◉", "black": "k"}
_CARD = re.compile(r"(?<![\w?])(?:[1-4?]([rygbk])[●♥▲■✿]|(?:10|[2-9AJCQK])[a-z]{0,2}([♥♦◒◉†❙]))")


def _colour_card(card: re.Match[str]) -> str:
    colour = next(name for name, marks in _COLOURS.items() if (card[1] or card[2]) in marks)
    return f'<tspan fill="{INKS[colour]}">{card[0]}</tspan>'


def colour_cards(svg: str) -> str:
    """The SVG, with the cards in its text coloured."""
    return re.sub(r"[^<>]+(?=</text>)", lambda text: _CARD.sub(_colour_card, text[0]), svg)

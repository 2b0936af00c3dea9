"""The keywords of the games' `score`, declared apart so that `--help` need not load a game."""

from enum import Enum
from typing import NamedTuple


class Takes(Enum):
    NOTHING = ""
    VALUE = "N"
    SUIT = "SUIT"
    CARDS = "CARDS"  # a repeated flag adds cards
    HANDS = "HAND"  # a repeated flag adds a hand, and the game is given a list of hands


class Keyword(NamedTuple):
    name: str
    takes: Takes
    doc: str


SCORE_KEYWORDS = {
    "vodka": [Keyword("against", Takes.HANDS, "the declarer's hand.")],
    "scribblage": [
        Keyword("up", Takes.CARDS, "the up cards, or the starter at cribbage."),
        Keyword("crib", Takes.NOTHING, "the cards are the scribble, or the crib."),
        Keyword("play", Takes.NOTHING, "score the last card of this count."),
    ],
    "fizzbin": [Keyword("against", Takes.HANDS, "another player's hand; repeatable.")],
    "avinas": [
        Keyword("trump", Takes.SUIT, "the trump suit of a trick."),
        Keyword("points", Takes.VALUE, "the declarers' card points."),
        Keyword("sevens", Takes.VALUE, "sevens shown in the deal."),
        Keyword("knocks", Takes.VALUE, "1 for a knock, 2 with a knock back."),
        Keyword("tricks", Takes.VALUE, "tricks that the declarers took."),
        Keyword("defender_points", Takes.VALUE, "the defenders' points, after a stop."),
    ],
    "vodkapolis": [Keyword("penalty", Takes.NOTHING, "the cards were left in hand.")],
    "winnow": [Keyword("against", Takes.HANDS, "the opponent's winnow.")],
}

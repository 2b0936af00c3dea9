"""The keywords of a game's `score`, declared apart from it so that `--help` need not load it."""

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

"""The keywords of a game's `score`, which are also its flags and its keys in a recipe."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from simlib.inputs.errors import InputError
from simlib.text.words import either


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


def read_keywords(declared: Mapping[str, tuple[str, str]]) -> dict[str, Keyword]:
    """A game's `score_keywords`, checked."""
    kinds = {takes.name.lower(): takes for takes in Takes}
    keywords = {}
    for name, declaration in declared.items():
        match declaration:
            case (str(kind), str(doc)) if kind in kinds:
                keywords[name] = Keyword(name, kinds[kind], doc)
            case _:
                raise InputError(
                    f"score keyword {name!r} must be a pair, of what it takes ({either(kinds)}) "
                    f"and what it means, not {declaration!r}"
                )
    return keywords

"""What is recorded about each hand and match. Every column is an int32, so rows are a matrix."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from simlib.core.records import Field, Record, label


@dataclass(frozen=True)
class Fact(Field):
    """The declaration of a column of results: an amount, a flag, or a category with `levels`."""

    is_flag: bool = False
    levels: tuple[str, ...] = ()


def amount(doc: str) -> Any:
    """Declare a fact that is a number, summarised by its mean."""
    return Fact(doc, np.int32)


def flag(doc: str) -> Any:
    """Declare a fact that is true or false, summarised by its rate."""
    return Fact(doc, np.int32, is_flag=True)


def category(levels: type[IntEnum], doc: str) -> Any:
    """Declare a fact that is a member of an enum numbered from 0, summarised by each one's rate."""
    return Fact(doc, np.int32, levels=tuple(label(level).replace("_", "-") for level in levels))


class Outcome(IntEnum):
    """How a hand or a match ended for one player."""

    LOSS = 0
    WIN = 1
    TIE = 2
    CAPPED = 3
    PASSED = 4


class BaseFacts(Record):
    """One player's row for one hand. The engine fills these two, and the game its own."""

    score: int = amount("Points made in the hand")
    outcome: int = category(Outcome, "How the hand ended for this player")


class BaseMatchFacts(Record):
    """One player's row for one match. The game fills `score` and its own."""

    score: int = amount("The match's score")
    outcome: int = category(Outcome, "How the match ended for this player")
    hands: int = amount("Hands dealt in the match")

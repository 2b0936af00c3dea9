"""Winnow's options, state and recorded facts. A move is the number of the card played."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from simlib.authoring import (
    Array,
    BaseFacts,
    BaseHidden,
    BaseMatchFacts,
    BasePrivate,
    BasePublic,
    BaseRules,
    BaseStanding,
    BaseState,
    Layout,
    amount,
    array,
    choice,
    field,
    holds,
    number,
)

SEATS = 2
PLAYS = 7  # for each player
POCKET = 3


class Draw(IntEnum):
    OPEN = 0
    REUSABLE = 1
    DEALT = 2


class Runs(IntEnum):
    ANY = 0
    CONSECUTIVE = 1


class Phase(IntEnum):
    CHOICE = 0
    OPENING = 1  # chance has picked the card, and playing it is the only move


class Trick(IntEnum):
    TORO = 0
    PROPORE = 1
    ARIA = 2


class Rules(BaseRules):
    draw: int = choice(
        Draw,
        "Each card of the open pack can be named once; any number of times; or each player is "
        "dealt seven hidden cards and plays those",
    )
    runs: int = choice(
        Runs, "Whether Il Toro and Il Propore also need three consecutive hefts, in any order"
    )
    opening: int = number(0, 0, 6, "The first so many plays of a hand are made at random")
    match_hands: int = number(6, 1, 1000, "Hands in a match")


class Standing(BaseStanding):
    total: int = field("Pegs won in the match before this hand", holds=holds.count(7))


class Public(BasePublic):
    rules: Rules
    standing: Sequence[Standing]
    winnows: Array = array(
        (SEATS, PLAYS),
        "Each seat's cards as played, then -1",
        np.int8,
        holds=holds.pile(depth=POCKET),
        by="seat",
    )
    unspent: Array = array(
        2,
        "The cards not yet played, as a two-word mask; all of them with draw=reusable",
        holds=holds.cards(2),
    )
    due: int = field(
        "The card that chance has picked for this play; -1 after the opening", holds=holds.card()
    )
    tricks: Array = array(
        (SEATS, len(Trick)),
        "Each seat's points so far, by `Trick`",
        holds=holds.count(15),
        by="seat",
    )


class Private(BasePrivate):
    hand: Array = array(
        2, "With draw=dealt, your unplayed cards, as a two-word mask", holds=holds.cards(2)
    )


State = BaseState[Public, Private, BaseHidden]


class Facts(BaseFacts):
    toro_points: int = amount("Points from Il Toro, a pocket of heft 27")
    propore_points: int = amount("Points from Il Propore, a pocket of one suit")
    aria_points: int = amount("Points from L'Aria, the heavier pocket")


LAYOUT = Layout(
    "winnow", SEATS, Rules, Standing, Public, Private, BaseHidden, Facts, BaseMatchFacts
)

"""Vodka's options, moves, state and recorded facts."""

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
    flag,
    holds,
    number,
    switch,
    turn_limit,
)

SEATS = 4
LOTS = 4  # how many shuffles back the table remembers what the talon held


class Counting(IntEnum):
    OFFENDING = 0
    EXCESS = 1
    ALL = 2


class Layoff(IntEnum):
    CUMULATIVE = 0
    SEPARATE = 1
    NONE = 2


class PileView(IntEnum):
    SPREAD = 0
    TOP = 1


class WholePile(IntEnum):
    ALWAYS = 0
    AFTER_FIRST_ROUND = 1
    NEVER = 2


class Phase(IntEnum):
    TAKE = 0
    DISCARD = 1


class Move(IntEnum):
    """The ways to take. A discard is the card's own number."""

    TALON_ONE = 52
    TALON_TWO = 53
    PILE_ONE = 54
    PILE_TWO = 55
    WHOLE_PILE = 56


class Rules(BaseRules):
    counting: int = choice(
        Counting,
        "What an opponent pays for: every card in a run, set or flush; the cheapest cards "
        "whose removal leaves a Vodka; or every card",
    )
    layoff: int = choice(
        Layoff,
        "Lay-offs pile up in the declarer's hand; each is judged against the declared hand "
        "alone; or there are none",
    )
    pile: int = number(8, 1, 12, "Cards turned at the start, and kept at a reshuffle")
    pile_view: int = choice(PileView, "All the starting pile is known, or only its top card")
    whole_pile: int = choice(WholePile, "When the whole pile may be taken")
    hand_size: int = number(10, 5, 12, "Cards dealt to each player")
    run_length: int = number(3, 3, 5, "The shortest run")
    flush_size: int = number(4, 4, 6, "The smallest flush")
    bonus: int = number(20, 0, 1000, "What the declarer gets on top of the opponents' counts")
    target: int = number(101, 1, 10_000, "The total that wins the match")
    aces_high: int = switch(False, "An ace may also end a run, above the king")
    max_turns: int = turn_limit(200)


class Standing(BaseStanding):
    total: int = field("Points in the match before this hand", holds=holds.count(127))


class Public(BasePublic):
    rules: Rules
    standing: Sequence[Standing]
    pile: Array = array(
        52,
        "The pile from the bottom up; -1 for a face-down card",
        np.int8,
        holds=holds.pile("pile_size"),
    )
    pile_size: int = field("Cards in the pile", holds=holds.count(47))
    talon_size: int = field("Cards in the talon", holds=holds.count(47))
    owed: int = field("Discards still to be made in this turn", holds=holds.count(15))
    hand_size: Array = array(SEATS, "Cards held, by seat", holds=holds.count(31), by="seat")
    known: Array = array(
        SEATS,
        "The cards that each seat was seen to take and still holds",
        holds=holds.cards(),
        by="seat",
    )
    shuffles: int = field("Reshuffles so far", holds=holds.count(3))
    lots: Array = array(
        LOTS, "Cards not seen since a shuffle, by shuffle, the latest first", holds=holds.cards()
    )
    blind: Array = array(
        (SEATS, LOTS),
        "How many unseen cards of each lot each seat holds",
        holds=holds.count(15),
        by="seat",
    )
    piles_taken: Array = array(
        SEATS, "How often each seat has taken the whole pile", holds=holds.count(3), by="seat"
    )
    declarer: int = field("The seat that declared; -1 until then", holds=holds.seat())
    laid_off: Array = array(
        SEATS, "At the end, the cards that each seat laid off", holds=holds.cards(), by="seat"
    )
    counts: Array = array(
        SEATS, "At the end, each opponent's count", holds=holds.count(127), by="seat"
    )


class Private(BasePrivate):
    hand: int = field("Your cards", holds=holds.cards())


class Hidden(BaseHidden):
    talon: int = field("The talon's cards")
    pile: Array = array(12, "The face-down cards of the starting pile", np.int8)


State = BaseState[Public, Private, Hidden]


class Facts(BaseFacts):
    turns: int = amount("Turns that the player took")
    declared: int = flag("The player made a Vodka")
    first_turn_vodka: int = flag("The player declared on his first turn")
    piles_taken: int = amount("Times that the player took the whole pile")
    laid_off: int = amount("Cards that the player laid off")
    paid: int = amount("The player's count after lay-offs, which the declarer scores")
    final_size: int = amount("Cards held at the end, before lay-offs")
    reshuffles: int = amount("Times that the pile was shuffled into a new talon")


LAYOUT = Layout("vodka", SEATS, Rules, Standing, Public, Private, Hidden, Facts, BaseMatchFacts)

"""Fizzbin's options, moves, state and recorded facts."""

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
    category,
    choice,
    field,
    flag,
    holds,
    number,
    switch,
    turn_limit,
)

SEATS = 7
NOBODY = -1


class Dealing(IntEnum):
    PLAYABLE = 0
    KIRK = 1


class Class(IntEnum):
    """Best first."""

    ROYAL = 0
    FULL = 1
    THREE_QUARTERS = 2
    HALF = 3
    NOTHING = 4
    SHRALK = 5


class Phase(IntEnum):
    DRAW = 0
    GIVE_BACK = 1  # choose a pile for the unlucky card just drawn
    DISCARD = 2  # choose a card of the hand
    PLACE = 3  # choose a pile for that card


class Move(IntEnum):
    """`PILE + k` is pile k, to take from or to put on. A discard is the card's own number."""

    STACK = 52
    PILE = 53


class Rules(BaseRules):
    night: int = switch(
        False, "Queens and fours are lucky, kings and twos unlucky, and three-quarters is black"
    )
    tuesday: int = switch(False, "No card of a hand is dealt face up")
    deal: int = choice(
        Dealing,
        "Seven cards, the second face up, to the dealer and the player on his left; or seven to "
        "the player on his right alone, and everybody's second card face up",
    )
    match_hands: int = number(3, 1, 1000, "Hands in a match")
    kronk_bonus: int = number(0, 0, 20, "Points that each player pays whoever drew the Kronk")
    max_turns: int = turn_limit(500)


class Standing(BaseStanding):
    total: int = field("Points in the match before this hand", holds=holds.count(15))


class Public(BasePublic):
    rules: Rules
    standing: Sequence[Standing]
    piles: Array = array(
        (SEATS, 52),
        "Each pile from the bottom up, then -1",
        np.int8,
        holds=holds.pile("pile_size", 2),
    )
    pile_size: Array = array(
        SEATS, "Cards in each pile; there is one pile a player", holds=holds.count(15)
    )
    stack_size: int = field("Cards in the stack", holds=holds.count(47))
    loose: int = field(
        "The card that is waiting to be put on a pile; -1 if there is none", holds=holds.card()
    )
    taken: int = field(
        "The cards taken from piles in this turn, which may not be discarded",
        holds=holds.cards(),
        is_place=False,
    )
    hand_size: Array = array(SEATS, "Cards held, by seat", holds=holds.count(15), by="seat")
    known: Array = array(
        SEATS,
        "The cards that each seat was seen to get and still holds",
        holds=holds.cards(),
        is_place=False,
        by="seat",
    )
    blind_lucky: Array = array(
        SEATS, "How many of each seat's unseen cards must be lucky", holds=holds.count(7), by="seat"
    )
    blind_plain: Array = array(
        SEATS, "How many of them must be neither lucky nor unlucky", holds=holds.count(7), by="seat"
    )
    lucky_draws: Array = array(
        SEATS, "Lucky cards drawn so far, by seat", holds=holds.count(15), by="seat"
    )
    unlucky_draws: Array = array(
        SEATS, "Unlucky cards drawn so far, by seat", holds=holds.count(15), by="seat"
    )
    kronk: int = field(
        "The seat that drew the stack's last card; -1 until then", holds=holds.seat()
    )
    ender: int = field("The seat that drew from the empty stack; -1 until then", holds=holds.seat())


class Private(BasePrivate):
    hand: int = field("Your cards", holds=holds.cards())
    dealt_class: int = field(
        "The `Class` of your hand as it was dealt", holds=holds.category(Class)
    )


class Hidden(BaseHidden):
    stack: int = field("The stack's cards", holds=holds.cards())


State = BaseState[Public, Private, Hidden]


class Facts(BaseFacts):
    dealt_class: int = category(Class, "The class of the hand as dealt")
    final_class: int = category(Class, "The class of the hand at the showdown")
    turns: int = amount("Turns that the player took, one that ended the hand included")
    final_size: int = amount("Cards held at the showdown")
    lucky_draws: int = amount("Lucky cards that the player drew, from the stack or a pile")
    unlucky_draws: int = amount("Unlucky cards that the player drew, from the stack or a pile")
    drew_kronk: int = flag("The player drew the stack's last card")
    ended_hand: int = flag("The player ended the hand by drawing from the empty stack")


LAYOUT = Layout("fizzbin", SEATS, Rules, Standing, Public, Private, Hidden, Facts, BaseMatchFacts)

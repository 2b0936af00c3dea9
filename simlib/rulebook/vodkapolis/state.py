"""Vodkapolis's options, moves, state and recorded facts."""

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
)

SEATS = 6
CARDS = 125
NEW_MELD, FULL_MELD = 3, 5
MOST_MELDS = CARDS // NEW_MELD
DIGITS = 5  # binary digits for the 20 cards that can be on one line; see `melds`


class Variant(IntEnum):
    WILD = 0
    SQUARES = 1
    HARD = 2


class WildsScore(IntEnum):
    PRINTED = 0
    REPRESENTED = 1


class Length(IntEnum):
    QUICK = 0
    LONG = 1


class Phase(IntEnum):
    DRAW = 0  # STOCK, or the card of the chain to take
    USE = 1  # MELD or ADD, for the card just taken from the chain
    ACT = 2  # MELD, ADD, or the card to discard
    MELD = 3  # the next card of a new meld
    ADD = 4  # the card to add to a meld
    PLACE = 5  # the meld to add it to, by its place in `melds`


class Move(IntEnum):
    """The moves that are neither a card nor a meld's place."""

    STOCK = 125
    MELD = 126
    ADD = 127


class Rules(BaseRules):
    variant: int = choice(
        Variant,
        "125 cards with ?, black and blob wild; the 64 cards without those; or 125 cards with "
        "nothing wild, where those are the features that count",
    )
    wilds_score: int = choice(
        WildsScore,
        "A card earns for what is printed on it; or a wild also earns for the 4, blue or square "
        "that its meld matches on",
    )
    length: int = choice(
        Length, "Everybody banks a profit on the hand; or only the player who goes out does"
    )
    hand_size: int = number(9, 3, 11, "Cards dealt to each player")
    target: int = number(500, 1, 10_000, "The total that ends the match")


class Standing(BaseStanding):
    total: int = field("Points in the match before this hand", holds=holds.count(607, -160))


class Public(BasePublic):
    rules: Rules
    standing: Sequence[Standing]
    chain: Array = array(
        CARDS, "The chain, the latest discard last", np.int8, holds=holds.pile("chain_size")
    )
    chain_size: int = field("Cards in the chain", holds=holds.count(63))
    stock_size: int = field("Cards in the stock", holds=holds.count(127))
    melds: Array = array(
        (MOST_MELDS, 2), "Each meld's cards, as a two-word mask, oldest first", holds=holds.cards(2)
    )
    meld_count: int = field("Melds on the table", holds=holds.count(MOST_MELDS))
    owners: Array = array(MOST_MELDS, "The seat that laid each meld", np.int8, holds=holds.seat())
    fits: Array = array(
        (MOST_MELDS, 2),
        "The cards that each meld would take; follows from melds",
        holds=holds.nothing_new(),
    )
    wanted: Array = array(
        2,
        "The cards that some meld would take; follows from melds",
        holds=holds.cards(2),
        is_place=False,
    )
    laying: Array = array(
        2, "The cards down so far of a new meld that is being laid", holds=holds.cards(2)
    )
    card: int = field(
        "The card that must go down next, in the phases USE and PLACE; else -1",
        holds=holds.card(),
        is_place=False,
    )
    hand_size: Array = array(SEATS, "Cards held, by seat", holds=holds.count(31), by="seat")
    known: Array = array(
        (SEATS, 2),
        "The cards that each seat has been seen to hold, and still does",
        holds=holds.cards(2),
        is_place=False,
        by="seat",
    )
    rewards: Array = array(
        SEATS,
        "What each seat has earned for cards laid in this hand",
        holds=holds.count(511),
        by="seat",
    )
    penalties: Array = array(
        SEATS, "At the end, what each seat's cards cost", holds=holds.count(511), by="seat"
    )
    triples: Array = array(
        SEATS,
        "How many new melds of each seat's were triples",
        np.int16,
        holds=holds.count(15),
        by="seat",
    )
    added: Array = array(
        SEATS, "Cards that each seat has added to melds", np.int16, holds=holds.count(15), by="seat"
    )
    added_to_others: Array = array(
        SEATS,
        "Of those, how many went on another's meld",
        np.int16,
        holds=holds.count(15),
        by="seat",
    )
    triples_broken: Array = array(
        SEATS, "Of those, how many broke a triple", np.int16, holds=holds.count(15), by="seat"
    )
    chain_takes: Array = array(
        SEATS,
        "How often each seat has taken from the chain",
        np.int16,
        holds=holds.count(15),
        by="seat",
    )
    chain_cards: Array = array(
        SEATS,
        "How many cards each seat has taken from it",
        np.int16,
        holds=holds.count(15),
        by="seat",
    )
    deepest_take: Array = array(
        SEATS,
        "The most that each seat has taken at once",
        np.int16,
        holds=holds.count(15),
        by="seat",
    )


class Private(BasePrivate):
    hand: Array = array(2, "Your cards, as a two-word mask", holds=holds.cards(2))
    lines: Array = array(
        (DIGITS, 2),
        "Your cards on each line, for finding melds; follows from hand",
        holds=holds.nothing_new(),
    )
    wilds_dealt: int = field(
        "How many of the cards that you were dealt had a wild on them", holds=holds.count(11)
    )


class Hidden(BaseHidden):
    stock: Array = array(2, "The stock's cards", holds=holds.cards(2))


State = BaseState[Public, Private, Hidden]


class Facts(BaseFacts):
    turns: int = amount("Turns that the player took")
    went_out: int = flag("The player discarded his last card")
    stock_ran_out: int = flag("The hand ended with an empty stock and nobody out")
    reward: int = amount("What the player earned for cards laid")
    penalty: int = amount("What the cards left in his hand cost")
    melds: int = amount("New melds that the player laid")
    triples: int = amount("New melds of his that were triples")
    added: int = amount("Cards that the player added to melds")
    added_to_others: int = amount("Cards that he added to other players' melds")
    triples_broken: int = amount("Triples that a card of his turned into plain melds")
    wilds_dealt: int = amount("Cards dealt to the player with at least one wild on them")
    chain_takes: int = amount("Times that the player took from the chain")
    chain_cards: int = amount("Cards that he took from the chain in all")
    deepest_take: int = amount("The most cards that he took from the chain at once")
    final_size: int = amount("Cards held at the end")


LAYOUT = Layout(
    "vodkapolis", SEATS, Rules, Standing, Public, Private, Hidden, Facts, BaseMatchFacts
)

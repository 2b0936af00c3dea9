"""Scribblage's options, moves, state and recorded facts."""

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
    constant,
    field,
    flag,
    holds,
    number,
    switch,
)

SEATS = 4
LIMIT = 31  # no count may pass this


class Courts(IntEnum):
    RANK = 0
    TEN = 1


class Call(IntEnum):
    ANY = 0
    LATEST = 1
    NONE = 2


class Demand(IntEnum):
    ALWAYS = 0
    ONCE = 1
    NEVER = 2


class ScribbleUp(IntEnum):
    ALL = 0
    FIRST = 1


class Phase(IntEnum):
    DISCARD = 0
    CALL = 1
    DEMAND = 2
    LEAD = 3
    FOLLOW = 4


class Move(IntEnum):
    """Every other move is a card's own number."""

    PASS = 52  # no call, or no demand


PASS = Move.PASS.value


class Source(IntEnum):
    """Where points come from."""

    CUT = 0
    PLAY = 1
    SHOW = 2
    SCRIBBLE = 3


class Rules(BaseRules):
    dealt: int = constant(4, "Cards dealt to each player")
    kept: int = constant(3, "Cards in a hand after the discards, and in the scribble")
    fifteens: int = constant(0, "1 where sums of 15 score, 0 where multiples of 7 do")
    step: int = constant(2, "How far apart the ranks of a run are")
    jack_cut: int = constant(1, "What the dealer scores when the first up card is a jack")
    courts: int = choice(Courts, "In sums, J Q K are 11 12 13, or all 10. Runs always go by rank")
    lone_seven: int = switch(True, "Whether a 7 scores on its own in the show")
    highest_sum: int = number(
        0, 0, 100, "In the show, sums above this score nothing; 0 is no limit"
    )
    call: int = choice(
        Call, "Which up cards may be called on: all of them, the last turned, or none"
    )
    max_calls: int = number(9, 1, 9, "Calling stops once the table has made this many")
    demand: int = choice(Demand, "The dealer may demand on every turn, once a hand, or not at all")
    partners: int = switch(False, "Opposite seats share a score; four players only")
    skunk_points: int = number(1, 0, 1000, "Extra game points for a skunk; twice for a double")
    corner_points: int = number(0, 0, 1000, "Game points for being first to each of 30, 60 and 90")
    target: int = number(121, 1, 1000, "The total that wins the match; 61 is once round the board")
    scribble_up: int = choice(
        ScribbleUp, "Which up cards count in the scribble: all of them, or only the first turned"
    )


class Standing(BaseStanding):
    total: int = field("Points in the match before this hand", holds=holds.count(127))
    corners: int = field(
        "The corners reached first, up to now: bits 0, 1, 2 for 30, 60, 90",
        holds=holds.digits(1, 3),
    )


class Public(BasePublic):
    rules: Rules
    standing: Sequence[Standing]
    count: int = field("The count in the play, from 0 to 31", holds=holds.count(LIMIT))
    trail: int = field(
        "This count's ranks (A = 1 to K = 13), four bits each, the latest lowest",
        holds=holds.digits(4, 8),
    )
    latest_up: int = field(
        "The newest up card, or -1 before the first; `face_up[0]` has them all", holds=holds.card()
    )
    first_up: int = field("The first up card, or -1 before it", holds=holds.card())
    hand_size: Array = array(SEATS, "Cards still held, by seat", holds=holds.count(6), by="seat")
    played: Array = array(
        SEATS, "The cards that each seat has played", holds=holds.cards(), by="seat"
    )
    revealed: Array = array(
        SEATS,
        "The cards that each seat showed in calls, played since or not",
        holds=holds.cards(),
        by="seat",
    )
    lacks: Array = array(
        SEATS,
        "The cards that each seat cannot hold, since he said go",
        holds=holds.cards(),
        by="seat",
    )
    caller: int = field(
        "While the dealer decides on a demand, the seat that is to play", holds=holds.seat()
    )
    demanded: int = field(
        "The card that must be played now, as a mask; 0 if there is none", holds=holds.cards()
    )
    demands: Array = array(
        SEATS,
        "How many cards have been demanded of each seat",
        np.int16,
        holds=holds.count(3),
        by="seat",
    )
    points: Array = array(
        (SEATS, len(Source)),
        "Each seat's own points from the cut, play, show, scribble",
        np.int32,
        holds=holds.count(31),
        by="seat",
    )
    shows: int = field(
        "At the end, how many hands were shown, the scribble included", holds=holds.count(SEATS + 1)
    )
    next_line: int = field(
        "The next corner that nobody has reached, or else the target", holds=holds.nothing_new()
    )


class Private(BasePrivate):
    hand: int = field("The cards that you still hold", holds=holds.cards())
    discards: int = field("What you gave to the scribble", holds=holds.cards())


class Hidden(BaseHidden):
    pack: int = field("The cards not dealt or turned")
    scribble: int = field("The scribble, once all have discarded")
    thrown: int = field("With four players, the discard that was thrown away, as a mask")


State = BaseState[Public, Private, Hidden]


class PeggingFacts(BaseFacts):
    """The facts that Scribblage and cribbage share."""

    dealer: int = flag("The player dealt")
    play_points: int = amount("Points that the player pegged in the play")
    show_points: int = amount("Points from the player's own hand in the show")


class Facts(PeggingFacts):
    scribble_points: int = amount("Points from the scribble, which is the dealer's")
    his_scribs: int = amount("The dealer's point for turning a jack first")
    calls: int = amount("Calls that the player made")
    demands: int = amount("Cards that the player demanded as dealer")
    demanded: int = amount("Cards that the dealer demanded of the player")
    up_cards: int = amount("Up cards turned in the hand")


class MatchFacts(BaseMatchFacts):
    points: int = amount("Points on the board at the end")
    skunk: int = flag("The player won with every loser more than 30 short")
    double_skunk: int = flag("The player won with every loser more than 60 short")
    corners: int = amount("Corners that the player reached first")
    first_to_30: int = flag("The player reached 30 first")
    first_to_60: int = flag("The player reached 60 first")
    first_to_90: int = flag("The player reached 90 first")


LAYOUT = Layout("scribblage", SEATS, Rules, Standing, Public, Private, Hidden, Facts, MatchFacts)

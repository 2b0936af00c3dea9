"""Avinas's options, moves, state and recorded facts."""

from collections.abc import Sequence
from enum import IntEnum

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
    inlined,
    switch,
)

SEATS, SIDES, HAND_SIZE = 4, 2, 8
DEALER, DEALERS_PARTNER = 3, 1
NOBODY = NO_TRUMP = NOT_YET = -1
_TRUMPS = ("none", "clubs", "diamonds", "hearts", "spades")


class Shutout(IntEnum):
    TWELVE_LOSES = 0
    NONE_LOSES = 1


class Bid(IntEnum):
    SUIT = 0
    TRUMPS = 1


class Phase(IntEnum):
    FOLLOW = 0
    LEAD = 1
    FACE_DOWN = 2  # which card to lead, having chosen to hide it
    STOP = 3
    KNOCK = 4
    KNOCK_BACK = 5
    BID = 6
    NAME = 7


class Move(IntEnum):
    """The calls. Playing a card is the card's own number."""

    PASS = 52
    KNOCK = 53  # or knock back
    FACE_DOWN = 54
    STOP = 55
    PLAY_ON = 56
    ADMIT = 57  # that the bid was false
    NAME = 58  # plus the suit
    BID = 64  # plus the number, from 1 to 8


class Signal(IntEnum):
    NONE = 0
    LOW = 1
    ACE_OR_TEN = 2


class Kind(IntEnum):
    SEVENS = 0
    NO_SEVENS = 1


class Contract(IntEnum):
    NONE = 0
    POINTS = 1
    KNOCK = 2
    KNOCK_BACK = 3


class Decider(IntEnum):
    NOTHING = 0
    RAMS = 1
    PIPS = 2
    SHUTOUT = 3


class Rules(BaseRules):
    shutout: int = choice(
        Shutout,
        "Who loses at 12 pips to none: the side with 12, which reverses the original; or the "
        "side with none, as the original says",
    )
    false_bids: int = switch(True, "Whether a player may bid more than he holds")
    bid: int = choice(
        Bid,
        "What a bid counts: the cards printed with the suit; or all that would be trumps, "
        "every queen and jack included",
    )
    stopping: int = switch(True, "Whether the declarer may stop a no-sevens game after a trick")


class Standing(BaseStanding):
    rams: int = field("The side's rams before this hand, after cancelling", holds=holds.count(31))
    pips: int = field("The side's pips before this hand", holds=holds.count(15))


class Public(BasePublic):
    rules: Rules
    standing: Sequence[Standing]
    shown: Array = array(
        SEATS,
        "The cards shown in the deal, by seat, played since or not",
        holds=holds.cards(),
        is_place=False,
        by="seat",
    )
    sevens: int = field("How many sevens were shown; 0 in a no-sevens game", holds=holds.count(4))
    bids: Array = array(
        SEATS,
        "Each seat's bid: 0 for a pass, -1 if it has not spoken",
        holds=holds.count(HAND_SIZE, NOT_YET),
        by="seat",
    )
    high_bid: int = field(
        "The highest bid so far; 0 if there is none", holds=holds.count(HAND_SIZE)
    )
    declarer: int = field(
        "The declarer, or the highest bidder so far; -1 if there is none", holds=holds.seat()
    )
    trump: int = field(
        "The trump suit, 0 to 3 for c d h s; -1 until it is named",
        holds=holds.category(_TRUMPS, NO_TRUMP),
    )
    trumps: int = field(
        "The fourteen trumps; no cards until the suit is named", holds=holds.cards(), is_place=False
    )
    knocks: int = field("0, 1 after a knock, 2 after a knock back", holds=holds.count(2))
    knockers: int = field("The seats that knocked or knocked back, as a mask", holds=holds.seats())
    played: Array = array(
        SEATS,
        "The cards that each seat was seen to play, this trick's too",
        holds=holds.cards(),
        by="seat",
    )
    lacks: Array = array(
        SEATS,
        "Whole suits, or the trumps, that each seat has shown it is out of",
        holds=holds.cards(),
        is_place=False,
        by="seat",
    )
    leader: int = field("The seat that leads, or led, this trick", holds=holds.seat())
    trick: int = field(
        "The cards that lie face up in this trick", holds=holds.cards(), is_place=False
    )
    follow: int = field(
        "The cards of which one must be played if held; none at a free lead",
        holds=holds.cards(),
        is_place=False,
    )
    winning: int = field("The seat whose card is the best of this trick so far", holds=holds.seat())
    beaters: int = field("The cards that would beat that card", holds=holds.cards(), is_place=False)
    hider: int = field(
        "The seat that led, or is leading, face down; -1 if none has", holds=holds.seat()
    )
    tricks_played: int = field("Tricks finished", holds=holds.count(HAND_SIZE))
    tricks: Array = array(SIDES, "Tricks won, by side", holds=holds.count(HAND_SIZE), by="side")
    points: Array = array(SIDES, "Card points won, by side", holds=holds.count(120), by="side")


class Private(BasePrivate):
    hand: int = field("Your cards", holds=holds.cards())
    glimpsed: int = field(
        "For the dealer: the cards of his partner's that he saw and did not show",
        holds=holds.cards(),
        is_place=False,
    )
    face_down: int = field(
        "The card that you led face down, as a mask, until it is turned", holds=holds.cards()
    )
    signal: int = field(
        "While your partner's lead is face down: 2 for an ace or ten, else 1",
        holds=holds.category(Signal),
    )


State = BaseState[Public, Private, BaseHidden]


class Facts(BaseFacts):
    kind: int = category(Kind, "The kind of game")
    sevens: int = amount("Sevens shown")
    contract: int = category(
        Contract, "What the declarers needed: 61 points, or every trick after a knock or knock back"
    )
    bid: int = amount("The player's bid; 0 if he made none")
    declarer: int = flag("The player declared")
    declaring: int = flag("The player or his partner declared")
    trumps_held: int = amount("Trumps dealt to the player; 0 if no suit was named")
    made: int = flag("The declarers, whichever side they were, made their contract")
    knocked: int = flag("The player knocked")
    knocked_back: int = flag("The player knocked back")
    knock_made: int = flag("The player knocked, and his side won every trick")
    false_bid: int = flag("The player declared on a false bid")
    stopped: int = flag("The player stopped the play early")
    led_face_down: int = flag("The player led a card face down")
    card_points: int = amount("Card points won by the player's side")
    tricks: int = amount("Tricks won by the player's side")
    rams: int = amount("Rams given to the player's side, before cancelling")
    pips: int = amount("Pips given to the player's side")


class MatchFacts(BaseMatchFacts):
    decided_by: int = category(Decider, "What decided the match; nothing if it was capped")
    rams: int = amount("The side's rams at the end")
    pips: int = amount("The side's pips at the end")


LAYOUT = Layout("avinas", SEATS, Rules, Standing, Public, Private, BaseHidden, Facts, MatchFacts)


@inlined
def side_of(seat: int) -> int:
    return seat & 1


@inlined
def partner_of(seat: int) -> int:
    return seat ^ 2


@inlined
def seat_after(seat: int) -> int:
    """The next seat clockwise: `left_of` for a table that always has four."""
    return (seat + 1) & 3

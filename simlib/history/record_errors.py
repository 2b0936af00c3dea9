"""Why a record cannot be played through. The file reader and the page each put it into words."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto

from simlib.core.moves import Move
from simlib.inputs.errors import InputError


class Stage(Enum):
    DEAL = auto()  # before the first entry
    END = auto()  # after the last


Moment = int | Stage  # a number is the index of one of the record's entries


@dataclass(frozen=True)
class Due:
    """What the hand was waiting for."""

    turn: int  # a seat, or OVER
    moves: Sequence[Move] | None  # the legal ones; None if they depend on cards that are unseen


@dataclass(frozen=True)
class Occasion:
    """A move that the record tells of."""

    seat: int
    move: Move
    entry: int
    trick: int | None = None  # its number, in a game of tricks


@dataclass(frozen=True)
class Elsewhere:
    """A card is known to be in another place: in a hand, where a move put it, or else in sight."""

    card: int
    holder: int | None = None
    moved: Occasion | None = None


@dataclass(frozen=True)
class NotHeld:
    """A seat cannot hold a card, as was plain from some move on."""

    card: int
    seat: int
    since: Occasion | None


Obstacle = Elsewhere | NotHeld


@dataclass(frozen=True)
class ImpossibleMove:
    due: Due
    obstacle: Obstacle | None = None
    mover: int | None = None  # as the record has it


@dataclass(frozen=True)
class WrongTurn:
    """The moves do not lead to the turn, or to the end of the hand, that the record gives."""

    stated: int  # a seat, or OVER
    due: Due


@dataclass(frozen=True)
class MissingCards:
    """More cards came by chance than the record gives."""

    count: int
    drawer: int | None = None  # who drew them; None if they were turned up


@dataclass(frozen=True)
class ImpossibleCards:
    """These cards cannot have come. With none, it is the deal as a whole that cannot be."""

    cards: Sequence[int]
    obstacle: Obstacle | None = None


@dataclass(frozen=True)
class ImpossibleShow:
    """No deal ends the hand with the cards that are said to have been shown."""

    seat: int | None = None  # whose they are, if the fault is in one seat's
    obstacle: Obstacle | None = None
    size: int | None = None  # how many the seat has, if more were given


@dataclass(frozen=True)
class WrongResult:
    stated: Sequence[int]
    true: Sequence[int | None]  # by seat; None where it depends on cards that were not seen


@dataclass(frozen=True)
class UntoldCard:
    """A card that was played face down has been turned up, and the record does not give it."""

    seat: int
    verb: str
    entry: int | None  # that tells of the move; None if it was left out
    entries_before: int


@dataclass(frozen=True)
class UnusedCards:
    """The record gives cards that its moves do not bring."""

    cards: Sequence[int]


@dataclass(frozen=True)
class MissingShownCards:
    """Every deal would show the seat more of the others' hands than the record gives."""


@dataclass(frozen=True)
class TooManyCards:
    limit: int
    count: int | None = None  # in the whole hand, if that is known


@dataclass(frozen=True)
class TooManyMoves:
    limit: int


@dataclass(frozen=True)
class UntrueRemark:
    word: str
    reason: str | None  # in the game's own words; None if no move came before the remark


@dataclass(frozen=True)
class UnclearMover:
    """Either of two seats could have made a move."""

    move: Move
    seat: int
    other_seat: int


@dataclass(frozen=True)
class UnclearEnding:
    """The moves could leave the table in more ways than one."""


Cause = (
    ImpossibleMove
    | WrongTurn
    | MissingCards
    | ImpossibleCards
    | ImpossibleShow
    | WrongResult
    | UntoldCard
    | UnusedCards
    | MissingShownCards
    | TooManyCards
    | TooManyMoves
    | UntrueRemark
    | UnclearMover
    | UnclearEnding
)


class RecordError(InputError):
    """It has no message for users: whoever made the record writes one from its two fields."""

    def __init__(self, cause: Cause, moment: Moment = Stage.END) -> None:
        super().__init__(cause)
        self.cause = cause
        self.moment = moment


@contextmanager
def at_moment(moment: Moment) -> Iterator[None]:
    """Give its moment to any RecordError from inside."""
    try:
        yield
    except RecordError as error:
        error.moment = moment
        raise

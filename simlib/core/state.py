"""The parts of the state that all games share, and how a game's own are laid out around them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from simlib.compiler.kernels import inlined
from simlib.core import holds
from simlib.core.chance import Chance
from simlib.core.facts import BaseFacts, BaseMatchFacts
from simlib.core.options import BaseRules
from simlib.core.records import Array, Record, array, field

OVER = -1  # `public.turn` once the hand has ended
MOST_SEATS = 8
MOST_PHASES = 16  # that the encoder tells apart
MOST_PARAMETERS = 16


class Ending(IntEnum):
    """How a hand ended: played out, stopped at `max_turns`, or passed out."""

    PLAYED = 0
    CAPPED = 1
    PASSED = 2


class BaseStanding(Record):
    """One seat's match score before this hand. It moves with the player as the deal passes."""


class BasePublic(Record):
    """What the whole table knows. The engine fills the first four; all else starts at zero."""

    rules: Any
    standing: Sequence[Any]
    players: int = field(
        "How many are playing; the dealer has the last seat", holds=holds.count(MOST_SEATS)
    )
    sides: int = field(
        "How many sides there are; a seat's side is `seat % sides`", holds=holds.count(MOST_SEATS)
    )
    in_match: int = field("1 in a match, 0 in a single hand", holds=holds.category(2))
    hand_number: int = field("Hands already played in this match", holds=holds.count(15))
    turn: int = field("The seat that is to move", holds=holds.seat())
    turns: int = field("Turns finished in this hand", holds=holds.count(63))
    phase: int = field("The kind of move that is due, a `Phase`", holds=holds.category(MOST_PHASES))
    ending: int = field(
        "0 while the hand is played normally, 1 once capped, 2 once passed",
        holds=holds.category(Ending),
    )
    score: Array = array(
        MOST_SEATS,
        "Points made in this hand, by seat; partners have the same",
        holds=holds.count(63),
        by="seat",
    )
    face_up: Array = array(
        2, "The cards that the deal or a cut turned up, as a two-word mask", holds=holds.cards(2)
    )


class BasePrivate(Record):
    """What one seat alone knows."""

    seat: int = field("Your seat", holds=holds.category(MOST_SEATS))


class BaseHidden(Record):
    """What nobody knows."""

    chance: Chance


class Mind(Record):
    """What a strategy owns. The plan starts each hand, and each roll-out, at zero."""

    stream: int = field("The strategy's own random stream")
    plan: Array = array(8, "Scratch words, so that a compound choice is worked out once")
    parameters: Array = array(MOST_PARAMETERS, "In the order declared", np.float64)
    address: int = field("The compiled strategy")
    game: int = field("For a strategy that all games share, the address of the `GameTable`")
    roll_out: int = field("For `search`, the address of the game's compiled `roll_out`")
    policy: int = field("For `search`, the address of the mind that plays its seat in roll-outs")
    opponents: int = field("The address of the mind that plays the other seats")
    infer: int = field("The address of a function that infers deals into the journal, or 0")
    remembers: int = field("Whether it needs the hand's journal")
    journal: int = field("The address of this hand's `Journal`, where one is kept")
    network: int = field("For a trained strategy, the address of its `Network`")
    estimate: int = field("In a search with a depth, the address of the kernel that gives a value")
    book: int = field("For a solution, the address of its `Book`")
    rollouts: int = field("How many roll-outs `search` may spend on a decision")
    depth: int = field("For `search`, as in `RolloutLineup`")
    work: int = field("Roll-outs made so far")


MIND = Mind.dtype()

Public = TypeVar("Public", bound=BasePublic)
Private = TypeVar("Private", bound=BasePrivate)
Hidden = TypeVar("Hidden", bound=BaseHidden)


class BaseState(Generic[Public, Private, Hidden]):
    """The type of a whole hand's state, for annotations: public, private by seat, and hidden."""

    public: Public
    private: Sequence[Private]
    hidden: Hidden


AnyState = BaseState[Any, Any, Any]


@dataclass(frozen=True)
class Layout:
    """The record classes of a game, and the dtypes that are made from them."""

    name: str
    seats: int
    rules: type[BaseRules]
    standing: type[BaseStanding]
    public: type[BasePublic]
    private: type[BasePrivate]
    hidden: type[BaseHidden]
    facts: type[BaseFacts]
    match_facts: type[BaseMatchFacts]

    @property
    def mark(self) -> str:
        """The name of a field that only this game's rules have, as kernels are chosen by type."""
        return f"is_{self.name}"

    @cached_property
    def rules_dtype(self) -> np.dtype[Any]:
        return self.rules.dtype(**{self.mark: np.int64})

    @cached_property
    def state_dtype(self) -> np.dtype[Any]:
        standing = (self.standing.dtype(), (self.seats,))
        return Record.dtype(
            public=self.public.dtype(rules=self.rules_dtype, standing=standing),
            private=(self.private.dtype(), (self.seats,)),
            hidden=self.hidden.dtype(chance=Chance.dtype()),
        )


@dataclass(frozen=True)
class RevisedLayout(Layout):
    """The layout of a game that can be edited and registered again, with new types each time."""

    revision: str  # the fingerprint of its kernels

    @property
    def mark(self) -> str:
        return f"is_{self.name}@{self.revision}"


@inlined
def left_of(public: BasePublic, seat: int) -> int:
    """The next seat clockwise."""
    return seat + 1 if seat + 1 < public.players else 0


@inlined
def right_of(public: BasePublic, seat: int) -> int:
    """The next seat counter-clockwise."""
    return seat - 1 if seat else public.players - 1


@inlined
def lead(public: BasePublic, seat: int) -> float:
    """A seat's score in this hand, less the mean of the other sides'."""
    everybody = 0
    for side in range(public.sides):
        everybody += public.score[side]
    return public.score[seat] - (everybody - public.score[seat]) / (public.sides - 1)

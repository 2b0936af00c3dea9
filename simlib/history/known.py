"""What one seat's record vouches for, in a hand whose other cards are made up to fit it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from simlib.core.moves import Move


class Unshown(NamedTuple):
    """Cards that the score depends on, and that the record does not have in full."""

    seat: int
    size: int
    known: Sequence[int]  # those of them that it does have
    pile: str  # the name of what they are, such as "crib"; or "" for the seat's hand


@dataclass(frozen=True)
class KnownEnding:
    """How much of a finished hand's ending is fact."""

    cards: frozenset[int]  # that may be named
    lines: int  # of those that tell the last move's effects, so many hold in every deal that fits
    is_complete: bool  # whether that is all of them
    has_result: bool  # whether the points are the real ones, by the cards or by the record's word
    public: Any  # the last public record, with nothing that made-up cards brought about
    unshown: Sequence[Unshown] = ()


@dataclass(frozen=True)
class Known:
    seat: int
    secret_moves: Mapping[int, Move]  # the others', by their number in the hand, as written
    turned_up: Collection[int] = ()  # the numbers of those whose card has since come into sight
    shown: Sequence[Sequence[int]] = ()  # as in `HandRecord`
    untold_fields: Sequence[str] = ()  # of the seat's private record, such as a signal
    ending: KnownEnding | None = None

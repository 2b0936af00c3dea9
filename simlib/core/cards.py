"""The standard pack as masks. Card = 4 * rank + suit, with ranks A to K and suits c d h s.

So cards sort by rank and then suit, and each rank is one nibble. A set of ranks is written as
the mask of its clubs.
"""

from enum import IntEnum

from simlib.compiler.kernels import inlined
from simlib.core import bits
from simlib.core.packs import STANDARD

NO_CARD = -1
FULL_PACK = 2**52 - 1
CLUBS = FULL_PACK // 15
RED = CLUBS << 1 | CLUBS << 2
BLACK = FULL_PACK ^ RED


class Rank(IntEnum):
    """The ranks of the standard pack, from the ace at 0."""

    ACE = 0
    TWO = 1
    THREE = 2
    FOUR = 3
    FIVE = 4
    SIX = 5
    SEVEN = 6
    EIGHT = 7
    NINE = 8
    TEN = 9
    JACK = 10
    QUEEN = 11
    KING = 12


@inlined
def rank_of(card: int) -> int:
    """A standard card's rank, from 0 for an ace to 12 for a king."""
    return card >> 2


@inlined
def suit_of(card: int) -> int:
    """A standard card's suit, from 0 to 3 for clubs, diamonds, hearts and spades."""
    return card & 3


@inlined
def of_rank(rank: int) -> int:
    """The four cards of a rank."""
    return 15 << 4 * rank


@inlined
def of_suit(suit: int) -> int:
    """The thirteen cards of a suit."""
    return CLUBS << suit


@inlined
def of_ranks(ranks: int) -> int:
    """Every card of a set of ranks."""
    return (ranks << 4) - ranks


@inlined
def rank_counts(hand: int) -> int:
    """In each rank's nibble, how many of that rank the hand holds."""
    halves = hand - (hand >> 1 & CLUBS * 5)
    return (halves & CLUBS * 3) + (halves >> 2 & CLUBS * 3)


@inlined
def ranks_held(hand: int) -> int:
    """A mask with the club of each rank that the hand holds in any suit."""
    halves = hand | hand >> 2
    return (halves | halves >> 1) & CLUBS


@inlined
def ranks_with(hand: int, count: int) -> int:
    """The ranks of which the hand holds at least `count`, from 1 to 4."""
    return (rank_counts(hand) + CLUBS * (4 - count)) >> 2 & CLUBS


def written(cards: int) -> str:
    """In Python: a mask as text, lowest card first."""
    return STANDARD.write(bits.members(cards))

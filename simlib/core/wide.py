"""Two-word masks, passed by value: legal moves, and cards of the 78- and 125-card packs."""

from collections.abc import Iterable
from typing import Any

from simlib.compiler.kernels import inlined
from simlib.compiler.masks import loops_in_kernels
from simlib.core import bits

Wide = tuple[int, int]  # bits 0 to 63, then 64 to 127
EMPTY: Wide = (0, 0)


@inlined
def single(bit: int) -> Wide:
    """The mask of one member."""
    word, high = 1 << (bit & 63), -(bit >> 6)
    return word & ~high, word & high


@inlined
def has(mask: Wide, bit: int) -> bool:
    """Whether the mask has this member."""
    return bits.has(mask[0] if bit < 64 else mask[1], bit & 63)


@inlined
def is_empty(mask: Wide) -> bool:
    """Whether the mask has no members."""
    return mask[0] | mask[1] == 0


@inlined
def union(a: Wide, b: Wide) -> Wide:
    """The members of either mask."""
    return a[0] | b[0], a[1] | b[1]


@inlined
def common(a: Wide, b: Wide) -> Wide:
    """The members of both masks."""
    return a[0] & b[0], a[1] & b[1]


@inlined
def minus(a: Wide, b: Wide) -> Wide:
    """The members of the first mask that are not in the second."""
    return a[0] & ~b[0], a[1] & ~b[1]


@inlined
def add(mask: Wide, bit: int) -> Wide:
    """The mask with one more member."""
    return union(mask, single(bit))


@inlined
def remove(mask: Wide, bit: int) -> Wide:
    """The mask without this member."""
    return minus(mask, single(bit))


@inlined
def size(mask: Wide) -> int:
    """How many members the mask has."""
    return bits.size(mask[0]) + bits.size(mask[1])


@inlined
def lowest(mask: Wide) -> int:
    """The number of the lowest set bit; 128 if there is none."""
    return bits.lowest(mask[0]) if mask[0] else 64 + bits.lowest(mask[1])


@inlined
def without_lowest(mask: Wide) -> Wide:
    """The mask less its lowest member."""
    return bits.without_lowest(mask[0]), mask[1] if mask[0] else bits.without_lowest(mask[1])


@inlined
def nth(mask: Wide, n: int) -> int:
    """The number of the nth lowest set bit, from 0."""
    below = bits.size(mask[0])
    high = -int(n >= below)  # masks, not a branch, which would be mispredicted half the time
    return (64 & high) + bits.nth(mask[0] & ~high | mask[1] & high, n - (below & high))


@inlined
def load(words: Any) -> Wide:
    """The mask kept in a two-word array field."""
    return words[0], words[1]


@inlined
def store(words: Any, mask: Wide) -> None:
    """Write a mask into an array of two words."""
    words[0], words[1] = mask


@loops_in_kernels
def members(mask: Any) -> list[int]:
    """The set bits of a mask or of a two-word field. A kernel can only loop over them."""
    return bits.members(int(mask[0]) % 2**64 | (int(mask[1]) % 2**64) << 64)


def mask_of(cards: Iterable[int]) -> Wide:
    """In Python: the mask with these bits set."""
    high, low = divmod(bits.mask_of(cards), 2**64)
    return low - (low >> 63 << 64), high - (high >> 63 << 64)

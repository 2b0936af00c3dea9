"""One-word bit masks. Words are int64, since uint64 turns into a float beside a literal.

Bit 63 is the sign, so use `shift_down` and `without_lowest` on words that may hold it.
"""

from collections.abc import Iterable

from simlib.compiler import instructions
from simlib.compiler.kernels import inlined
from simlib.compiler.masks import loops_in_kernels


@inlined
def size(mask: int) -> int:
    """How many bits are set."""
    return instructions.popcount(mask, 0)


@inlined
def lowest(mask: int) -> int:
    """The number of the lowest set bit; 64 if there is none."""
    return instructions.trailing_zeros(mask, 0)


@inlined
def highest(mask: int) -> int:
    """The number of the highest set bit; -1 if there is none."""
    return 63 - instructions.leading_zeros(mask, 0)


@inlined
def has(mask: int, bit: int) -> bool:
    """Whether the mask has this bit."""
    return (mask >> bit) & 1 != 0


@inlined
def shift_down(word: int, places: int) -> int:
    """`>>` that fills with zeros."""
    return instructions.shift_down(word, places)


@inlined
def wrapping_add(a: int, b: int) -> int:
    """`+` that may overflow, which numba's own leaves undefined."""
    return instructions.add(a, b)


@inlined
def wrapping_multiply(a: int, b: int) -> int:
    """`*` that may overflow. With numba's own, LLVM takes a product's sign from its factors."""
    return instructions.multiply(a, b)


@inlined
def without_lowest(mask: int) -> int:
    """The mask less its lowest bit."""
    return mask & instructions.add(mask, -1)


@inlined
def deposit(bits: int, mask: int) -> int:
    """Spread the low bits of `bits` over the set bits of `mask`, as x86's PDEP does."""
    return instructions.deposit(bits, mask)


@inlined
def nth(mask: int, n: int) -> int:
    """The number of the nth lowest set bit, from 0."""
    return instructions.trailing_zeros(instructions.deposit(1 << n, mask), 0)


@loops_in_kernels
def members(mask: int) -> list[int]:
    """The numbers of the set bits, lowest first. A kernel can only loop over them.

    In Python the mask may be of any width, and must not be negative.
    """
    mask = int(mask)
    return [bit for bit in range(mask.bit_length()) if mask >> bit & 1]


def mask_of(cards: Iterable[int]) -> int:
    """In Python: the mask, of any width, with these bits set."""
    mask = 0
    for card in cards:
        mask |= 1 << int(card)
    return mask

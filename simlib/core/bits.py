"""One-word bit masks. Words are int64, since uint64 turns into a float beside a literal.

Bit 63 is the sign, so use `shift_down` and `without_lowest` on words that may hold it.
"""

from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from simlib.core.jit import inlined

_WORD = ir.IntType(64)
_DEFINED_AT_ZERO = ir.Constant(ir.IntType(1), 0)


def _instruction(name: str, emit: Callable[..., Any]) -> Any:
    """A machine operation on two words; one that needs only one ignores the second."""

    def typed(typing_context: Any, a: Any, b: Any) -> Any:
        def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return emit(context, builder, *args)

        return types.int64(types.int64, types.int64), codegen

    typed.__name__ = name
    return intrinsic(typed)


def _emit_deposit(context: Any, builder: Any, bits: Any, mask: Any) -> Any:
    if "+bmi2" in context.codegen().magic_tuple()[2]:
        kind = ir.FunctionType(_WORD, [_WORD, _WORD])
        pdep = builder.module.declare_intrinsic("llvm.x86.bmi.pdep.64", fnty=kind)
        return builder.call(pdep, [bits, mask])
    signature = types.int64(types.int64, types.int64)
    return context.compile_internal(builder, _deposit_by_loop, signature, [bits, mask])


def _deposit_by_loop(bits: int, mask: int) -> int:
    placed = 0
    while bits and mask:
        rest = mask & _add(mask, -1)
        placed |= (mask ^ rest) & -(bits & 1)
        bits, mask = _shift_down(bits, 1), rest
    return placed


_popcount = _instruction("popcount", lambda _, b, x, y: b.ctpop(x))
_trailing = _instruction("trailing", lambda _, b, x, y: b.cttz(x, _DEFINED_AT_ZERO))
_leading = _instruction("leading", lambda _, b, x, y: b.ctlz(x, _DEFINED_AT_ZERO))
_shift_down = _instruction("shift_down", lambda _, b, x, y: b.lshr(x, y))
_add = _instruction("add", lambda _, b, x, y: b.add(x, y))
_deposit = _instruction("deposit", _emit_deposit)


@inlined
def size(mask: int) -> int:
    """How many bits are set."""
    return _popcount(mask, 0)


@inlined
def lowest(mask: int) -> int:
    """The number of the lowest set bit; 64 if there is none."""
    return _trailing(mask, 0)


@inlined
def highest(mask: int) -> int:
    """The number of the highest set bit; -1 if there is none."""
    return 63 - _leading(mask, 0)


@inlined
def has(mask: int, bit: int) -> bool:
    return (mask >> bit) & 1 != 0


@inlined
def shift_down(word: int, places: int) -> int:
    """`>>` that fills with zeros."""
    return _shift_down(word, places)


@inlined
def wrapping_add(a: int, b: int) -> int:
    """`+` that may overflow, which numba's own leaves undefined."""
    return _add(a, b)


@inlined
def without_lowest(mask: int) -> int:
    return mask & _add(mask, -1)


@inlined
def deposit(bits: int, mask: int) -> int:
    """The members of `mask` whose places in it, from the lowest, are set in `bits`."""
    return _deposit(bits, mask)


@inlined
def nth(mask: int, n: int) -> int:
    """The number of the nth lowest set bit, from 0."""
    return _trailing(_deposit(1 << n, mask), 0)


def members(mask: int) -> list[int]:
    """In Python: the numbers of the set bits of a non-negative mask of any width."""
    mask = int(mask)
    return [bit for bit in range(mask.bit_length()) if mask >> bit & 1]


def mask_of(cards: Iterable[int]) -> int:
    """In Python: the mask, of any width, with these bits set."""
    return sum(1 << card for card in {int(card) for card in cards})

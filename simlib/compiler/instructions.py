"""Machine instructions on int64 words, which Python has no operators for."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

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
        rest = mask & add(mask, -1)
        placed |= (mask ^ rest) & -(bits & 1)
        bits = shift_down(bits, 1)
        mask = rest
    return placed


popcount = _instruction("popcount", lambda _, b, x, y: b.ctpop(x))
trailing_zeros = _instruction("trailing", lambda _, b, x, y: b.cttz(x, _DEFINED_AT_ZERO))
leading_zeros = _instruction("leading", lambda _, b, x, y: b.ctlz(x, _DEFINED_AT_ZERO))
shift_down = _instruction("shift_down", lambda _, b, x, y: b.lshr(x, y))
add = _instruction("add", lambda _, b, x, y: b.add(x, y))
multiply = _instruction("multiply", lambda _, b, x, y: b.mul(x, y))
deposit = _instruction("deposit", _emit_deposit)

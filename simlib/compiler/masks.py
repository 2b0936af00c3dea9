"""Masks of one word or of two in compiled code, and looping over their bits."""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

F = TypeVar("F", bound=Callable[..., Any])

_WORD, _BOTH = ir.IntType(64), ir.IntType(128)
_TWO_WORDS = types.UniTuple(types.int64, 2)


def _is_mask(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return len(kind) == 2 and all(isinstance(word, types.Integer) for word in kind)
    if isinstance(kind, types.NestedArray):
        return bool(kind.shape == (2,) and kind.dtype == types.int64)
    return isinstance(kind, types.Integer)


def _emit_words(context: Any, builder: Any, kind: Any, mask: Any) -> list[Any]:
    if isinstance(kind, types.NestedArray):
        data = context.make_array(kind)(context, builder, mask).data
        return [builder.load(builder.gep(data, [_WORD(place)])) for place in range(2)]
    if isinstance(kind, types.BaseTuple):
        return list(cgutils.unpack_tuple(builder, context.cast(builder, mask, kind, _TWO_WORDS)))
    return [context.cast(builder, mask, kind, types.int64), _WORD(0)]


@intrinsic
def two_words(typing_context: Any, mask: Any) -> Any:
    """A mask as a pair of words, whether it is one word, a pair, or an array of two."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_tuple(builder, _TWO_WORDS, _emit_words(context, builder, mask, args[0]))

    return (_TWO_WORDS(mask), codegen) if _is_mask(mask) else None


class _Members(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("members", types.int64)


@register_model(_Members)
class _MembersModel(models.OpaqueModel):
    """The address of the bits that are still to come."""


@lower_builtin("iternext", _Members)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    place = builder.bitcast(args[0], _BOTH.as_pointer())
    rest = builder.load(place)
    result.set_valid(builder.icmp_unsigned("!=", rest, _BOTH(0)))
    result.yield_(builder.trunc(builder.cttz(rest, cgutils.false_bit), _WORD))
    builder.store(builder.and_(rest, builder.sub(rest, _BOTH(1))), place)


def loops_in_kernels(members: F) -> F:
    """Let a kernel's `for` go over this function of a mask, which in Python makes a list."""

    @type_callable(members)
    def _typed(context: Any) -> Any:
        return lambda mask: _Members() if _is_mask(mask) else None

    @lower_builtin(members, types.Any)
    def _lowered(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = _emit_words(context, builder, signature.args[0], args[0])
        low, high = (builder.zext(word, _BOTH) for word in words)
        rest = cgutils.alloca_once_value(builder, builder.or_(low, builder.shl(high, _BOTH(64))))
        return builder.bitcast(rest, cgutils.voidptr_t)

    return members

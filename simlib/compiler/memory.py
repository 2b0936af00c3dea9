"""Records on the stack, for kernels, which cannot allocate."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_BYTE, _WORD = ir.IntType(8), ir.IntType(64)


def _byte_pointer(builder: Any, pointer: Any) -> Any:
    return builder.bitcast(pointer, _BYTE.as_pointer())


def _allocate(builder: Any, record: Any) -> Any:
    """Emit stack space for a record.

    Not by `alloca_once`: LLVM takes minutes over the way that it zeroes a large record.
    """
    with builder.goto_entry_block():
        return builder.alloca(ir.ArrayType(_WORD, -(-record.size // 8)))


def emit_blank_record(context: Any, builder: Any, record: Any) -> Any:
    """Emit a zeroed record in the frame of the function being compiled."""
    words = _allocate(builder, record)
    cgutils.memset(builder, _byte_pointer(builder, words), _WORD(record.size), 0)
    return builder.bitcast(words, context.get_value_type(record))


@intrinsic
def blank(typing_context: Any, kind: Any) -> Any:
    """A zeroed record, given its dtype or one like it. It lives until the caller returns."""
    record = kind.dtype if isinstance(kind, types.DType) else kind
    return record(kind), lambda context, builder, *_: emit_blank_record(context, builder, record)


@intrinsic
def uninitialised_record(typing_context: Any, kind: Any) -> Any:
    """A record of this dtype on the stack, like `blank`, but not zeroed."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = _allocate(builder, kind.dtype)
        place.align = 64
        return builder.bitcast(place, context.get_value_type(kind.dtype))

    return kind.dtype(kind), codegen


@intrinsic
def stack_space(typing_context: Any, size: Any) -> Any:
    """The address of so many bytes, not zeroed, until the caller returns. Not for use in a loop."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = builder.alloca(_BYTE, args[0])
        place.align = 16
        return builder.ptrtoint(place, _WORD)

    return types.int64(types.int64), codegen


@intrinsic
def copy_bytes(typing_context: Any, target: Any, source: Any, size: Any) -> Any:
    """Copy so many bytes to one address from another."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> None:
        to, origin = (builder.inttoptr(arg, _BYTE.as_pointer()) for arg in args[:2])
        cgutils.raw_memcpy(builder, to, origin, args[2], 1)

    return types.void(types.int64, types.int64, types.int64), codegen


@intrinsic
def clear(typing_context: Any, record: Any) -> Any:
    """Set every byte of a record to zero."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.memset(builder, _byte_pointer(builder, args[0]), _WORD(record.size), 0)

    return types.void(record), codegen


def _shape(kind: Any) -> Any:
    """Where a type keeps each number. Names are left out: a fork's rules are marked by one."""
    if isinstance(kind, types.Record):
        return kind.size, [(one.offset, _shape(one.type)) for one in kind.fields.values()]
    return (kind.shape, _shape(kind.dtype)) if isinstance(kind, types.NestedArray) else kind


@intrinsic
def copy(typing_context: Any, target: Any, source: Any) -> Any:
    """Copy one record over another of the same shape."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> None:
        to, origin = (_byte_pointer(builder, arg) for arg in args)
        cgutils.raw_memcpy(builder, to, origin, _WORD(target.size), 1)

    return (types.void(target, source), codegen) if _shape(target) == _shape(source) else None


@intrinsic
def words_in(typing_context: Any, record: Any) -> Any:
    """How many whole 64-bit words a record takes."""
    return types.int64(record), lambda *_: _WORD(record.size // 8)


@intrinsic
def word_at(typing_context: Any, start: Any, place: Any) -> Any:
    """One of the words from an address on, whatever fields lie in it."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = builder.inttoptr(args[0], _WORD.as_pointer())
        return builder.load(builder.gep(words, [args[1]]))

    return types.int64(types.int64, types.int64), codegen


def emit_record_at(context: Any, builder: Any, record: Any, address: Any) -> Any:
    """Emit the record that lies at an address."""
    return builder.inttoptr(address, context.get_value_type(record))


@intrinsic
def record_at(typing_context: Any, like: Any, address: Any) -> Any:
    """The record at an address, given its dtype or one like it. Python must keep it alive."""
    record = like.dtype if isinstance(like, types.DType) else like

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit_record_at(context, builder, record, args[1])

    return record(like, types.int64), codegen


@intrinsic
def address(typing_context: Any, holder: Any) -> Any:
    """The address of a record, or of an array's first item."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if isinstance(holder, types.Array):
            return builder.ptrtoint(
                context.make_array(holder)(context, builder, args[0]).data, _WORD
            )
        return builder.ptrtoint(args[0], _WORD)

    return types.int64(holder), codegen


@intrinsic
def integer_at(typing_context: Any, place: Any, size: Any) -> Any:
    """The signed integer of 1, 2, 4 or 8 bytes at an address."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        found = cgutils.alloca_once(builder, _WORD)
        done = builder.append_basic_block()
        cases = {size: builder.append_basic_block() for size in (8, 1, 2, 4)}
        switch = builder.switch(args[1], cases[8])
        for size, block in cases.items():
            switch.add_case(_WORD(size), block)
            builder.position_at_end(block)
            value = builder.load(builder.inttoptr(args[0], ir.IntType(8 * size).as_pointer()))
            builder.store(builder.sext(value, _WORD), found)
            builder.branch(done)
        builder.position_at_end(done)
        return builder.load(found)

    return types.int64(types.int64, types.int64), codegen

"""Arithmetic on rows of float32, given by their addresses, as whole vectors.

Each lane is summed in a fixed order, and no product is fused with a sum. So the results are the
same on every processor, however wide its vectors are.
"""

from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_FLOAT = ir.FloatType()
_PLACE = ir.IntType(32)
_WORD = ir.IntType(64)
_ADDRESS = types.int64
LANES = 64  # of `positive_lanes`


@intrinsic
def positive_lanes(typing_context: Any, row: Any) -> Any:
    """Which of the first `LANES` floats of a row are above 0, as a mask."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(_FLOAT, LANES)
        values = builder.load(builder.inttoptr(args[0], vector.as_pointer()), align=4)
        return builder.bitcast(builder.fcmp_ordered(">", values, vector(None)), _WORD)

    return types.int64(_ADDRESS), codegen


class RowArithmetic(NamedTuple):
    """Intrinsics for rows of one width.

    A table is rows one after another. `places` are int32, and `amounts` float32.
    """

    gather: Any  # (row, table, places, amounts, count): add to the row each place's, so scaled
    gather_masked: Any  # (row, table, mask, amounts): the same, with `amounts` by place
    scatter: Any  # (row, table, places, amounts, count): add the row to each place's, so scaled
    add: Any  # (row, other, amount): add the other row, so scaled
    dot: Any  # (row, other) -> float32


def row_arithmetic(width: int) -> RowArithmetic:
    """Make the intrinsics for rows of `width` floats, which must be a power of two."""
    vector = ir.VectorType(_FLOAT, width)

    def load(builder: Any, place: Any, kind: Any = vector) -> Any:
        return builder.load(builder.inttoptr(place, kind.as_pointer()), align=4)

    def store(builder: Any, place: Any, value: Any) -> None:
        builder.store(value, builder.inttoptr(place, vector.as_pointer()), align=4)

    def shuffle(builder: Any, row: Any, lanes: Any) -> Any:
        return builder.shuffle_vector(row, row, ir.VectorType(_PLACE, len(lanes))(list(lanes)))

    def scale(builder: Any, row: Any, amount: Any) -> Any:
        first = builder.insert_element(vector(ir.Undefined), amount, _PLACE(0))
        return builder.fmul(row, shuffle(builder, first, [0] * width))

    def listed_row(builder: Any, args: Any, number: Any) -> tuple[Any, Any]:
        """The address of a listed row of the table, and its amount."""
        _, table, places, amounts, _ = args
        offset = builder.mul(number, _WORD(4))
        place = builder.sext(load(builder, builder.add(places, offset), _PLACE), _WORD)
        row = builder.add(table, builder.mul(place, _WORD(4 * width)))
        return row, load(builder, builder.add(amounts, offset), _FLOAT)

    @intrinsic
    def gather(typing_context: Any, row: Any, table: Any, places: Any, amounts: Any, n: Any) -> Any:
        def codegen(context: Any, builder: Any, signature: Any, args: Any) -> None:
            total = cgutils.alloca_once_value(builder, load(builder, args[0]))
            with cgutils.for_range(builder, args[4]) as loop:
                other, amount = listed_row(builder, args, loop.index)
                term = scale(builder, load(builder, other), amount)
                builder.store(builder.fadd(builder.load(total), term), total)
            store(builder, args[0], builder.load(total))

        return types.void(*[_ADDRESS] * 5), codegen

    @intrinsic
    def gather_masked(typing_context: Any, row: Any, table: Any, mask: Any, amounts: Any) -> Any:
        def codegen(context: Any, builder: Any, signature: Any, args: Any) -> None:
            total = cgutils.alloca_once_value(builder, load(builder, args[0]))
            left = cgutils.alloca_once_value(builder, args[2])
            with cgutils.for_range(builder, builder.ctpop(args[2])):
                mask = builder.load(left)
                place = builder.cttz(mask, cgutils.true_bit)
                builder.store(builder.and_(mask, builder.sub(mask, _WORD(1))), left)
                other = builder.add(args[1], builder.mul(place, _WORD(4 * width)))
                amount = load(builder, builder.add(args[3], builder.mul(place, _WORD(4))), _FLOAT)
                term = scale(builder, load(builder, other), amount)
                builder.store(builder.fadd(builder.load(total), term), total)
            store(builder, args[0], builder.load(total))

        return types.void(*[_ADDRESS] * 4), codegen

    @intrinsic
    def scatter(
        typing_context: Any, row: Any, table: Any, places: Any, amounts: Any, n: Any
    ) -> Any:
        def codegen(context: Any, builder: Any, signature: Any, args: Any) -> None:
            term = load(builder, args[0])
            with cgutils.for_range(builder, args[4]) as loop:
                other, amount = listed_row(builder, args, loop.index)
                total = builder.fadd(load(builder, other), scale(builder, term, amount))
                store(builder, other, total)

        return types.void(*[_ADDRESS] * 5), codegen

    @intrinsic
    def add(typing_context: Any, row: Any, other: Any, amount: Any) -> Any:
        def codegen(context: Any, builder: Any, signature: Any, args: Any) -> None:
            term = scale(builder, load(builder, args[1]), args[2])
            store(builder, args[0], builder.fadd(load(builder, args[0]), term))

        return types.void(_ADDRESS, _ADDRESS, types.float32), codegen

    @intrinsic
    def dot(typing_context: Any, row: Any, other: Any) -> Any:
        def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            terms = builder.fmul(load(builder, args[0]), load(builder, args[1]))
            half = width
            while half := half // 2:
                halves = range(half), range(half, 2 * half)
                terms = builder.fadd(*(shuffle(builder, terms, lanes) for lanes in halves))
            return builder.extract_element(terms, _PLACE(0))

        return types.float32(_ADDRESS, _ADDRESS), codegen

    return RowArithmetic(gather, gather_masked, scatter, add, dot)

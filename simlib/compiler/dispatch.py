"""Calls in a kernel that are settled when it is compiled, by the type of a record."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.np.numpy_support import as_dtype

from simlib.compiler.memory import emit_blank_record, emit_record_at
from simlib.compiler.record_types import stub


def dispatch_by_type(name: str, choose: Callable[[np.dtype[Any]], Any]) -> Any:
    """A stub that compiles to the kernel that `choose` gives for its first argument's dtype."""

    def typed(typing_context: Any, *given: Any) -> Any:
        packed = types.StarArgTuple.from_types(given)
        # Inlining lets LLVM keep the state in registers across the move loop, and vectorise.
        callee = choose(as_dtype(given[0])).inlined._numba_type_
        inner = callee.get_call_type(typing_context, given, {})

        def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            values = zip(cgutils.unpack_tuple(builder, args[0]), given, inner.args, strict=True)
            converted = [context.cast(builder, *value) for value in values]
            return context.get_function(callee, inner)(builder, converted)

        return inner.return_type(packed), codegen

    return stub(typed, name)


def blank_by_type(name: str, choose: Callable[[np.dtype[Any]], np.dtype[Any]]) -> Any:
    """An intrinsic that makes a zeroed record, of the dtype that `choose` gives.

    `choose` gets the dtype of the argument. The record lives until the caller returns.
    """

    def typed(typing_context: Any, given: Any) -> Any:
        record = numba.from_dtype(choose(as_dtype(given)))
        return record(given), lambda context, builder, *_: emit_blank_record(
            context, builder, record
        )

    return stub(typed, name)


def record_at_by_type(name: str, choose: Callable[[np.dtype[Any]], np.dtype[Any]]) -> Any:
    """An intrinsic `(given, address)` for the record there, of the dtype that `choose` gives."""

    def typed(typing_context: Any, given: Any, address: Any) -> Any:
        record = numba.from_dtype(choose(as_dtype(given)))

        def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return emit_record_at(context, builder, record, args[1])

        return record(given, numba.int64), codegen

    return stub(typed, name)

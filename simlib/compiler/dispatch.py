"""Calls in a kernel that are settled when it is compiled, by the type of a record."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic, overload
from numba.np.numpy_support import as_dtype

from simlib.compiler.kernels import OPTIONS
from simlib.compiler.linking import LinkOnlyCompiler
from simlib.compiler.memory import emit_blank_record, emit_record_at


def dispatch_by_type(name: str, choose: Callable[[np.dtype[Any]], Any]) -> Callable[..., Any]:
    """A stub that compiles to the kernel that `choose` gives for its first argument's dtype."""

    def stub(*args: Any) -> Any:
        raise TypeError(f"{name} can only be called from a kernel")

    def implementation(*args: Any) -> Any:
        return choose(as_dtype(args[0])).snapshot()

    # Inlining lets LLVM keep the state in registers across the move loop, and vectorise samplers.
    options = {**OPTIONS, "no_cpython_wrapper": True, "forceinline": True}
    options["pipeline_class"] = LinkOnlyCompiler
    del options["nopython"]
    overload(stub, jit_options=options, strict=False)(implementation)
    return stub


def blank_by_type(name: str, choose: Callable[[np.dtype[Any]], np.dtype[Any]]) -> Any:
    """An intrinsic that makes a zeroed record, of the dtype that `choose` gives.

    `choose` gets the dtype of the argument. The record lives until the caller returns.
    """

    def typed(typing_context: Any, given: Any) -> Any:
        record = numba.from_dtype(choose(as_dtype(given)))
        return record(given), lambda context, builder, *_: emit_blank_record(
            context, builder, record
        )

    typed.__name__ = name
    return intrinsic(typed)


def record_at_by_type(name: str, choose: Callable[[np.dtype[Any]], np.dtype[Any]]) -> Any:
    """An intrinsic `(given, address)` for the record there, of the dtype that `choose` gives."""

    def typed(typing_context: Any, given: Any, address: Any) -> Any:
        record = numba.from_dtype(choose(as_dtype(given)))

        def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return emit_record_at(context, builder, record, args[1])

        return record(given, numba.int64), codegen

    typed.__name__ = name
    return intrinsic(typed)

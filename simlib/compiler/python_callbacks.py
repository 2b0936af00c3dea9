"""Calls from compiled code to Python. Whatever they raise passes up through the kernels."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from simlib.compiler.interrupts import call_stoppably, start_clock

_WORD = ir.IntType(64)


def emit_python_call(context: Any, builder: Any, function: object, words: list[Any]) -> Any:
    """Emit `function(*words)`. Gives its integer result (0 for None) and whether it raised.

    The caller keeps `function` alive. If an exception is pending already, it is not called.
    """
    python = context.get_python_api(builder)
    result = cgutils.alloca_once_value(builder, _WORD(0))
    lock = python.gil_ensure()
    with builder.if_then(cgutils.is_null(builder, python.err_occurred())):
        callee = context.add_dynamic_addr(builder, id(function), "a Python function")
        arguments = [python.long_from_longlong(word) for word in words]
        returned = python.call_function_objargs(callee, arguments)
        with builder.if_then(cgutils.is_not_null(builder, returned)):
            with builder.if_then(builder.icmp_unsigned("!=", returned, python.borrow_none())):
                builder.store(python.long_as_longlong(returned), result)
            python.decref(returned)
        for argument in arguments:
            python.decref(argument)
    raised = cgutils.is_not_null(builder, python.err_occurred())
    python.gil_release(lock)
    return builder.load(result), raised


def compiled_caller(function: Callable[..., int]) -> Any:
    """A dispatcher of four arguments that calls a plain function, and keeps it alive.

    The function gets each record as its address, and a tuple of words as that many arguments.
    """
    start_clock()
    callee = partial(call_stoppably, function)

    @intrinsic
    def call(typing_context: Any, arguments: Any) -> Any:
        def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            words = []
            for kind, value in zip(arguments, cgutils.unpack_tuple(builder, args[0]), strict=True):
                if isinstance(kind, types.Record):
                    words.append(builder.ptrtoint(value, _WORD))
                else:
                    words += cgutils.unpack_tuple(builder, value)
            result, raised = emit_python_call(context, builder, callee, words)
            with cgutils.if_unlikely(builder, raised):
                context.call_conv.return_exc(builder)
            return result

        return types.int64(arguments), codegen

    return numba.njit(lambda a, b, c, d: call((a, b, c, d)), no_cpython_wrapper=True)

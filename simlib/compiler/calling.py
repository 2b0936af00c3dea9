"""numba's calling convention, so that a kernel can call a function that it knows by address."""

from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

WORD = types.int64
TWO_WORDS = types.UniTuple(WORD, 2)


def array_of(dtype: np.dtype[Any]) -> Any:
    """The type of a plain array of one dimension, as an argument for `address_of`."""
    return numba.from_dtype(dtype)[::1]


@lru_cache(1024)
def address_of(dispatcher: Any, *arguments: Any, returns: object = 0) -> int:
    """Compile `dispatcher` to return the type that `returns` has, and give its code's address.

    Each argument is a record's dtype, WORD, TWO_WORDS or an `array_of`.
    """
    kinds = tuple(numba.from_dtype(one) if isinstance(one, np.dtype) else one for one in arguments)
    wanted = numba.typeof(returns)
    dispatcher.compile(wanted(*kinds))
    result = dispatcher.overloads[kinds]
    # Had Python called it first, it would have whatever type numba found.
    assert types.unliteral(result.signature.return_type) == wanted
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _emit_call(context: Any, builder: Any, returns: Any, kinds: Any, *args: Any) -> Any:
    convention = context.call_conv
    prototype = convention.get_function_type(returns, kinds)
    function = builder.inttoptr(args[0], prototype.as_pointer())
    values = cgutils.unpack_tuple(builder, args[1])
    status, result = convention.call_function(builder, function, returns, kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


@intrinsic
def call(typing_context: Any, address: Any, arguments: Any) -> Any:
    """Call the compiled function at `address` with a tuple of arguments, for an int64.

    Nothing checks the types: take the address from `address_of`. A record's address will do for
    the record. Exceptions pass through.
    """

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _emit_call(context, builder, WORD, tuple(arguments), *args)

    return WORD(WORD, arguments), codegen


@intrinsic
def call_for(typing_context: Any, returns: Any, address: Any, arguments: Any) -> Any:
    """`call`, for a result of the type that `returns` has, such as 0.0 or None."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _emit_call(context, builder, returns, tuple(arguments), *args[1:])

    return returns(returns, WORD, arguments), codegen

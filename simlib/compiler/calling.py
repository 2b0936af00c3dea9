"""numba's calling convention, so that a kernel can call a function that it knows by address."""

from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

TWO_WORDS = types.UniTuple(types.int64, 2)


@lru_cache(256)
def address_of(dispatcher: Any, *arguments: Any) -> int:
    """Compile `dispatcher` to return an int64, and give the address of its code.

    Each argument is a record's dtype, or TWO_WORDS.
    """
    kinds = tuple(numba.from_dtype(one) if isinstance(one, np.dtype) else one for one in arguments)
    dispatcher.compile(types.int64(*kinds))
    result = dispatcher.overloads[kinds]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


@intrinsic
def call(typing_context: Any, address: Any, arguments: Any) -> Any:
    """Call the compiled function at `address` with a tuple of arguments, for an int64.

    Nothing checks the types: take the address from `address_of`. Exceptions pass through.
    """
    kinds = tuple(arguments)

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        prototype = convention.get_function_type(types.int64, kinds)
        function = builder.inttoptr(args[0], prototype.as_pointer())
        values = cgutils.unpack_tuple(builder, args[1])
        status, result = convention.call_function(builder, function, types.int64, kinds, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, arguments), codegen

"""Data for a kernel that is dear to make, and so is made only if the kernel is compiled."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic


def when_compiled(make: Callable[[], np.ndarray]) -> Any:
    """A function that a kernel calls for the array. `make` must give the same one each time."""

    def typed(typing_context: Any) -> Any:
        values = make()
        kind = numba.typeof(values).copy(readonly=True)
        return kind(), lambda context, builder, *_: context.make_constant_array(
            builder, kind, values
        )

    return intrinsic(typed)

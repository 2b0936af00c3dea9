"""The chance of winning a match from a lead, for games to build their `prospects` on."""

import math
from typing import Any

from simlib.core.jit import kernel

_PROBIT = 1.7  # a logistic curve of this slope is within 0.01 of the normal one


@kernel
def chance_from_totals(public: Any, seat: int, hands_left: float, spread: float) -> float:
    """For standings with a `total`, where the highest wins after about `hands_left` more.

    `spread` is the standard deviation of the difference between two sides' scores in one hand.
    """
    scale = _PROBIT / (spread * math.sqrt(hands_left))
    own, weight = public.standing[seat].total, 0.0
    for side in range(public.sides):
        weight += math.exp(min(scale * (public.standing[side].total - own), 50.0))
    return 1.0 / weight

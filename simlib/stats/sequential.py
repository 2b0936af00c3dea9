"""When to look at a run that may stop early, and how sure each look must be."""

import math
from collections.abc import Iterator

from simlib.stats.intervals import ALPHA

FIRST_LOOK = 100  # enough for the mean of a skewed score to be nearly normal
GROWTH = 1.5
_PATIENCE = 5


def looks(ceiling: int) -> Iterator[tuple[int, float]]:
    """Yield each sample size at which to test, with the alpha that may be spent there.

    The risks of all looks add up to less than ALPHA whatever the ceiling, so the intervals all
    hold at once, and stopping at any of them is safe.
    """
    size, look = FIRST_LOOK, _PATIENCE
    while True:
        yield min(size, ceiling), ALPHA * _PATIENCE / (look * (look + 1))
        if size >= ceiling:
            return
        size = math.ceil(size * GROWTH)
        look = look + 1

"""Which units of a run share a chain of inferred deals.

A chain is slow to start, so it serves many units. Those are correlated, and count as one in an
interval. The first chains are short, so that a short run has many of them too.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

_EACH_LENGTH = 32  # chains
_LONGEST = 256  # units


def units_of_chain(unit: int) -> range:
    """All the units that share this unit's chain."""
    length = min(1 << max((unit // _EACH_LENGTH).bit_length() - 1, 0), _LONGEST)
    return range(first := unit - unit % length, first + length)


def split_by_chain(span: range) -> Iterator[range]:
    """Cut `span` wherever a chain ends."""
    first = span.start
    while first < span.stop:
        yield range(first, first := min(units_of_chain(first).stop, span.stop))


def chain_of_each(units: np.ndarray) -> np.ndarray:
    """The first unit of each one's chain."""
    distinct, places = np.unique(units, return_inverse=True)
    return np.array([units_of_chain(unit).start for unit in distinct.tolist()], np.int64)[places]


def tally_by_chain(span: range, tally_of_one: Callable[[range], Any]) -> Any:
    """The tally of `span`, given what tallies the first units of a chain as if they were one.

    Where `span` begins inside a chain, it has just what takes that chain's sums further.
    """
    tally = 0
    for part in split_by_chain(span):
        first = units_of_chain(part.start).start
        tally = tally + tally_of_one(range(first, part.stop))
        if first < part.start:
            tally = tally - tally_of_one(range(first, part.start))
    return tally


def count_chains(units: int) -> int:
    """How many chains serve the first so many units of a run."""
    short = min(units, _EACH_LENGTH * _LONGEST)
    return len(list(split_by_chain(range(short)))) + -(-(units - short) // _LONGEST)

"""Which units of a run share a chain of inferred deals.

A chain is slow to start, so it serves many units. Those are correlated, and count as one in an
interval. The first chains are short, so that a short run has many of them too.
"""

from collections.abc import Iterator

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


def count_chains(units: int) -> int:
    """How many chains serve the first so many units of a run."""
    short = min(units, _EACH_LENGTH * _LONGEST)
    return len(list(split_by_chain(range(short)))) + -(-(units - short) // _LONGEST)

"""What a field of a view holds, so that one encoder can turn any game's view into numbers.

    hand: int = field("Your cards", holds=holds.cards())
    tricks: Array = array(4, "Tricks won, by seat", holds=holds.count(8), by="seat")

A value outside what is declared counts as the nearest that is inside.
"""

from enum import IntEnum

from simlib.core.records import Contents, Kind, label


def card() -> Contents:
    """A card's number, or -1 for none."""
    return Contents(Kind.CARD)


def cards(words: int = 1) -> Contents:
    """A set of cards, as a mask. With `words=2`, the field's last axis is the mask's two words."""
    return Contents(Kind.CARDS, high=words)


def pile(size: str = "", depth: int = 4) -> Contents:
    """Cards from the bottom up, along the last axis. The order of the top `depth` matters.

    The field named `size` says how many there are; without one, they end at the first -1.
    """
    return Contents(Kind.PILE, high=depth, size=size)


def suit() -> Contents:
    """A suit of the standard pack, from 0 to 3, or -1 for none."""
    return category(("none", "clubs", "diamonds", "hearts", "spades"), -1)


def seat() -> Contents:
    """A seat's number, or -1 for nobody."""
    return Contents(Kind.SEAT)


def seats() -> Contents:
    """A set of seats, as a mask."""
    return Contents(Kind.SEATS)


def count(high: int, low: int = 0) -> Contents:
    """A number from `low` to `high`, where near values mean much the same."""
    return Contents(Kind.COUNT, low, high)


def category(levels: int | type[IntEnum] | tuple[str, ...], low: int = 0) -> Contents:
    """One of a number of levels, or of the given names or enum members, numbered from `low`."""
    if isinstance(levels, int):
        return Contents(Kind.CATEGORY, low, low + levels - 1)
    names = tuple(one if isinstance(one, str) else label(one).replace("_", "-") for one in levels)
    return Contents(Kind.CATEGORY, low, low + len(names) - 1, names)


def digits(bits: int, places: int) -> Contents:
    """Categories of so many `bits` each, packed into one word from the lowest bit."""
    return Contents(Kind.DIGITS, bits, places)


def nothing_new() -> Contents:
    """A value that follows from other fields, and so is not encoded."""
    return Contents(Kind.NOTHING_NEW)

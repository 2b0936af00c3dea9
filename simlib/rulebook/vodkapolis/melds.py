"""Finding melds.

A line is a value for each of two variables, such as "blue hearts". A card is on the line if it has
both values, or wilds for them, so cards match in two variables just when they share a line. Sets of
lines are two-word masks, as sets of cards are, and a hand keeps its count of every line as binary
digits, a mask for each, so that no loop over its cards is needed.
"""

import numpy as np

from simlib.authoring import Wide, inlined, kernel, wide
from simlib.rulebook.vodkapolis.state import (
    CARDS,
    DIGITS,
    FULL_MELD,
    NEW_MELD,
    Private,
    Rules,
    Variant,
)

WILD = 4  # each variable's last value
LINES = 75
VALUES = np.indices((5, 5, 5)).reshape(3, CARDS).T  # by card: its number, colour and suit

Tally = tuple[Wide, Wide, Wide]  # the lines with at least one, two and three of some cards

_EVERY_LINE = wide.mask_of(range(LINES))
_FIRST_KIND = 2**25 - 1
_BYTES = 10  # in a mask of lines
_BUSY_DIGITS = 3  # a count seldom carries beyond these


def as_masks(flags: np.ndarray) -> np.ndarray:
    """An array whose last axis, of up to 128 flags, is packed into two words."""
    padded = np.zeros((*flags.shape[:-1], 128), bool)
    padded[..., : flags.shape[-1]] = flags
    return np.packbits(padded, axis=-1, bitorder="little").view("<i8")


def _incidence(wilds: bool) -> np.ndarray:
    """Whether each card is on each line. Lines come in three kinds, by the variable left free."""
    stands_for = np.eye(5, dtype=bool)
    if wilds:
        stands_for[WILD] = np.arange(5) != WILD
    number, colour, suit = stands_for[VALUES.T]
    pairs = ((colour, suit), (number, suit), (number, colour))
    return np.hstack([(a[:, :, None] & b[:, None, :]).reshape(CARDS, -1) for a, b in pairs])


def _by_byte(cards_on: np.ndarray) -> np.ndarray:
    """The cards on any of eight lines, by variant, byte of a mask of lines, its value, and word."""
    eights = np.pad(cards_on, ((0, 0), (0, 8 * _BYTES - LINES), (0, 0))).reshape(3, _BYTES, 1, 8, 2)
    chosen = np.arange(256)[:, None, None] >> np.arange(8)[:, None] & 1
    return np.bitwise_or.reduce(eights * chosen, axis=3)


ON_LINE = np.array([_incidence(variant == Variant.WILD) for variant in Variant])
# `wide.lowest` gives 128 for no card, which rules out no line.
_LINES_THROUGH = as_masks(np.pad(ON_LINE, ((0, 0), (0, 129 - CARDS), (0, 0)), constant_values=True))
_CARDS_ON = as_masks(ON_LINE.swapaxes(1, 2)).swapaxes(1, 2).copy()  # by variant, word and line
_CARDS_ON_EIGHT = _by_byte(_CARDS_ON.swapaxes(1, 2))


@inlined
def lines_through(card: int, rules: Rules) -> Wide:
    variant, card = rules.variant & 3, card & 255  # so that numba need not test for a minus sign
    return _LINES_THROUGH[variant, card, 0], _LINES_THROUGH[variant, card, 1]


@inlined
def cards_on_line(line: int, rules: Rules) -> Wide:
    return _CARDS_ON[rules.variant, 0, line], _CARDS_ON[rules.variant, 1, line]


@inlined
def cards_on(lines: Wide, rules: Rules) -> Wide:
    """The cards on any of the lines. A loop over the lines would mispredict its end."""
    variant, low, high = rules.variant & 3, 0, 0
    for byte in range(_BYTES):
        eight = (lines[0] if byte < 8 else lines[1]) >> 8 * (byte & 7) & 255
        low |= _CARDS_ON_EIGHT[variant, byte, eight, 0]
        high |= _CARDS_ON_EIGHT[variant, byte, eight, 1]
    return low, high


@inlined
def shared_lines(cards: Wide, most: int, rules: Rules) -> Wide:
    """The lines that all of the cards are on, of which there are at most `most`."""
    lines = _EVERY_LINE
    for _ in range(most):
        lines = wide.common(lines, lines_through(wide.lowest(cards), rules))
        cards = wide.without_lowest(cards)
    return lines


@inlined
def is_meld(cards: Wide, rules: Rules) -> bool:
    matched = not wide.is_empty(shared_lines(cards, FULL_MELD, rules))
    return matched and NEW_MELD <= wide.size(cards) <= FULL_MELD


@inlined
def makes_triple(shared: Wide) -> bool:
    """Whether cards that share these lines are a triple.

    Lines of any two kinds fix all three variables between them.
    """
    return (shared[0] & _FIRST_KIND != 0) & (shared[0] >> 25 & _FIRST_KIND != 0)


@inlined
def is_triple(meld: Wide, rules: Rules) -> bool:
    return makes_triple(shared_lines(meld, FULL_MELD, rules))


@inlined
def fitting_cards(meld: Wide, shared: Wide, rules: Rules) -> Wide:
    """The cards of which any one could be added to a meld, whose cards share these lines."""
    room = -int(wide.size(meld) < FULL_MELD)
    return wide.common(wide.minus(cards_on(shared, rules), meld), (room, room))


@inlined
def tally_with(counted: Tally, card: int, rules: Rules) -> Tally:
    """`counted` with one more card."""
    once, twice, thrice = counted
    lines = lines_through(card, rules)
    return (
        wide.union(once, lines),
        wide.union(twice, wide.common(once, lines)),
        wide.union(thrice, wide.common(twice, lines)),
    )


@inlined
def add_to_hand(private: Private, card: int, rules: Rules) -> None:
    """Put a card in a hand, and update its count of each line."""
    wide.store(private.hand, wide.add(wide.load(private.hand), card))
    carry = lines_through(card, rules)
    for digit in range(DIGITS):
        if digit == _BUSY_DIGITS and wide.is_empty(carry):
            break
        ones = wide.load(private.lines[digit])
        wide.store(private.lines[digit], (ones[0] ^ carry[0], ones[1] ^ carry[1]))
        carry = wide.common(carry, ones)


@inlined
def remove_from_hand(private: Private, card: int, rules: Rules) -> None:
    """Take a card out of a hand, and update its count of each line."""
    wide.store(private.hand, wide.remove(wide.load(private.hand), card))
    borrow = lines_through(card, rules)
    for digit in range(DIGITS):
        if digit == _BUSY_DIGITS and wide.is_empty(borrow):
            break
        ones = wide.load(private.lines[digit])
        wide.store(private.lines[digit], (ones[0] ^ borrow[0], ones[1] ^ borrow[1]))
        borrow = wide.minus(borrow, ones)


@kernel
def set_hand(private: Private, hand: Wide, rules: Rules) -> None:
    """Replace a hand, and bring `lines` up to date."""
    wide.store(private.hand, wide.EMPTY)
    for digit in range(DIGITS):
        wide.store(private.lines[digit], wide.EMPTY)
    while not wide.is_empty(hand):
        add_to_hand(private, wide.lowest(hand), rules)
        hand = wide.without_lowest(hand)


@inlined
def tally(private: Private) -> Tally:
    """The lines on which a hand has at least one, two and three cards."""
    ones = wide.load(private.lines[0])
    twos = wide.load(private.lines[1])
    more = wide.EMPTY
    for digit in range(2, DIGITS):
        more = wide.union(more, wide.load(private.lines[digit]))
    twice = wide.union(twos, more)
    return wide.union(ones, twice), twice, wide.union(wide.common(ones, twos), more)


@inlined
def thrice_without(private: Private, gone: Tally) -> Wide:
    """The lines that a hand would still hold thrice, without up to three of its cards."""
    ones = wide.load(private.lines[0])
    twos = wide.load(private.lines[1])
    fours = wide.load(private.lines[2])
    six = wide.common(fours, twos)
    for digit in range(3, DIGITS):
        six = wide.union(six, wide.load(private.lines[digit]))
    found = wide.union(six, wide.minus(wide.common(fours, ones), gone[2]))
    found = wide.union(found, wide.minus(fours, gone[1]))
    return wide.union(found, wide.minus(wide.common(ones, twos), gone[0]))


@inlined
def is_on_lines(card: int, lines: Wide, rules: Rules) -> bool:
    return not wide.is_empty(wide.common(lines, lines_through(card, rules)))


@inlined
def has_meld(hand: Wide, rules: Rules) -> bool:
    """Whether a hand holds a meld. It tests every line with no branch, so that it vectorises."""
    found = 0
    for line in range(LINES):
        found |= wide.size(wide.common(hand, cards_on_line(line, rules))) >= NEW_MELD
    return found != 0


@inlined
def continuations(laying: Wide, private: Private, rules: Rules) -> Wide:
    """The cards of a hand that can go next in a new meld, so that the hand can still finish it."""
    enough = tally(private)[NEW_MELD - 1 - wide.size(laying)]
    lines = wide.common(enough, shared_lines(laying, NEW_MELD - 1, rules))
    return wide.common(wide.load(private.hand), cards_on(lines, rules))

"""The packs, what laid cards earn, and what cards left in hand cost."""

import numpy as np

from simlib.authoring import TRIPLE_TOPPER, Pack, Wide, inlined, kernel, wide
from simlib.rulebook.vodkapolis.melds import VALUES, WILD, as_masks, is_triple
from simlib.rulebook.vodkapolis.state import CARDS, Rules, Variant, WildsScore

POINTS = 5  # for a card, and for each feature that counts
TRIPLE_BONUS = 10
PRIZED = 3  # the value that is 4, blue or square

_WITH_VALUE = as_masks(VALUES.T[:, None, :] == np.arange(5)[:, None])  # by variable and value
_SQUARES = TRIPLE_TOPPER.only(
    np.flatnonzero((VALUES != WILD).all(axis=1)).tolist(), "the 64 without ?, black or blob"
)
_SQUARES_MASK, FULL_MASK = wide.mask_of(_SQUARES.cards), wide.mask_of(range(CARDS))


def pack(rules: Rules) -> Pack:
    return _SQUARES if rules.variant == Variant.SQUARES else TRIPLE_TOPPER


@inlined
def pack_mask(rules: Rules) -> Wide:
    return _SQUARES_MASK if rules.variant == Variant.SQUARES else FULL_MASK


@inlined
def wilds(cards: Wide, rules: Rules) -> Wide:
    """Those of the cards that are wild in some variable."""
    return wide.minus(cards, _SQUARES_MASK) if rules.variant == Variant.WILD else wide.EMPTY


@inlined
def _with_value(cards: Wide, variable: int, value: int) -> Wide:
    return wide.common(cards, (_WITH_VALUE[variable, value, 0], _WITH_VALUE[variable, value, 1]))


@inlined
def _count_value(cards: Wide, value: int) -> int:
    """How often a value is printed on the cards, in any variable."""
    found = 0
    for variable in range(3):
        found += wide.size(_with_value(cards, variable, value))
    return found


@inlined
def count_wilds(cards: Wide, rules: Rules) -> int:
    """How many wilds are printed on the cards."""
    return _count_value(cards, WILD) if rules.variant == Variant.WILD else 0


@inlined
def _count_prized_wilds(laid: Wide, meld: Wide) -> int:
    """How many wilds on the laid cards stand for 4, blue or square."""
    found = 0
    for variable in range(3):
        natural = wide.minus(meld, _with_value(meld, variable, WILD))
        if not wide.is_empty(natural) and natural == _with_value(meld, variable, PRIZED):
            found += wide.size(_with_value(laid, variable, WILD))
    return found


@inlined
def earnings(laid: Wide, meld: Wide, triple: bool, rules: Rules) -> int:
    """`reward`, for a caller that knows whether the meld is a triple."""
    features = _count_value(laid, WILD if rules.variant == Variant.HARD else PRIZED)
    if rules.wilds_score == WildsScore.REPRESENTED and rules.variant == Variant.WILD:
        features += _count_prized_wilds(laid, meld)
    return (POINTS + TRIPLE_BONUS * triple) * wide.size(laid) + POINTS * features


@kernel
def reward(laid: Wide, meld: Wide, rules: Rules) -> int:
    """What the cards just laid earn. `meld` is the meld once they are down."""
    return earnings(laid, meld, is_triple(meld, rules), rules)


@kernel
def penalty(cards: Wide, rules: Rules) -> int:
    """What cards cost if they are left in the hand."""
    features = _count_value(cards, WILD)
    if rules.variant != Variant.HARD:
        features += _count_value(cards, PRIZED)
    return POINTS * (wide.size(cards) + features)

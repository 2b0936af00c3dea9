"""The classes of Fizzbin hand, and which beats which."""

from simlib.core import bits
from simlib.core.cards import BLACK, RED, Rank, of_ranks, ranks_held, ranks_with
from simlib.core.jit import inlined, kernel
from simlib.rulebook.fizzbin.state import Class, Rules


def _ranks(*ranks: Rank) -> int:
    return bits.mask_of(4 * rank for rank in ranks)


GOOD_ORDER = (Rank.JACK, Rank.ACE, Rank.SEVEN)  # worst first
GOOD_RANKS = _ranks(*GOOD_ORDER)
THREE_QUARTER_RANKS = _ranks(Rank.THREE, Rank.FIVE, Rank.SIX, Rank.EIGHT, Rank.NINE, Rank.TEN)
_DAY_RANKS = _ranks(Rank.KING, Rank.TWO)
_NIGHT_RANKS = _ranks(Rank.QUEEN, Rank.FOUR)
PLAIN = 15 * (GOOD_RANKS | THREE_QUARTER_RANKS)  # the cards that are never lucky or unlucky


@inlined
def lucky_ranks(rules: Rules) -> int:
    return _NIGHT_RANKS if rules.night else _DAY_RANKS


@inlined
def lucky_cards(rules: Rules) -> int:
    return of_ranks(lucky_ranks(rules))


@inlined
def unlucky_cards(rules: Rules) -> int:
    return of_ranks(_DAY_RANKS if rules.night else _NIGHT_RANKS)


@inlined
def three_quarter_cards(rules: Rules) -> int:
    """The cards that count towards three-quarters."""
    return of_ranks(THREE_QUARTER_RANKS) & (BLACK if rules.night else RED)


@inlined
def good_pairs(hand: int) -> int:
    """The ranks of the hand's good pairs."""
    return ranks_with(hand, 2) & GOOD_RANKS


@inlined
def class_of(hand: int, rules: Rules) -> int:
    """Each line overrules those above it, which needs no branch."""
    pairs = bits.size(good_pairs(hand))
    with_luck = pairs if ranks_held(hand) & lucky_ranks(rules) == lucky_ranks(rules) else 0
    three_quarters = ranks_held(hand & three_quarter_cards(rules)) == THREE_QUARTER_RANKS
    found = Class.HALF.value if pairs else Class.NOTHING.value
    found = Class.THREE_QUARTERS.value if three_quarters else found
    found = Class.FULL.value if with_luck == 1 else found
    found = Class.ROYAL.value if with_luck >= 2 else found
    return Class.SHRALK.value if ranks_with(hand, 3) else found


@inlined
def counting_pairs(hand: int, found: int) -> int:
    """The pairs that break ties in the class `found`, as places in GOOD_ORDER."""
    ranks, pairs = good_pairs(hand), 0
    for place, rank in enumerate(GOOD_ORDER):
        pairs |= (ranks >> 4 * rank & 1) << place
    if found == Class.ROYAL:
        return bits.without_lowest(pairs) if bits.size(pairs) == 3 else pairs
    return 1 << bits.highest(pairs) if found == Class.FULL or found == Class.HALF else 0


@kernel
def strength(hand: int, rules: Rules) -> int:
    """The higher wins a showdown."""
    found = class_of(hand, rules)
    return (Class.SHRALK - found) << len(GOOD_ORDER) | counting_pairs(hand, found)


@inlined
def duel(own: int, other: int) -> int:
    """The point that a hand of one strength wins from, or loses to, another."""
    return int(own > other) - int(own < other)

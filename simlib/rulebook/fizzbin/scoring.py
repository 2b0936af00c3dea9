"""The classes of Fizzbin hand, and which beats which."""

from simlib.authoring import BLACK, CLUBS, RED, Rank, bits, inlined, kernel, of_ranks, ranks_with
from simlib.rulebook.fizzbin.state import Class, Rules


def _ranks(*ranks: Rank) -> int:
    return bits.mask_of(4 * rank for rank in ranks)


def _by_pairs(*classes: Class) -> int:
    """The classes of hands with 0, 1, 2 and 3 good pairs, a nibble each."""
    return sum(found << 4 * pairs for pairs, found in enumerate(classes))


GOOD_ORDER = (Rank.JACK, Rank.ACE, Rank.SEVEN)  # worst first
GOOD_RANKS = _ranks(*GOOD_ORDER)
GOOD_CARDS = 15 * GOOD_RANKS
THREE_QUARTER_RANKS = _ranks(Rank.THREE, Rank.FIVE, Rank.SIX, Rank.EIGHT, Rank.NINE, Rank.TEN)
_DAY_RANKS = _ranks(Rank.KING, Rank.TWO)
_NIGHT_RANKS = _ranks(Rank.QUEEN, Rank.FOUR)
PLAIN = 15 * (GOOD_RANKS | THREE_QUARTER_RANKS)  # the cards that are never lucky or unlucky
_WITH_LUCK = _by_pairs(Class.NOTHING, Class.FULL, Class.ROYAL, Class.ROYAL)
_WITHOUT_LUCK = _by_pairs(Class.NOTHING, Class.HALF, Class.HALF, Class.HALF)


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
    """The hand's `Class`. Each test overrules those above it, so that no branch is needed.

    The odds sampler runs this on every hand, so all its tests share two masks.
    """
    # Of each card and the one above it. In a rank: clubs and diamonds, the reds, hearts and spades.
    either, both = hand | hand >> 1, hand & hand >> 1
    pairs = bits.size((both | both >> 2 | either & either >> 2) & GOOD_RANKS)
    threes = (both & either >> 2 | either & both >> 2) & CLUBS
    has_luck = (either | either >> 2) & lucky_ranks(rules) == lucky_ranks(rules)
    coloured = (hand | hand >> 3 if rules.night else either >> 1) & THREE_QUARTER_RANKS
    found = (_WITH_LUCK if has_luck else _WITHOUT_LUCK) >> 4 * pairs & 15
    found = min(found, Class.THREE_QUARTERS.value) if coloured == THREE_QUARTER_RANKS else found
    return Class.SHRALK.value if threes else found


@inlined
def tie_break_pairs(hand: int, found: int) -> int:
    """The pairs that break ties in the class `found`, as places in GOOD_ORDER."""
    ranks = good_pairs(hand)
    pairs = 0
    for place, rank in enumerate(GOOD_ORDER):
        pairs |= (ranks >> 4 * rank & 1) << place
    if found == Class.ROYAL:
        return bits.without_lowest(pairs) if bits.size(pairs) == 3 else pairs
    return 1 << bits.highest(pairs) if found == Class.FULL or found == Class.HALF else 0


@kernel
def strength(hand: int, rules: Rules) -> int:
    """A number for comparing hands: the higher wins a showdown."""
    found = class_of(hand, rules)
    return (Class.SHRALK - found) << len(GOOD_ORDER) | tie_break_pairs(hand, found)


@inlined
def showdown_point(own: int, other: int) -> int:
    """1, 0 or -1 as a hand of strength `own` beats, ties or loses to `other`."""
    return int(own > other) - int(own < other)

"""What cards score in the show and in the play."""

import numpy as np

from simlib.authoring import (
    CLUBS,
    FULL_PACK,
    Rank,
    Record,
    bits,
    blank,
    inlined,
    kernel,
    of_rank,
    of_suit,
    rank_counts,
    rank_of,
    ranks_held,
    suit_of,
)
from simlib.rulebook.scribblage.state import LIMIT, Courts, Rules

LONGEST_RUN = 7  # in the play: ace to seven makes 28

_EVERY_RANK, _EVERY_OTHER_RANK = 0x1111111111111111, 0x0101010101010101
_POWERS_OF_THREE = 3 ** np.arange(5)
_HIGHEST_SUM = 200  # more than any show adds up to
_TOTALS = Record.dtype(ways=(np.int32, (_HIGHEST_SUM + 1,)))


@inlined
def highest_value(rules: Rules) -> int:
    return 10 if rules.courts == Courts.TEN else 13


@inlined
def card_value(card: int, rules: Rules) -> int:
    return min(rank_of(card) + 1, highest_value(rules))


@inlined
def sum_points(total: int, rules: Rules) -> int:
    """What it scores to make this sum, or this count."""
    if rules.fifteens:
        return 2 * (total == 15)
    return _seventh(total)


@inlined
def _seventh(total: int) -> int:
    """A seventh of a multiple of 7, else 0. Exact up to 200, and quicker than signed division."""
    seventh = total * 293 >> 11
    return seventh * (7 * seventh == total)


@inlined
def _fifteens(cards: int, rules: Rules) -> int:
    """Nibble n counts the subsets that add up to n, which for five cards is at most 10."""
    ways = 1
    while cards:
        ways = bits.wrapping_add(ways, ways << 4 * card_value(bits.lowest(cards), rules))
        cards = bits.without_lowest(cards)
    return 2 * bits.shift_down(ways, 60)


@inlined
def _sevens_by_subset(cards: int, highest: int, rules: Rules) -> int:
    """Visits the subsets in Gray code order, in which one card comes or goes at each step."""
    points = total = 0
    for subset in range(1, 1 << bits.size(cards)):
        place = bits.lowest(subset)
        value = card_value(bits.nth(cards, place), rules)
        total += -value if bits.has(subset, place + 1) else value
        points += _seventh(total) * (total <= highest)
    return points


@kernel
def _sevens_by_total(cards: int, highest: int, rules: Rules) -> int:
    """Counts the ways to make each total, which is quicker once there are many cards."""
    ways, reach = blank(_TOTALS).ways, 0
    ways[0] = 1
    while cards:
        value, cards = card_value(bits.lowest(cards), rules), bits.without_lowest(cards)
        reach = min(reach + value, highest)
        for total in range(reach, value - 1, -1):
            ways[total] += ways[total - value]
    points = 0
    for seventh in range(1, reach // 7 + 1):
        points += seventh * ways[7 * seventh]
    return points


@kernel
def _sevens(cards: int, rules: Rules) -> int:
    highest = rules.highest_sum if rules.highest_sum else _HIGHEST_SUM
    if bits.size(cards) < 8:
        points = _sevens_by_subset(cards, highest, rules)
    else:
        points = _sevens_by_total(cards, highest, rules)
    if not rules.lone_seven and highest >= 7:
        points -= bits.size(cards & of_rank(Rank.SEVEN))
    return points


@inlined
def sums(cards: int, rules: Rules) -> int:
    return _fifteens(cards, rules) if rules.fifteens else _sevens(cards, rules)


@inlined
def pairs(cards: int) -> int:
    neighbours = bits.size(cards & cards >> 1 & CLUBS * 7)
    apart = bits.size(cards & cards >> 2 & CLUBS * 3) + bits.size(cards & cards >> 3 & CLUBS)
    return 2 * (neighbours + apart)


@inlined
def ranks_in_runs(cards: int, rules: Rules) -> int:
    ranks, gap = ranks_held(cards), 4 * rules.step
    starts = ranks & ranks >> gap & ranks >> 2 * gap
    return starts | starts << gap | starts << 2 * gap


@inlined
def lowest_run(ranks: int, rules: Rules) -> int:
    """Of some `ranks_in_runs`, the run that starts lowest."""
    ladder = (_EVERY_RANK if rules.step == 1 else _EVERY_OTHER_RANK) * (ranks & -ranks)
    missing = ladder & ~ranks
    return ladder & (missing & -missing) - 1


@inlined
def run_points(cards: int, run: int) -> int:
    """A run's length, for each way of choosing its cards."""
    counts = rank_counts(cards)
    doublings = bits.size(run & counts >> 1 & ~counts) + 2 * bits.size(run & counts >> 2)
    return bits.size(run) * _POWERS_OF_THREE[bits.size(run & counts >> 1 & counts)] << doublings


@inlined
def runs(cards: int, rules: Rules) -> int:
    ranks, points = ranks_in_runs(cards, rules), 0
    while True:  # no run scores 0 like any other, which saves a branch that cannot be predicted
        run = lowest_run(ranks, rules)
        points += run_points(cards, run)
        ranks ^= run
        if not ranks:
            return points


@inlined
def flush(hand: int, up: int, crib: int) -> int:
    """The cards that score a point each as a flush."""
    suit = of_suit(suit_of(bits.lowest(hand)))
    counts = (hand & ~suit == 0) & ((crib == 0) | (up & suit != 0))
    return (hand | up) & suit & -int(counts)


@inlined
def matching_jacks(hand: int, up: int) -> int:
    """His scrib, or his nobs: the jacks in the hand that have an up card's suit."""
    for width in (32, 16, 8, 4):
        up |= up >> width
    return hand & (up & 15) << 4 * Rank.JACK


@inlined
def rank_points(cards: int, rules: Rules) -> int:
    """The part of a show that suits do not change."""
    return sums(cards, rules) + pairs(cards) + runs(cards, rules)


@inlined
def suit_points(hand: int, up: int, crib: int) -> int:
    return bits.size(flush(hand, up, crib)) + bits.size(matching_jacks(hand, up))


@inlined
def show(hand: int, up: int, crib: int, rules: Rules) -> int:
    """What a hand, or with `crib` 1 the dealer's extra hand, scores with the up cards."""
    return rank_points(hand | up, rules) + suit_points(hand, up, crib)


@kernel
def mean_show(hand: int, unseen: int, rules: Rules) -> float:
    """A hand's mean show, with any one of `unseen` as the up card."""
    total = 0
    for rank in range(13):
        alike = unseen & of_rank(rank)
        total += bits.size(alike) * rank_points(hand | alike & -alike, rules)
    for suit in range(4):
        alike = unseen & of_suit(suit)
        total += bits.size(alike) * suit_points(hand, alike & -alike, 0)
    return total / bits.size(unseen)


@inlined
def fitting(count: int, rules: Rules) -> int:
    """The cards that would not take this count past 31."""
    room = LIMIT - count
    return FULL_PACK >> 4 * (13 - room) * (room < highest_value(rules))


@inlined
def extended(trail: int, card: int) -> int:
    return trail << 4 | rank_of(card) + 1


@inlined
def trailing_pairs(trail: int) -> int:
    """2, 6 or 12 if the last two, three or four cards are of one rank."""
    repeats = bits.lowest(trail ^ trail >> 4) >> 2
    return repeats * (repeats + 1)


@inlined
def trailing_run(trail: int, rules: Rules) -> int:
    """The length of the longest run that the last cards make, in any order."""
    ranks = run = longest = 0
    for length in range(1, LONGEST_RUN + 1):
        if length == 5 and not trail:
            break
        ranks |= 1 << (trail & 15) >> 1
        run = run << rules.step | 1
        if length >= 3 and ranks == run * (ranks & -ranks):
            longest = length
        trail >>= 4
    return longest


@inlined
def pegged(trail: int, count: int, rules: Rules) -> int:
    """What the card that made this trail and count scores, without any go."""
    points = sum_points(count, rules) + 2 * (count == LIMIT)
    return points + trailing_pairs(trail) + trailing_run(trail, rules)

"""Counting the ways to share the unseen cards among three seats, and drawing one of them.

The cards fall into four lots, one for each suit. A **split** says how many of a lot go to each
seat, as `10 * first + second`; the third has the rest. Splits add like the numbers that they are
written as: a carry would leave the third seat nine cards short, so it never reaches the target.
The last two lots are tabulated by their sum, and every split of the first two is looked up there.
"""

from math import comb

import numpy as np

from simlib.authoring import (
    Array,
    Chance,
    Record,
    array,
    bits,
    draw_many,
    field,
    fraction,
    inlined,
    kernel,
)

OTHERS, SPLITS = 3, 89
_CHOOSE = np.array([[comb(n, k) for k in range(25)] for n in range(25)], np.int64)


class DealCounts(Record):
    """The constraints on three hands, and the counts of the deals that meet them.

    A seat's claim, which is its bid, is true if any one lot meets it.
    """

    room: Array = array(OTHERS, "How many unseen cards each seat holds")
    lacks: Array = array(OTHERS, "The cards that each seat cannot hold")
    trumps: int = field("The trumps, which may be lacked apart from the rest of their lot")
    shared: int = field("Cards outside the lots, which count towards a claim in any of them")
    lots: Array = array(4, "The other unseen cards")
    least: Array = array((4, OTHERS), "The fewest of a lot and the shared cards that a seat has")
    claim: Array = array((4, OTHERS), "How many of them would make a seat's claim true")
    claimants: int = field("The seats whose claims must be true, as a mask")
    hands: Array = array(OTHERS, "The cards drawn")

    ways: Array = array((4, SPLITS), "By lot and split: the ways to deal it")
    meets: Array = array((4, SPLITS), "By lot and split: the claims that it meets", np.int8)
    splits: Array = array((4, SPLITS), "Each lot's possible splits, rising", np.int8)
    lengths: Array = array(4, "How many those are")
    tail: Array = array((8, SPLITS), "Ways for the last two lots, by claims met and summed split")
    by_first: Array = array(SPLITS, "Deals, by the place of the first lot's split in its list")
    by_shared: Array = array(SPLITS, "Deals, by the split of the shared cards")
    total: int = field("Deals, given the split of the shared cards that was last counted")


DEAL_COUNTS = DealCounts.dtype()


@inlined
def _ways(census: DealCounts, cards: int, first: int, second: int) -> int:
    """The ways to split cards that are all alike to the three seats."""
    size = bits.size(cards)
    third = size - first - second
    if min(first, second, third) < 0:
        return 0
    lacks = census.lacks[0] * (first > 0) | census.lacks[1] * (second > 0)
    lacks |= census.lacks[2] * (third > 0)
    return _CHOOSE[size, first] * _CHOOSE[size - first, second] * (cards & lacks == 0)


@inlined
def _stray_trumps(census: DealCounts, lot: int) -> int:
    """The queen and jack in a plain suit's lot, if anybody's void sets them apart."""
    voids = lot & (census.lacks[0] | census.lacks[1] | census.lacks[2])
    return lot & census.trumps if voids and lot & ~census.trumps else 0


@kernel
def _list_splits(census: DealCounts, lot: int, given: tuple[int, int, int]) -> None:
    """List a lot's possible splits, with the ways to deal each and the claims that it meets."""
    cards, least, claim = census.lots[lot], census.least[lot], census.claim[lot]
    size = bits.size(cards)
    strays = _stray_trumps(census, cards)
    length = 0
    most = census.room[0] - given[0], census.room[1] - given[1], census.room[2] - given[2]
    for split in range(SPLITS):
        census.ways[lot, split] = 0
    for first in range(max(size - most[1] - most[2], 0), min(size, most[0]) + 1):
        for second in range(max(size - first - most[2], 0), min(size - first, most[1]) + 1):
            a, b, c = first + given[0], second + given[1], size - first - second + given[2]
            if a < least[0] or b < least[1] or c < least[2]:
                continue
            ways = _ways(census, cards ^ strays, first, second)
            if strays:
                ways = 0
                for x in range(bits.size(strays) + 1):
                    for y in range(bits.size(strays) + 1 - x):
                        rest = _ways(census, cards ^ strays, first - x, second - y)
                        ways += _ways(census, strays, x, y) * rest
            split = 10 * first + second
            met = (a >= claim[0]) | (b >= claim[1]) << 1 | (c >= claim[2]) << 2
            census.ways[lot, split] = ways
            census.meets[lot, split] = met & census.claimants
            census.splits[lot, length] = split
            length += ways > 0
    census.lengths[lot] = length


@inlined
def _tabulate_tail(census: DealCounts, target: int) -> None:
    """Count the ways to deal the last two lots, by the claims met and the summed split."""
    tail, ways, meets = census.tail, census.ways, census.meets
    for met in range(census.claimants + 1):
        for split in range(SPLITS):
            tail[met, split] = 0
    for place in range(census.lengths[2]):
        third = census.splits[2, place]
        weight, met = ways[2, third], meets[2, third]
        for other in range(census.lengths[3]):
            fourth = census.splits[3, other]
            if third + fourth > target:
                break
            tail[met | meets[3, fourth], third + fourth] += weight * ways[3, fourth]
    for seat in range(OTHERS):  # from "meets just these claims" to "meets at least these"
        for claims in range(census.claimants + 1):
            if bits.has(claims & census.claimants, seat):
                for split in range(SPLITS):
                    tail[claims ^ 1 << seat, split] += tail[claims, split]


@inlined
def _completions(census: DealCounts, unmet: int, left: int, second: int) -> int:
    """Deals in which the second lot has this split, with `left` to come from it and the tail."""
    rest = census.tail[unmet & ~census.meets[1, second], left - second]
    return census.ways[1, second] * rest


@inlined
def _target(census: DealCounts, shared: int) -> int:
    """The split that the lots must add up to, given that of the shared cards."""
    return 10 * census.room[0] + census.room[1] - shared


@kernel
def _count_lots(census: DealCounts, shared: int) -> int:
    """The ways to deal the lots, given the split of the shared cards."""
    a, b = divmod(shared, 10)
    given = (a, b, bits.size(census.shared) - a - b)
    for lot in range(4):
        _list_splits(census, lot, given)
    target = _target(census, shared)
    total = 0
    _tabulate_tail(census, target)
    for place in range(census.lengths[0]):
        first = census.splits[0, place]
        unmet, deals = census.claimants & ~census.meets[0, first], 0
        for other in range(census.lengths[1]):
            second = census.splits[1, other]
            if first + second > target:
                break
            deals += _completions(census, unmet, target - first, second)
        census.by_first[place] = deals * census.ways[0, first]
        total += census.by_first[place]
    census.total = total
    return total


@kernel
def count_deals(census: DealCounts) -> int:
    """Count the deals that meet the constraints."""
    size = bits.size(census.shared)
    total = 0
    for split in range(SPLITS):
        census.by_shared[split] = 0
    for first in range(min(size, census.room[0]) + 1):
        for second in range(max(size - first - census.room[2], 0), census.room[1] + 1):
            ways = _ways(census, census.shared, first, second)
            if ways:
                split = 10 * first + second
                census.by_shared[split] = ways * _count_lots(census, split)
                total += census.by_shared[split]
    return total


@inlined
def _random_below(chance: Chance, total: int) -> int:
    return int(fraction(chance) * total)


@inlined
def _weighted_index(weights: Array, ticket: int) -> int:
    """The index at which the running sum of `weights` first passes `ticket`."""
    place = 0
    while ticket >= weights[place]:
        ticket -= weights[place]
        place += 1
    return place


@kernel
def _hand_out(census: DealCounts, chance: Chance, cards: int, first: int, second: int) -> None:
    """Deal `first` and `second` of `cards` at random to two seats, and the rest to the third."""
    to_first = draw_many(chance, cards, first)
    to_second = draw_many(chance, cards ^ to_first, second)
    census.hands[0] |= to_first
    census.hands[1] |= to_second
    census.hands[2] |= cards ^ to_first ^ to_second


@kernel
def _deal_lot(census: DealCounts, chance: Chance, lot: int, split: int) -> None:
    first, second = divmod(split, 10)
    strays = _stray_trumps(census, census.lots[lot])
    cards = census.lots[lot] ^ strays
    if not strays:
        _hand_out(census, chance, cards, first, second)
        return
    ticket = _random_below(chance, census.ways[lot, split])
    for x in range(bits.size(strays) + 1):
        for y in range(bits.size(strays) + 1 - x):
            ticket -= _ways(census, strays, x, y) * _ways(census, cards, first - x, second - y)
            if ticket < 0:
                _hand_out(census, chance, strays, x, y)
                _hand_out(census, chance, cards, first - x, second - y)
                return


@kernel
def draw_deal(census: DealCounts, chance: Chance, total: int) -> None:
    """Fill `hands` with any deal, all equally likely. `total` is from `count_deals`."""
    census.hands[0] = census.hands[1] = census.hands[2] = shared = 0
    if census.shared:
        shared = _weighted_index(census.by_shared, _random_below(chance, total))
        _hand_out(census, chance, census.shared, shared // 10, shared % 10)
        _count_lots(census, shared)
    place = _weighted_index(census.by_first, _random_below(chance, census.total))
    split = census.splits[0, place]
    _deal_lot(census, chance, 0, split)
    left = _target(census, shared) - split
    unmet = census.claimants & ~census.meets[0, split]

    ticket = _random_below(chance, census.by_first[place] // census.ways[0, split])
    for place in range(census.lengths[1]):
        split = census.splits[1, place]
        ticket -= _completions(census, unmet, left, split)
        if ticket < 0:
            break
    _deal_lot(census, chance, 1, split)
    left, unmet = left - split, unmet & ~census.meets[1, split]

    ticket = _random_below(chance, census.tail[unmet, left])
    for place in range(census.lengths[2]):
        split = census.splits[2, place]
        if unmet & (census.meets[2, split] | census.meets[3, left - split]) == unmet:
            ticket -= census.ways[2, split] * census.ways[3, left - split]
            if ticket < 0:
                break
    _deal_lot(census, chance, 2, split)
    _deal_lot(census, chance, 3, left - split)

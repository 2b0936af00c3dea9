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
_SEVENTHS = np.array([total // 7 * (total % 7 == 0) for total in range(64)])
_POWERS_OF_THREE = 3 ** np.arange(5)
_HIGHEST_SUM = 200  # more than any show adds up to
_TOTALS = Record.dtype(ways=(np.int32, (_HIGHEST_SUM + 1,)))


@inlined
def next_combination(places: int) -> int:
    """The next larger mask with as many bits set (Gosper's hack)."""
    carried = places + (places & -places)
    return carried | (places ^ carried) >> bits.lowest(places) + 2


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
def _whole_sevens(total: int) -> int:
    """`total // 7`: exact up to 200, and quicker than signed division."""
    return total * 293 >> 11


@inlined
def _seventh(total: int) -> int:
    """A seventh of a multiple of 7, else 0."""
    seventh = _whole_sevens(total)
    return seventh * (7 * seventh == total)


@inlined
def _ways_to_add_up(cards: int, rules: Rules) -> int:
    """The number of subsets with each sum: nibble n for sum n, at most 10 with five cards."""
    ways = 1
    while cards:
        ways = bits.wrapping_add(ways, ways << 4 * card_value(bits.lowest(cards), rules))
        cards = bits.without_lowest(cards)
    return ways


@inlined
def _fifteens(cards: int, rules: Rules) -> int:
    return 2 * bits.shift_down(_ways_to_add_up(cards, rules), 60)


@inlined
def _sevens_by_subset(cards: int, highest: int, rules: Rules) -> int:
    """The points for multiples of 7, by visiting every subset.

    The order is Gray code, in which one card comes or goes at each step.
    """
    points = total = 0
    for subset in range(1, 1 << bits.size(cards)):
        place = bits.lowest(subset)
        value = card_value(bits.nth(cards, place), rules)
        total += -value if bits.has(subset, place + 1) else value
        points += _seventh(total) * (total <= highest)
    return points


@inlined
def _sevens_of_four(cards: int, rules: Rules) -> int:
    """The points for multiples of 7 in the usual four cards, with no loop left once compiled."""
    a, b = card_value(bits.nth(cards, 0), rules), card_value(bits.nth(cards, 1), rules)
    c, d = card_value(bits.nth(cards, 2), rules), card_value(bits.nth(cards, 3), rules)
    points = 0
    for some in (0, a, b, a + b):
        for more in (0, c, d, c + d):
            points += _SEVENTHS[some + more & 63]
    return points


@kernel
def _sevens_by_total(cards: int, highest: int, rules: Rules) -> int:
    """The points for multiples of 7, from the ways to make each total: quicker with many cards."""
    ways = blank(_TOTALS).ways
    reach = 0
    ways[0] = 1
    while cards:
        value = card_value(bits.lowest(cards), rules)
        cards = bits.without_lowest(cards)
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
    if bits.size(cards) == 4 and highest >= len(_SEVENTHS):
        points = _sevens_of_four(cards, rules)
    elif bits.size(cards) < 8:
        points = _sevens_by_subset(cards, highest, rules)
    else:
        points = _sevens_by_total(cards, highest, rules)
    if not rules.lone_seven and highest >= 7:
        points -= bits.size(cards & of_rank(Rank.SEVEN))
    return points


@inlined
def sums(cards: int, rules: Rules) -> int:
    """The show's points for sums: fifteens in cribbage, and multiples of 7 in Scribblage."""
    return _fifteens(cards, rules) if rules.fifteens else _sevens(cards, rules)


@inlined
def pairs(cards: int) -> int:
    """The show's points for pairs."""
    neighbours = bits.size(cards & cards >> 1 & CLUBS * 7)
    apart = bits.size(cards & cards >> 2 & CLUBS * 3) + bits.size(cards & cards >> 3 & CLUBS)
    return 2 * (neighbours + apart)


@inlined
def ranks_in_runs(cards: int, rules: Rules) -> int:
    ranks = ranks_held(cards)
    gap = 4 * rules.step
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
    """The points for one run: its length, times the ways to choose its cards."""
    counts = rank_counts(cards)
    doublings = bits.size(run & counts >> 1 & ~counts) + 2 * bits.size(run & counts >> 2)
    return bits.size(run) * _POWERS_OF_THREE[bits.size(run & counts >> 1 & counts)] << doublings


@inlined
def runs(cards: int, rules: Rules) -> int:
    """The show's points for runs."""
    ranks = ranks_in_runs(cards, rules)
    points = 0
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


@inlined
def of_value(value: int, rules: Rules) -> int:
    """The cards of this value, which may be any number from -15 to 31."""
    cards = (15 if value < highest_value(rules) else FULL_PACK) << 4 * (value - 1 & 15)
    return cards & FULL_PACK & -int((value >= 1) & (value <= highest_value(rules)))


@inlined
def _fifteens_added(hand: int, ups: int, rules: Rules) -> int:
    ways = _ways_to_add_up(hand, rules)
    counts = rank_counts(ups)
    fifteens = 0
    for rank in range(13):
        value = rank + 1 if rank < 10 else min(rank + 1, highest_value(rules))
        fifteens += (ways >> 4 * (15 - value) & 15) * (counts >> 4 * rank & 15)
    return 2 * fifteens


@inlined
def _sevens_added(hand: int, ups: int, rules: Rules) -> int:
    """The points for multiples of 7 that each of `ups` would add to the hand, summed.

    Only two values bring a given subset of the hand to a multiple of 7.
    """
    highest = rules.highest_sum if rules.highest_sum else _HIGHEST_SUM
    points = total = 0
    for subset in range(1, (1 << bits.size(hand)) + 1):
        below = _whole_sevens(total)
        for seventh in (below + 1, below + 2):
            making = bits.size(ups & of_value(7 * seventh - total, rules))
            points += seventh * making * (7 * seventh <= highest)
        place = bits.lowest(subset)
        value = card_value(bits.nth(hand, place), rules)
        total += -value if bits.has(subset, place + 1) else value
    is_lone_barred = (rules.lone_seven == 0) & (highest >= 7)
    return points - is_lone_barred * bits.size(ups & of_rank(Rank.SEVEN))


@inlined
def _pairs_and_runs_added(hand: int, ups: int, rules: Rules) -> int:
    ranks = ranks_held(hand)
    gap = 4 * rules.step
    before = runs(hand, rules)
    under = ranks >> gap
    over = ranks << gap
    points = 0
    rest = hand
    joining = (under & under >> gap | under & over | over & over << gap) & ranks_held(ups)
    while joining:
        alike = ups & 15 * (joining & -joining)
        joining = bits.without_lowest(joining)
        points += bits.size(alike) * (runs(hand | alike & -alike, rules) - before)
    while rest:
        points += 2 * bits.size(ups & of_rank(rank_of(bits.lowest(rest))))
        rest = bits.without_lowest(rest)
    return points


@inlined
def points_added_by(ups: int, hand: int, rules: Rules) -> int:
    """The sum of what each of `ups` would add to a kept hand's show, without scoring each."""
    total = _fifteens_added(hand, ups, rules) if rules.fifteens else _sevens_added(hand, ups, rules)
    total += _pairs_and_runs_added(hand, ups, rules) + bits.size(flush(hand, ups, 0) & ups)
    return total + bits.size(ups & CLUBS * (hand >> 4 * Rank.JACK & 15))


@inlined
def mean_show_from(shown: int, hand: int, unseen: int, rules: Rules) -> float:
    """`mean_show`, for a caller that knows what the hand shows with no up card."""
    return (bits.size(unseen) * shown + points_added_by(unseen, hand, rules)) / bits.size(unseen)


@kernel
def mean_show(hand: int, unseen: int, rules: Rules) -> float:
    """A kept hand's mean show, with any one of `unseen` as the up card."""
    return mean_show_from(show(hand, 0, 0, rules), hand, unseen, rules)


@inlined
def fitting_cards(count: int, rules: Rules) -> int:
    """The cards that would not take this count past 31."""
    room = LIMIT - count
    return FULL_PACK >> 4 * (13 - room) * (room < highest_value(rules))


@inlined
def extend_trail(trail: int, card: int) -> int:
    """The trail, which holds this count's ranks in four bits each, with `card` played on it."""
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
def pegging_candidates(trail: int, count: int, rules: Rules) -> int:
    """Every card that would peg if played next, and a few that would not."""
    last, before = trail & 15, trail >> 4 & 15
    cards = 15 << 4 * last >> 4 | of_value(LIMIT - count, rules)
    if rules.fifteens:
        cards |= of_value(max(15 - count, 0), rules)
    else:
        short = 7 - count + 7 * _whole_sevens(count)
        cards |= of_value(short, rules) | of_value(short + 7, rules)
    if before and before != last:  # a run of n cards spans n - 1 steps
        reach = rules.step * min(bits.highest(trail) // 4 + 1, LONGEST_RUN - 1)
        low = max(max(last, before) - reach, 1)
        high = min(min(last, before) + reach, 13)
        cards |= (1 << 4 * high) - 1 & -(1 << 4 * low - 4)
    return cards


@inlined
def pegging_points(trail: int, count: int, rules: Rules) -> int:
    """What the card that made this trail and count scores, without any go."""
    points = sum_points(count, rules) + 2 * (count == LIMIT)
    return points + trailing_pairs(trail) + trailing_run(trail, rules)

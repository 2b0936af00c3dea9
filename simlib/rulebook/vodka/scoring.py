"""Runs, sets and flushes, what they cost an opponent, and his best lay-off."""

from simlib.authoring import (
    CLUBS,
    FULL_PACK,
    Rank,
    bits,
    inlined,
    kernel,
    of_ranks,
    of_suit,
    rank_of,
    ranks_with,
)
from simlib.rulebook.vodka.largest_subset import (
    HIGH_ACE,
    dearest_value,
    dearest_vodka,
    run_ranks,
    run_starts,
    shortfall,
)
from simlib.rulebook.vodka.state import Counting, Layoff, Rules

# Cards whose value has the bit 1, 2, 4 or 8.
_VALUE_BITS = tuple(
    sum(15 << 4 * rank for rank in Rank if min(rank + 1, 10) >> bit & 1) for bit in range(4)
)


@inlined
def has_run(hand: int, rules: Rules) -> bool:
    return run_starts(run_ranks(hand, rules), rules.run_length) != 0


@inlined
def has_set(hand: int) -> bool:
    return ranks_with(hand, 3) != 0


@inlined
def has_flush(hand: int, rules: Rules) -> bool:
    longest = 0
    for suit in range(4):
        longest = max(longest, bits.size(hand & of_suit(suit)))
    return longest >= rules.flush_size


@inlined
def is_vodka(hand: int, rules: Rules) -> bool:
    """Whether a mask of cards holds no run, set or flush."""
    return not (has_run(hand, rules) | has_set(hand) | has_flush(hand, rules))


@inlined
def largest_vodka(rules: Rules) -> int:
    """The most cards that a Vodka can hold: so many a suit, and two a rank."""
    return min(4 * (rules.flush_size - 1), 2 * (13 - 13 // rules.run_length))


@inlined
def ranks_in_runs(hand: int, rules: Rules) -> int:
    """The ranks that are in a run. An ace that ends one is at HIGH_ACE."""
    starts = run_starts(run_ranks(hand, rules), rules.run_length)
    ranks = starts | starts << 4 | starts << 8
    return ranks | ranks << 4 * (rules.run_length - 3)


@inlined
def _aces_low(ranks: int, rules: Rules) -> int:
    """`ranks` with a high ace moved back to the ace's own place."""
    return (ranks | ranks >> HIGH_ACE & rules.aces_high) & CLUBS


@inlined
def in_runs(hand: int, rules: Rules) -> int:
    return hand & of_ranks(_aces_low(ranks_in_runs(hand, rules), rules))


@inlined
def in_sets(hand: int) -> int:
    return hand & of_ranks(ranks_with(hand, 3))


@inlined
def _suits_with(hand: int, count: int) -> int:
    suits = 0
    for suit in range(4):
        suits |= of_suit(suit) if bits.size(hand & of_suit(suit)) >= count else 0
    return suits


@inlined
def in_flushes(hand: int, rules: Rules) -> int:
    return hand & _suits_with(hand, rules.flush_size)


@kernel
def offending(hand: int, rules: Rules) -> int:
    """The mask of the cards that are in a run, set or flush."""
    return in_runs(hand, rules) | in_sets(hand) | in_flushes(hand, rules)


@inlined
def _ranks_that_make_a_run(ranks: int, length: int) -> int:
    """The ranks that would complete a run of `length` with `ranks`.

    Bit 4r of `below2` is set if the two ranks below r are held, and so on.
    """
    below1, above1 = ranks << 4, ranks >> 4
    below2, above2 = below1 & ranks << 8, above1 & ranks >> 8
    if length == 3:
        return below2 | below1 & above1 | above2
    below3, above3 = below2 & ranks << 12, above2 & ranks >> 12
    if length == 4:
        return below3 | below2 & above1 | below1 & above2 | above3
    return below3 & (ranks << 16 | above1) | below2 & above2 | above3 & (below1 | ranks >> 16)


@inlined
def fitting_cards(vodka: int, rules: Rules) -> int:
    """The cards of which any one could join a Vodka and leave it one."""
    running = _ranks_that_make_a_run(run_ranks(vodka, rules), rules.run_length)
    ranks = _aces_low(running, rules) | ranks_with(vodka, 2)
    return FULL_PACK & ~(vodka | of_ranks(ranks) | _suits_with(vodka, rules.flush_size - 1))


@inlined
def card_value(card: int) -> int:
    return min(rank_of(card) + 1, 10)


@kernel
def value(cards: int) -> int:
    """What a mask of cards adds up to, with an ace as 1 and a court card as 10."""
    total = 0
    for bit in range(4):
        total += bits.size(cards & _VALUE_BITS[bit]) << bit
    return total


@kernel
def excess(hand: int, rules: Rules) -> int:
    """The cheapest cards whose removal leaves a Vodka."""
    return hand ^ dearest_vodka(hand, rules)


@kernel
def penalty_cards(hand: int, rules: Rules) -> int:
    """The cards that an opponent pays for."""
    if rules.counting == Counting.ALL:
        return hand
    return offending(hand, rules) if rules.counting == Counting.OFFENDING else excess(hand, rules)


@kernel
def count(hand: int, rules: Rules) -> int:
    """The points that an opponent pays for this hand."""
    if rules.counting == Counting.EXCESS:  # the sum is quicker to find than the cards
        return value(hand) - dearest_value(hand, rules)
    return value(penalty_cards(hand, rules))


@kernel
def _fewest_to_lay_off(hand: int, choices: int, floor: int, rules: Rules) -> int:
    """At least how many of `choices` must go to bring the count to `floor`, the least it can be."""
    if rules.counting != Counting.EXCESS:
        return 1
    # Whatever no Vodka has room for is laid off or paid for, and at `floor` no choice is paid for.
    surplus = shortfall(hand, bits.size(hand), rules)
    payable = hand & ~choices
    while payable and card_value(bits.lowest(payable)) <= floor:
        floor -= card_value(bits.lowest(payable))
        surplus = surplus - 1
        payable = bits.without_lowest(payable)
    return max(surplus, 1)


@kernel
def best_layoff(hand: int, vodka: int, rules: Rules) -> int:
    """The cards to lay off: for the lowest count, then the fewest cards, then the lowest.

    Choices are tried lowest first, so the first of equals is the one to keep.
    """
    if rules.layoff == Layoff.NONE:
        return 0
    useful = fitting_cards(vodka, rules) & hand
    if rules.counting != Counting.ALL:
        useful &= offending(hand, rules)
    cumulative = rules.layoff == Layoff.CUMULATIVE
    best = 0
    best_count = count(hand, rules)
    laid, above = 0, useful
    while True:
        choices = above & fitting_cards(vodka | laid, rules) if cumulative else above
        # Laying off more never raises the count, so this is the least that the branch can reach.
        floor = count(hand & ~(laid | choices), rules) if choices else best_count + 1
        more = _fewest_to_lay_off(hand ^ laid, choices, floor, rules) if floor == best_count else 1
        if (floor, bits.size(laid) + more) < (best_count, bits.size(best)):
            card = bits.lowest(choices)
            laid |= 1 << card
            left = count(hand ^ laid, rules)
            if (left, bits.size(laid)) < (best_count, bits.size(best)):
                best, best_count = laid, left
        elif laid:
            card = bits.highest(laid)
            laid ^= 1 << card
        else:
            return best
        above = useful & -2 << card

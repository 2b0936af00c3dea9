"""Finding the largest or most valuable Vodka among some cards, such as a hand and the pile."""

from simlib.authoring import CLUBS, bits, inlined, kernel, of_ranks, ranks_held
from simlib.rulebook.vodka.state import Rules

# A card weighs its rank, from 1 for an ace, but no more than this.
_BY_NUMBER, _BY_VALUE = 1, 10
_ANY_WEIGHT = 1000
HIGH_ACE = 52  # its place in a set of ranks, above the king's


@inlined
def run_ranks(cards: int, rules: Rules) -> int:
    """The ranks held, with an ace at both ends if it can be high."""
    ranks = ranks_held(cards)
    return ranks | (ranks & rules.aces_high) << HIGH_ACE


@inlined
def run_starts(ranks: int, length: int) -> int:
    """The ranks at which a run of `length` begins."""
    starts = ranks & ranks >> 4 & ranks >> 8
    return starts & starts >> 4 * (length - 3)


@inlined
def _max_size(cards: int, rules: Rules) -> int:
    """The most of `cards` that hold no set and no flush.

    Whichever suits we call full, no more can be kept than fill those and take two a rank from the
    others. By the max-flow min-cut theorem, the least such limit can be reached. Two a rank binds
    only with one suit full, or none.
    """
    c = cards & CLUBS
    d = cards >> 1 & CLUBS
    h = cards >> 2 & CLUBS
    s = cards >> 3 & CLUBS
    size = bits.size(cards)
    full = rules.flush_size - 1
    by_suits = thirds = saved = 0
    for suit, others in ((c, d & h & s), (d, c & h & s), (h, c & d & s), (s, c & d & h)):
        by_suits += min(bits.size(suit), full)
        thirds += bits.size(others)
        saved = max(saved, bits.size(suit) + bits.size(others) - full)
    return min(by_suits, size - max(saved, thirds - 2 * bits.size(c & d & h & s)))


@inlined
def _max_weight(cards: int, scale: int, rules: Rules) -> int:
    """The greatest weight of a subset with no set or flush.

    Keeping as many as possible of the high ranks never makes the subset smaller.
    """
    total = _max_size(cards, rules)
    for rank in range(1, scale):
        total += _max_size(cards & -1 << 4 * rank, rules)
    return total


@kernel
def _without_runs(cards: int, least: int, enough: int, scale: int, rules: Rules) -> int:
    """`cards` less whole ranks, so that no run is left and the weight is greatest, or `enough`.

    0 if that cannot be `least`. Each rank of the lowest run is tried in turn, from its top down.
    """
    held = run_ranks(cards, rules)
    dropped = 0
    best = 0
    while True:
        kept = cards & of_ranks((held ^ dropped) & ~(dropped >> HIGH_ACE))
        weight = _max_weight(kept, scale, rules)
        starts = run_starts(held ^ dropped, rules.run_length)
        enough = enough if dropped else min(enough, weight)  # giving up ranks never adds weight
        if weight >= least and starts:
            dropped |= 1 << bits.lowest(starts) + 4 * (rules.run_length - 1)
            continue
        if weight >= least:
            best, least = kept, weight + 1
        while dropped and least <= enough:
            last = bits.highest(dropped)
            dropped ^= 1 << last
            if last > bits.lowest(run_starts(held ^ dropped, rules.run_length)):
                dropped |= 1 << last - 4
                break
        else:
            return best


@inlined
def _trim(kept: int, weight: int, scale: int, rules: Rules) -> int:
    """Drop every card that `weight` can be reached without, which leaves no set or flush."""
    untried = kept
    fewest = weight if scale == _BY_NUMBER else 0
    while untried and bits.size(kept) > fewest:
        card = 1 << bits.highest(untried)
        untried ^= card
        kept ^= card & -int(_max_weight(kept ^ card, scale, rules) >= weight)
    return kept


@kernel
def holds_vodka(cards: int, size: int, rules: Rules) -> bool:
    """Whether some `size` of `cards`, 1 or more, are a Vodka."""
    return _without_runs(cards, size, size, _BY_NUMBER, rules) != 0


@kernel
def shortfall(cards: int, size: int, rules: Rules) -> int:
    """How many more cards, of the right kind, `cards` need before `size` of them are a Vodka."""
    return size - min(_max_size(_without_runs(cards, 1, size, _BY_NUMBER, rules), rules), size)


@kernel
def vodka_in(cards: int, size: int, rules: Rules) -> int:
    """The mask of some `size` of `cards` that are a Vodka, or 0 if none are."""
    return _trim(_without_runs(cards, size, size, _BY_NUMBER, rules), size, _BY_NUMBER, rules)


@kernel
def dearest_value(cards: int, rules: Rules) -> int:
    """The most that a Vodka among `cards` adds up to."""
    return _max_weight(_without_runs(cards, 1, _ANY_WEIGHT, _BY_VALUE, rules), _BY_VALUE, rules)


@kernel
def dearest_vodka(cards: int, rules: Rules) -> int:
    """The Vodka among `cards` that adds up to the most."""
    kept = _without_runs(cards, 1, _ANY_WEIGHT, _BY_VALUE, rules)
    return _trim(kept, _max_weight(kept, _BY_VALUE, rules), _BY_VALUE, rules)

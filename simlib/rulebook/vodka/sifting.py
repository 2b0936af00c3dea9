"""Finding the Vodkas hidden in a heap of cards, such as a hand with the whole pile."""

from simlib.core import bits
from simlib.core.cards import CLUBS, of_ranks, ranks_held, ranks_with
from simlib.core.jit import kernel
from simlib.rulebook.vodka.scoring import run_starts
from simlib.rulebook.vodka.state import Rules


@kernel
def _room(cards: int, rules: Rules) -> int:
    """The most of `cards` that hold no set and no flush.

    Whichever suits we call full, no more can be kept than fill those and take two a rank from the
    others. By the max-flow min-cut theorem, the least such limit can be reached.
    """
    most = bits.size(cards)
    for full in range(16):
        others = cards & ~(CLUBS * full)
        two_a_rank = bits.size(ranks_held(others) | ranks_with(others, 2) << 1)
        most = min(most, bits.size(full) * (rules.flush_size - 1) + two_a_rank)
    return most


@kernel
def _without_runs(cards: int, fewest: int, enough: int, rules: Rules) -> int:
    """Give up whole ranks until no run is left, so as to leave the most room, or `enough`.

    0 if that cannot be `fewest`. Each rank of the lowest run is tried in turn, from its top down.
    """
    held, dropped, best = ranks_held(cards), 0, 0
    while True:
        kept = cards & of_ranks(held ^ dropped)
        room, starts = _room(kept, rules), run_starts(held ^ dropped, rules.run_length)
        if room >= fewest and starts:
            dropped |= 1 << bits.lowest(starts) + 4 * (rules.run_length - 1)
            continue
        if room >= fewest:
            best, fewest = kept, room + 1
        while dropped and fewest <= enough:
            last = bits.highest(dropped)
            dropped ^= 1 << last
            if last > bits.lowest(run_starts(held ^ dropped, rules.run_length)):
                dropped |= 1 << last - 4
                break
        else:
            return best


@kernel
def holds_vodka(cards: int, size: int, rules: Rules) -> bool:
    """Whether some `size` of `cards`, 1 or more, are a Vodka."""
    return _without_runs(cards, size, size, rules) != 0


@kernel
def shortfall(cards: int, size: int, rules: Rules) -> int:
    """How many more cards, of the right kind, `cards` need before `size` of them are a Vodka."""
    return max(size - _room(_without_runs(cards, 1, size, rules), rules), 0)


@kernel
def vodka_in(cards: int, size: int, rules: Rules) -> int:
    """The mask of some `size` of `cards` that are a Vodka, or 0 if none are."""
    untried = kept = _without_runs(cards, size, size, rules)
    while bits.size(kept) > size and untried:
        card = 1 << bits.highest(untried)
        untried ^= card
        if _room(kept ^ card, rules) >= size:
            kept ^= card
    return kept

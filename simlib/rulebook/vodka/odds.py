"""The chance that a hand as dealt is a Vodka."""

from itertools import product
from math import comb

import numpy as np

from simlib.authoring import Deal, Wide, inlined
from simlib.rulebook.vodka.scoring import is_vodka
from simlib.rulebook.vodka.state import Rules

OUTCOMES = ("vodka", "not-vodka")

ODDS_HEADING = "whether a hand of {cards} is a Vodka as dealt"
ODDS_LABELS = {"vodka": "a Vodka", "not-vodka": "not a Vodka"}
ODDS_NOTE = "A Vodka has no run, no set and no flush. The pile is left out."


@inlined
def outcome(rules: Rules, hand: Wide, up: int, crib: int) -> int:
    return int(not is_vodka(hand[0], rules))


def count_without(
    rules: Rules, deal: Deal, runs: bool = True, sets: bool = True, flushes: bool = True
) -> int:
    """How many hands have none of the combinations named.

    Goes up the ranks, counting the ways to each length of the current run and of each suit, for
    hands without an ace and with one.
    """
    run = int(rules.run_length) if runs else 14
    flush = int(rules.flush_size) if flushes else min(deal.size, 13) + 1
    ways = np.zeros((run, *[flush] * 4, 2), np.int64)
    ways[0, 0, 0, 0, 0, 0] = 1
    for rank in range(13):
        cards = range(4 * rank, 4 * rank + 4)
        choices = [[1] if c in deal.holding else [0] if c in deal.dead else [0, 1] for c in cards]
        following = np.zeros_like(ways)
        for taken in product(*choices):
            if not any(taken):
                following[0] += ways.sum(axis=0)
            elif not sets or sum(taken) < 3:
                before = tuple(slice(0, flush - one) for one in taken)
                after = tuple(slice(one, flush) for one in taken)
                following[(slice(1, run), *after)] += ways[(slice(0, run - 1), *before)]
        ways = following
        if rank == 0:
            ways[1] = ways[1, ..., ::-1].copy()  # a run so far can only be an ace
    if runs and rules.aces_high:
        ways[-1, ..., 1] = 0
    ways = ways.sum(axis=-1)
    sizes = np.indices(ways.shape[1:]).sum(axis=0)
    return int(ways.sum(axis=0)[sizes == deal.size].sum())


def count(rules: Rules, deal: Deal) -> list[int]:
    vodkas = count_without(rules, deal)
    cases = comb(52 - len(deal.holding) - len(deal.dead), deal.size - len(deal.holding))
    return [vodkas, cases - vodkas]

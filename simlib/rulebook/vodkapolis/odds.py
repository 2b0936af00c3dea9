"""The chance that a hand as dealt holds a meld.

Hands without one are counted: the first cards by kind, up to symmetry, and the last few by search.
"""

from itertools import combinations
from math import comb, perm

import numpy as np

from simlib.authoring import Deal, Wide, bits, inlined, kernel, wide
from simlib.rulebook.vodkapolis.melds import ON_LINE, as_masks, has_meld
from simlib.rulebook.vodkapolis.scoring import pack
from simlib.rulebook.vodkapolis.state import CARDS, Rules, Variant
from simlib.rulebook.vodkapolis.symmetry import merge_equivalent_hands

OUTCOMES = ("meld", "no-meld")

ODDS_HEADING = "whether a hand of {cards} holds a meld as dealt"
ODDS_LABELS = {"meld": "at least one meld", "no-meld": "no meld"}
ODDS_NOTE = "Only melds within the hand count, before any card is drawn or taken."

SEARCHED = 4  # the last cards of a hand, which are cheaper to search than to sort into kinds
# Limits that keep a count to a second or two.
MOST_STEPS = 10**9
MOST_SORTED = 5 * 10**6  # pairs of cards in all the hands to be merged at once
MOST_DEAD = 12


@inlined
def outcome(rules: Rules, hand: Wide, up: int, crib: int) -> int:
    return int(not has_meld(hand, rules))


@inlined
def _count_pairs(free: Wide, clashes: np.ndarray, thirds: np.ndarray) -> int:
    """How many pairs of free cards are ruled out by neither table."""
    found = 0
    low, high = free
    while low:
        card = bits.lowest(low)
        low = bits.without_lowest(low)
        found += bits.size(low & ~(clashes[card, 0] | thirds[card, 0]))
        found += bits.size(high & ~(clashes[card, 1] | thirds[card, 1]))
    while high:
        card = 64 + bits.lowest(high)
        high = bits.without_lowest(high)
        found += bits.size(high & ~(clashes[card, 1] | thirds[card, 1]))
    return found


@kernel
def _count_completions(
    thirds: np.ndarray, free: np.ndarray, clashes: np.ndarray, wanted: int
) -> int:
    """The ways to add three or more cards to a hand, in rising order, and make no meld.

    By depth, `free` has the cards still to try, and `clashes` the cards that would make a meld with
    a given card and one held. The caller fills in depth 0.
    """
    found = depth = 0
    while depth >= 0:
        cards = wide.load(free[depth])
        if wide.size(cards) < wanted - depth:
            depth -= 1
            continue
        card = wide.lowest(cards)
        cards = wide.without_lowest(cards)
        wide.store(free[depth], cards)
        cards = wide.minus(cards, wide.load(clashes[depth, card]))
        if wanted - depth == 3:
            found += _count_pairs(cards, clashes[depth], thirds[card])
        else:
            for other in range(card + 1, CARDS):
                before, more = wide.load(clashes[depth, other]), wide.load(thirds[card, other])
                wide.store(clashes[depth + 1, other], wide.union(before, more))
            depth += 1
            wide.store(free[depth], cards)
    return found


class _MeldFreeCounter:
    """Counts hands with no meld, from one pack."""

    def __init__(self, rules: Rules, cards: list[int]) -> None:
        self.wilds = bool(rules.variant == Variant.WILD)
        self.in_pack = np.isin(np.arange(CARDS), cards)
        self.is_meld = np.zeros((CARDS,) * 3, bool)  # by three cards
        for on_line in ON_LINE[rules.variant].T:
            self.is_meld[np.ix_(on_line, on_line, on_line)] = True
        self.thirds = as_masks(self.is_meld)

    def meld_free(self, hands: list[list[int]], size: int) -> np.ndarray:
        """Those of the hands, all of one size, that hold no meld, as rows."""
        rows = np.array(hands, np.int64).reshape(len(hands), size)
        for places in combinations(range(size), 3):
            rows = rows[~self.is_meld[tuple(rows[:, places].T)]]
        return rows

    def free(self, hands: np.ndarray) -> np.ndarray:
        """For each hand, whether each card could join it and make no meld."""
        free = np.tile(self.in_pack, (len(hands), 1))
        np.put_along_axis(free, hands, False, axis=1)
        for first, second in combinations(hands.T, 2):
            free &= ~self.is_meld[first, second]
        return free

    def completions(self, hands: np.ndarray, size: int) -> list[int] | None:
        """For each hand, the ways to fill it up; None if that would take too long."""
        wanted = size - hands.shape[1]
        free = self.free(hands)
        if wanted < 2:
            return [comb(cards, wanted) for cards in free.sum(axis=1).tolist()]
        if sum(comb(cards + 1, wanted - 1) for cards in free.sum(axis=1).tolist()) > MOST_STEPS:
            return None
        untried, clashes = np.zeros((wanted, 2), np.int64), np.zeros((wanted, CARDS, 2), np.int64)
        found = []
        for hand, cards in zip(hands, as_masks(free), strict=True):
            untried[0], clashes[0] = cards, np.bitwise_or.reduce(self.thirds[hand])
            if wanted == 2:
                found.append(_count_pairs(tuple(cards), clashes[0], clashes[0]))
            else:
                found.append(_count_completions(self.thirds, untried, clashes, wanted))
        return found


def _count_by_search(rules: Rules, deal: Deal) -> int | None:
    """Count the hands with no meld by search alone; None if that would take too long."""
    counter = _MeldFreeCounter(rules, [card for card in pack(rules).cards if card not in deal.dead])
    found = counter.completions(counter.meld_free([deal.holding], len(deal.holding)), deal.size)
    return None if found is None else sum(found)


def _count_by_symmetry(rules: Rules, deal: Deal) -> int | None:
    """Count the hands with no meld, merging equivalent ones; None if that would take too long.

    Dead cards would spoil the symmetry, so hands that hold them go by inclusion and exclusion.

    A hand is reached once for each order of the cards sorted into kinds, so all counts are scaled
    by the number of those orders.
    """
    counter = _MeldFreeCounter(rules, list(pack(rules).cards))
    held = len(deal.holding)
    wanted = deal.size - len(deal.holding)
    sorted_cards = max(wanted - SEARCHED, 0)
    hands = np.zeros((0, held), np.int64)
    weights = np.zeros(0, object)
    total = 0
    for more in range(wanted + 1):
        with_dead = [[*deal.holding, *dead] for dead in combinations(deal.dead, more)]
        starts = counter.meld_free(with_dead, held + more)
        weight = (-1) ** more * perm(wanted, min(more, sorted_cards))
        hands = np.vstack([hands, starts])
        weights = np.append(weights, np.full(len(starts), weight, object))
        if hands.size * hands.shape[1] > MOST_SORTED:
            return None
        if hands.size:
            hands, weights = merge_equivalent_hands(hands, weights, counter.wilds)
        if more < sorted_cards:
            rows, cards = np.nonzero(counter.free(hands))
            hands = np.column_stack([hands[rows], cards])
            weights = weights[rows]
        elif (found := counter.completions(hands, deal.size)) is None:
            return None
        else:
            total += sum(weights * np.array(found, object))
            hands = np.zeros((0, held + more + 1), np.int64)
            weights = weights[:0]
    return int(total // perm(wanted, sorted_cards))


def count(rules: Rules, deal: Deal) -> list[int] | None:
    meld_free = _count_by_symmetry(rules, deal) if len(deal.dead) <= MOST_DEAD else None
    if meld_free is None:
        meld_free = _count_by_search(rules, deal)
    if meld_free is None:
        return None
    left = len(pack(rules).cards) - len(deal.holding) - len(deal.dead)
    return [comb(left, deal.size - len(deal.holding)) - meld_free, meld_free]

"""The chance of each show score, over all hands and one up card."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import combinations, combinations_with_replacement

import numpy as np

from simlib.authoring import FULL_PACK, Deal, Wide, bits, inlined, kernel, of_rank, of_suit
from simlib.rulebook.scribblage.scoring import rank_points, show, suit_points
from simlib.rulebook.scribblage.state import Rules

BEST_SHOW, BEST_CRIBBAGE_SHOW = 44, 29  # four sevens; three fives and the jack, with a five up

ODDS_HEADING = "points in the show of {cards} and one turned up"
ODDS_NOTE = "The cards fall at random: nobody has chosen a discard, and pegging is left out."


def outcomes(best: int) -> tuple[str, ...]:
    """Every score up to `best`, even those that cannot occur, so that a score is its own index."""
    return tuple(str(points) for points in range(best + 1))


@inlined
def outcome(rules: Rules, hand: Wide, up: int, crib: int) -> int:
    return show(hand[0], 1 << up, crib, rules)


@kernel
def _count_shows(rules: Rules, hands: np.ndarray, pack: int, crib: int, counts: np.ndarray) -> None:
    """Count hands that differ only in suits, with each up card. Their ranks are scored once."""
    for rank in range(13):
        spare = of_rank(rank) & ~hands[0]
        points = rank_points(hands[0] | spare & -spare, rules)
        for place in range(len(hands)):
            ups = pack & of_rank(rank) & ~hands[place]
            while ups:
                counts[points + suit_points(hands[place], ups & -ups, crib)] += 1
                ups = bits.without_lowest(ups)


def _pack(deal: Deal) -> int:
    return FULL_PACK & ~bits.mask_of([*deal.holding, *deal.dead])


def _hands_by_ranks(deal: Deal) -> Iterator[np.ndarray]:
    """Every hand as a mask, in arrays of those that differ only in suits."""
    holding = np.array([bits.mask_of(deal.holding)])
    left = [[1 << card for card in bits.members(_pack(deal) & 15 << 4 * r)] for r in range(13)]
    drawn = deal.size - len(deal.holding)
    ways = [
        [np.array(list(map(sum, combinations(cards, n))), np.int64) for n in range(drawn + 1)]
        for cards in left
    ]
    for ranks in combinations_with_replacement(range(13), drawn):
        hands = reduce(np.add.outer, (ways[rank][n] for rank, n in Counter(ranks).items()), holding)
        if hands.size:
            yield hands.ravel()


def _no_counts(rules: Rules) -> np.ndarray:
    return np.zeros(1 + (BEST_CRIBBAGE_SHOW if rules.fifteens else BEST_SHOW), np.int64)


def count(rules: Rules, deal: Deal) -> list[int] | None:
    if deal.size != rules.kept:
        return None
    counts = _no_counts(rules)
    for hands in _hands_by_ranks(deal):
        _count_shows(rules, hands, _pack(deal), int(deal.crib), counts)
    return list(counts.tolist())


@kernel
def _count_best_shows(
    rules: Rules,
    hands: np.ndarray,
    ups: int,
    keeps: np.ndarray,
    points: np.ndarray,
    counts: np.ndarray,
) -> None:
    """As `_count_shows`, for the best of the `keeps`, with up cards of one suit.

    A keep is a mask of places in the hand. `points` is room for each one's score by the up card's
    rank, and then for two more rows: the best of those, and the best with one hand's suits.
    """
    plain, best = points[len(keeps)], points[len(keeps) + 1]
    for rank in range(13):
        spare = of_rank(rank) & ~hands[0]
        plain[rank] = 0
        for keep in range(len(keeps)):
            kept = bits.deposit(keeps[keep], hands[0])
            points[keep, rank] = rank_points(kept | spare & -spare, rules)
            plain[rank] = max(plain[rank], points[keep, rank])
    for hand in hands:
        for rank in range(13):
            best[rank] = plain[rank]
        suited_up = 1 << (bits.lowest(ups) & 3)
        for keep in range(len(keeps)):
            bonus = suit_points(bits.deposit(keeps[keep], hand), suited_up, 0)
            if bonus:
                for rank in range(13):
                    best[rank] = max(best[rank], points[keep, rank] + bonus)
        left = ups & ~hand
        while left:
            counts[best[bits.lowest(left) >> 2]] += 1
            left = bits.without_lowest(left)


def count_best(rules: Rules, deal: Deal) -> list[int]:
    """As `count`, where the hand has more cards than are kept, and shows its best."""
    keeps = np.array([bits.mask_of(one) for one in combinations(range(deal.size), rules.kept)])
    points = np.empty((len(keeps) + 2, 13), np.int64)
    # Suits that have the same cards held and dead give the same counts.
    marks = [
        tuple(bits.mask_of(cards) >> suit & of_suit(0) for cards in (deal.holding, deal.dead))
        for suit in range(4)
    ]
    counts = {marks.index(mark): _no_counts(rules) for mark in marks}
    for hands in _hands_by_ranks(deal):
        for suit, found in counts.items():
            _count_best_shows(rules, hands, _pack(deal) & of_suit(suit), keeps, points, found)
    return list(np.sum([counts[marks.index(mark)] for mark in marks], axis=0).tolist())

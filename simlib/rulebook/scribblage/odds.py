"""The chance of each show score, over all hands and one up card."""

from collections import Counter
from itertools import combinations, combinations_with_replacement, product

import numpy as np

from simlib.authoring import FULL_PACK, Deal, Wide, bits, inlined, kernel, of_rank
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


def count(rules: Rules, deal: Deal) -> list[int] | None:
    if deal.size != rules.kept:
        return None
    holding = bits.mask_of(deal.holding)
    pack = FULL_PACK & ~holding & ~bits.mask_of(deal.dead)
    left = [[1 << card for card in bits.members(pack & 15 << 4 * rank)] for rank in range(13)]
    ways = [[list(map(sum, combinations(cards, n))) for n in range(5)] for cards in left]
    counts = np.zeros(1 + (BEST_CRIBBAGE_SHOW if rules.fifteens else BEST_SHOW), np.int64)
    for ranks in combinations_with_replacement(range(13), deal.size - len(deal.holding)):
        suited = product([holding], *(ways[rank][n] for rank, n in Counter(ranks).items()))
        if hands := list(map(sum, suited)):
            _count_shows(rules, np.array(hands, np.int64), pack, int(deal.crib), counts)
    return list(counts.tolist())

"""The chance that three different cards make Il Toro or Il Propore."""

import numpy as np

from simlib.authoring import TAROT, Deal, Wide, bits, inlined, kernel, wide
from simlib.rulebook.winnow.scoring import is_propore, is_toro
from simlib.rulebook.winnow.state import Rules

OUTCOMES = ("toro", "propore", "both", "neither")

ODDS_HEADING = "the tricks in a pocket of {cards} drawn at random"
ODDS_LABELS = {
    "toro": "Il Toro alone",
    "propore": "Il Propore alone",
    "both": "both tricks",
    "neither": "neither trick",
}
ODDS_NOTE = "In play the cards are chosen. L'Aria needs an opponent, and is left out."


@inlined
def outcome(rules: Rules, hand: Wide, up: int, crib: int) -> int:
    # The high word holds only trumps, and the lowest bit of nothing is 64, which is one too.
    rest = bits.without_lowest(hand[0])
    pocket = bits.lowest(hand[0]), bits.lowest(rest), bits.lowest(bits.without_lowest(rest))
    return (is_toro(pocket, rules) + 2 * is_propore(pocket, rules) - 1) & 3


@kernel
def _count_pockets(rules: Rules, cards: np.ndarray, holding: Wide, counts: np.ndarray) -> None:
    """Add to `counts` the outcome of every three of `cards` that include `holding`."""
    for third in range(len(cards)):
        for second in range(third):
            two = wide.add(wide.single(cards[third]), cards[second])
            for first in range(second):
                hand = wide.add(two, cards[first])
                if wide.is_empty(wide.minus(holding, hand)):
                    counts[outcome(rules, hand, 0, 0)] += 1


def count(rules: Rules, deal: Deal) -> list[int]:
    cards = np.array([card for card in TAROT.cards if card not in deal.dead], np.int64)
    counts = np.zeros(len(OUTCOMES), np.int64)
    _count_pockets(rules, cards, wide.mask_of(deal.holding), counts)
    return list(counts.tolist())

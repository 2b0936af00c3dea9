"""The chance of each class in a hand as dealt."""

from collections import Counter
from itertools import combinations
from math import comb

from simlib.authoring import Deal, Wide, bits, inlined
from simlib.rulebook.fizzbin.scoring import GOOD_CARDS, class_of, lucky_cards, three_quarter_cards
from simlib.rulebook.fizzbin.state import Class, Facts, Rules

OUTCOMES: tuple[str, ...] = Facts.fields()["dealt_class"].levels

ODDS_HEADING = "the class of a hand of {cards} as dealt"
ODDS_LABELS = {
    "royal": "a royal Fizzbin",
    "full": "a full Fizzbin",
    "three-quarters": "three-quarters",
    "half": "a half Fizzbin",
    "nothing": "nothing",
    "shralk": "a Shralk",
}
ODDS_NOTE = (
    "A hand counts once, before any draw: as a Shralk if it has three of a rank, and "
    "otherwise in its best class."
)


@inlined
def outcome(rules: Rules, hand: Wide, up: int, crib: int) -> int:
    return class_of(hand[0], rules)


def _choices(rank: int, deal: Deal) -> list[int]:
    """The cards of one rank that the hand may hold and not be a Shralk."""
    live = [card for card in range(4 * rank, 4 * rank + 4) if card not in deal.dead]
    held = {card for card in live if card in deal.holding}
    subsets = (cards for size in range(3) for cards in combinations(live, size))
    return [bits.mask_of(cards) for cards in subsets if held <= set(cards)]


def count(rules: Rules, deal: Deal) -> list[int]:
    """Count the hands of each class, rank by rank, merging partial hands that are alike.

    One example of each kind is kept, for the scorer to class at the end.
    """
    lucky = lucky_cards(rules)
    three_quarters = three_quarter_cards(rules)
    # A kind is the number of cards, lucky ranks, ranks of three-quarters and good pairs.
    ways: Counter[tuple[int, ...]] = Counter({(0, 0, 0, 0): 1})
    examples = dict.fromkeys(ways, 0)
    for rank in range(13):
        before, earlier = ways, examples
        ways = Counter()
        examples = {}
        for cards in _choices(rank, deal):
            pair = (cards & GOOD_CARDS).bit_count() == 2
            step = cards.bit_count(), cards & lucky != 0, cards & three_quarters != 0, pair
            for kind, number in before.items():
                following = tuple(map(sum, zip(kind, step, strict=True)))
                if following[0] <= deal.size:
                    ways[following] += number
                    examples[following] = earlier[kind] | cards
    counts = [0] * len(Class)
    for kind, number in ways.items():
        if kind[0] == deal.size:
            counts[class_of(examples[kind], rules)] += number
    cases = comb(52 - len(deal.holding) - len(deal.dead), deal.size - len(deal.holding))
    counts[Class.SHRALK] = cases - sum(counts)
    return counts

"""Counting exactly the hands that fit a formula of counts, without dealing any.

Cards that no test can tell apart make a class. The classes are taken in turn, and each way to draw
from one leaves a simpler formula for the rest. Ways that leave the same formula are merged.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import comb

from simlib.probability.formula import ALWAYS, NEVER, AtLeast, Formula, Sum, map_tests, tests_in

MOST_STEPS = 250_000  # tests brought up to date, which is about a second's work
# The ways to draw 0, 1, 2... cards are the digits of one integer. No count of hands overflows one.
_DIGIT = 128


class _SumBounds:
    """What each sum gains from a card of the current class, and can still gain after it."""

    def __init__(self, sums: Sequence[Sum], drawn: int) -> None:
        self.sums, self.drawn, self.steps = sums, drawn, 0
        self.reach: dict[Sum, tuple[int, int, int]] = {}

    def move_to(self, card: int, later: list[int]) -> None:
        for total in self.sums:
            weights = sorted(total.by_card[later].tolist())
            lowest = sum(weight for weight in weights[: self.drawn] if weight < 0)
            highest = sum(weight for weight in weights[::-1][: self.drawn] if weight > 0)
            self.reach[total] = int(total.by_card[card]), lowest, highest

    def after(self, formula: Formula, taken: int) -> Formula:
        def change(test: AtLeast) -> Formula:
            self.steps += 1
            weight, lowest, highest = self.reach[test.sum]
            least = test.least - weight * taken
            if least <= lowest:
                return ALWAYS
            if least > highest:
                return NEVER
            return test if least == test.least else AtLeast(test.sum, least)

        return map_tests(formula, change)


def _card_classes(sums: Sequence[Sum], cards: Sequence[int]) -> list[list[int]]:
    """Group the cards that no sum tells apart.

    Those of the smallest sums come first, so that their tests are settled early.
    """
    columns = sorted((total.by_card.tolist() for total in sums), key=lambda w: -w.count(0))
    classes = defaultdict(list)
    for card in cards:
        classes[tuple(weights[card] for weights in columns)].append(card)
    return [classes[key] for key in sorted(classes, key=lambda key: [not one for one in key])]


def count_hands(
    formula: Formula, holding: Sequence[int], rest: Sequence[int], drawn: int
) -> int | None:
    """How many hands of `holding` and `drawn` of the `rest` fit; None if that takes too long."""
    sums = list(dict.fromkeys(test.sum for test in tests_in(formula)))
    progress = _SumBounds(sums, drawn)
    later = list(rest)

    def less_holding(test: AtLeast) -> Formula:
        least = test.least - int(test.sum.by_card[list(holding)].sum())
        return AtLeast(test.sum, least) if rest else ALWAYS if least <= 0 else NEVER

    ways = Counter({map_tests(formula, less_holding): 1})
    digits = (1 << _DIGIT * (drawn + 1)) - 1
    for cards in _card_classes(sums, rest):
        later = [card for card in later if card not in cards]
        progress.move_to(cards[0], later)
        before = ways
        ways = Counter()
        for left, number in before.items():
            for taken in range(len(cards) + 1):
                if not (more := number * comb(len(cards), taken) << _DIGIT * taken & digits):
                    break
                ways[progress.after(left, taken)] += more
            if progress.steps > MOST_STEPS:
                return None
        del ways[NEVER]
    return ways[ALWAYS] >> _DIGIT * drawn

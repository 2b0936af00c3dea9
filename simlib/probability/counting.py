"""Counting exactly the hands that fit a formula of counts, without dealing any.

Cards that no test can tell apart make a class. The classes are taken in turn, and each way to draw
from one leaves a simpler formula for the rest. Ways that leave the same formula are merged.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from math import comb
from typing import NamedTuple

from simlib.probability.formula import ALWAYS, NEVER, AtLeast, Formula, Sum, map_tests, tests_in

MOST_STEPS = 250_000  # tests brought up to date, which is about a second's work
# The ways to draw 0, 1, 2... cards are the digits of one integer. No count of hands overflows one.
_DIGIT = 128


class Remainder(NamedTuple):
    """What the classes still to come must supply."""

    formula: Formula
    needs_up: bool


class Draw(NamedTuple):
    """So many cards of a class for the hand, and perhaps one more as the up card."""

    taken: int
    has_up: bool
    ways: int
    leaves: Remainder


class CardClass(NamedTuple):
    cards: list[int]
    draws: dict[Remainder, list[Draw]]


class DrawGraph:
    """All the ways to draw a hand that fits a formula, class by class."""

    def __init__(self, start: Remainder, classes: Sequence[CardClass], drawn: int) -> None:
        self.start = start
        self.classes = classes
        self.drawn = drawn
        digits = (1 << _DIGIT * (drawn + 1)) - 1
        self._ways = [{Remainder(ALWAYS, False): 1}]
        for one in reversed(classes):
            later = self._ways[0]
            ways = {
                remainder: digits
                & sum(
                    draw.ways * later.get(draw.leaves, 0) << _DIGIT * draw.taken for draw in draws
                )
                for remainder, draws in one.draws.items()
            }
            self._ways.insert(0, ways)

    def ways(self, place: int, remainder: Remainder, cards: int) -> int:
        """The ways to supply `remainder` with so many cards, from the classes from `place` on."""
        if cards < 0:
            return 0
        return self._ways[place].get(remainder, 0) >> _DIGIT * cards & (1 << _DIGIT) - 1

    @property
    def count(self) -> int:
        return self.ways(0, self.start, self.drawn)


class _SumBounds:
    """What each sum gains from a card of the current class, and can still gain after it."""

    def __init__(self, sums: Sequence[Sum], drawn: int) -> None:
        self.sums, self.drawn, self.steps = sums, drawn, 0
        self.weights: dict[Sum, tuple[int, int]] = {}
        self.reach: dict[tuple[Sum, bool], tuple[int, int]] = {}  # by whether the up card is due

    def move_to(self, card: int, later: list[int]) -> None:
        for total in self.sums:
            weights = sorted(total.by_card[later].tolist())
            lowest = sum(weight for weight in weights[: self.drawn] if weight < 0)
            highest = sum(weight for weight in weights[::-1][: self.drawn] if weight > 0)
            ups = total.by_up[later].tolist() or [0]
            self.weights[total] = int(total.by_card[card]), int(total.by_up[card])
            self.reach[total, False] = lowest, highest
            self.reach[total, True] = lowest + min(ups), highest + max(ups)

    def after(self, before: Remainder, taken: int, has_up: bool) -> Remainder:
        needs_up = before.needs_up and not has_up

        def change(test: AtLeast) -> Formula:
            self.steps += 1
            in_hand, as_up = self.weights[test.sum]
            lowest, highest = self.reach[test.sum, needs_up]
            least = test.least - in_hand * taken - as_up * has_up
            if least <= lowest:
                return ALWAYS
            if least > highest:
                return NEVER
            return test if least == test.least else AtLeast(test.sum, least)

        return Remainder(map_tests(before.formula, change), needs_up)


def _card_classes(sums: Sequence[Sum], cards: Sequence[int]) -> list[list[int]]:
    """Group the cards that no sum tells apart.

    Those of the smallest sums come first, so that their tests are settled early.
    """
    weights = (part.tolist() for total in sums for part in (total.by_card, total.by_up))
    columns = sorted(weights, key=lambda column: -column.count(0))
    classes = defaultdict(list)
    for card in cards:
        classes[tuple(column[card] for column in columns)].append(card)
    return [classes[key] for key in sorted(classes, key=lambda key: [not one for one in key])]


def draw_graph(
    formula: Formula, holding: Sequence[int], rest: Sequence[int], drawn: int, with_up: bool
) -> DrawGraph | None:
    """For hands of `holding` and `drawn` of the `rest`; None if that takes too long."""
    sums = list(dict.fromkeys(test.sum for test in tests_in(formula)))
    bounds = _SumBounds(sums, drawn)
    later = list(rest)

    def less_holding(test: AtLeast) -> Formula:
        least = test.least - int(test.sum.by_card[list(holding)].sum())
        return AtLeast(test.sum, least) if rest else ALWAYS if least <= 0 else NEVER

    start = Remainder(map_tests(formula, less_holding), with_up)
    fewest = {start: 0}  # the fewest cards that lead to each remainder
    classes = []
    for cards in _card_classes(sums, rest):
        later = [card for card in later if card not in cards]
        bounds.move_to(cards[0], later)
        before, fewest = fewest, {}
        draws = defaultdict(list)
        for remainder, used in before.items():
            counts = range(min(len(cards), drawn - used) + 1)
            for taken, has_up in product(counts, {False, remainder.needs_up}):
                ways = comb(len(cards), taken) * (len(cards) - taken if has_up else 1)
                if ways and (leaves := bounds.after(remainder, taken, has_up)).formula != NEVER:
                    draws[remainder].append(Draw(taken, has_up, ways, leaves))
                    fewest[leaves] = min(fewest.get(leaves, drawn), used + taken)
            if bounds.steps > MOST_STEPS:
                return None
        classes.append(CardClass(cards, draws))
    return DrawGraph(start, classes, drawn)

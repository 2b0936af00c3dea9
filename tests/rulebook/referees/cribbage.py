"""The referee for cribbage."""

from typing import ClassVar

from tests.rulebook.referees.pegging import JACK, Pegging
from tests.rulebook.referees.referee import rank


class Cribbage(Pegging):
    DEFAULTS: ClassVar = {
        "skunk_points": 1,
        "corner_points": 0,
        "target": 121,
        "max_turns": 1000,
        "max_hands": 1000,
    }
    STEP = 1
    CRIB = "crib_points"

    def value(self, card):
        return min(rank(card), 10)

    def count_points(self, count):
        return 2 if count == 15 else 0

    def sum_points(self, cards):
        return self.count_points(self.total(cards))

    def prepare(self):
        self.hands = [self.deal(self.pack, 6) for _ in self.seats]
        self.crib = [self.discard(seat) for seat in (0, 0, 1, 1)]
        self.up = self.deal(self.pack, 1)
        if rank(self.up[0]) == JACK:
            self.peg(self.dealer, 2, "his_heels", "by the turned jack")

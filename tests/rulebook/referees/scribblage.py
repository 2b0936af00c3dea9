"""The referee for Scribblage."""

from typing import ClassVar

from tests.rulebook.referees.cribbage import Cribbage
from tests.rulebook.referees.pegging import JACK, Pegging
from tests.rulebook.referees.referee import noun, rank, without


class Scribblage(Pegging):
    DEFAULTS: ClassVar = {
        "courts": "rank",
        "lone_seven": True,
        "highest_sum": 0,
        "call": "any",
        "max_calls": 9,
        "demand": "always",
        "partners": False,
        "scribble_up": "all",
        **Cribbage.DEFAULTS,
    }
    STEP = 2
    CRIB = "scribble_points"
    BRANCHES = (
        *Pegging.BRANCHES,
        "repeated call",
        "three calls by one player",
        "call declined",
        "call by the dealer's partner",
        "calls cut off",
        "later jack turned",
        "demand",
        "second demand",
        "demand declined",
        "demand spent",
        "shown card too big to demand",
        "sum over the limit",
        "up card left out of the scribble",
    )

    def up_for(self, is_crib):
        if is_crib and self.rules["scribble_up"] == "first":
            self.meet("up card left out of the scribble", len(self.up) > 1)
            return self.up[:1]
        return self.up

    def count_sides(self):
        return 2 if self.rules["partners"] else self.players

    def value(self, card):
        return rank(card) if self.rules["courts"] == "rank" else min(rank(card), 10)

    def count_points(self, count):
        return {7: 1, 14: 2, 21: 3, 28: 4}.get(count, 0)

    def sum_points(self, cards):
        total = self.total(cards)
        if total % 7 or (len(cards) == 1 and not self.rules["lone_seven"]):
            return 0
        if 0 < self.rules["highest_sum"] < total:
            self.meet("sum over the limit")
            return 0
        return total // 7

    def prepare(self):
        self.hands = [self.deal(self.pack, 4) for _ in self.seats]
        self.crib = [self.discard(seat) for seat in self.seats]
        if self.players == 2:
            self.crib.append(self.chance(self.pack))
        if self.players == 4:
            self.chance(self.crib)
        self.up, self.shown = [], [[] for _ in self.seats]
        self.turn_up()
        if rank(self.up[0]) == JACK:
            self.peg(self.dealer, 1, "his_scribs", "by the turned jack")
        if self.rules["call"] != "none":
            for seat in [self.dealer - 1, *range(self.dealer - 1)]:
                self.take_calls(seat)

    def turn_up(self):
        self.up.append(self.chance(self.pack))
        for facts in self.facts:
            facts["up_cards"] += 1

    def take_calls(self, seat):
        shown = self.shown[seat]
        while len(self.up) - 1 < self.rules["max_calls"]:
            ranks = [rank(card) for card in self.up[-1 if self.rules["call"] == "latest" else 0 :]]
            cards = [card for card in without(self.hands[seat], shown) if rank(card) in ranks]
            move = self.ask(seat, ["no call", *(f"call {card}" for card in cards)])
            if move == "no call":
                self.meet("call declined", cards)
                return
            shown.append(noun(move))
            self.facts[seat]["calls"] += 1
            self.turn_up()
            self.meet("repeated call", len(shown) == 2)
            self.meet("three calls by one player", len(shown) == 3)
            self.meet("call by the dealer's partner", self.rules["partners"] and seat == 1)
            self.meet("later jack turned", rank(self.up[-1]) == JACK)
        self.meet("calls cut off")

    def narrow(self, seat, cards):
        shown = [card for card in cards if card in self.shown[seat]]
        made = self.facts[self.dealer]["demands"]
        too_big = without(self.left[seat], cards)
        self.meet("shown card too big to demand", set(too_big) & set(self.shown[seat]))
        if not shown or self.rules["demand"] == "never":
            return cards
        if made and self.rules["demand"] == "once":
            self.meet("demand spent")
            return cards
        move = self.ask(self.dealer, ["no demand", *(f"demand {card}" for card in shown)])
        if move == "no demand":
            self.meet("demand declined")
            return cards
        self.facts[self.dealer]["demands"] += 1
        self.facts[seat]["demanded"] += 1
        self.meet("second demand" if made else "demand")
        return [noun(move)]

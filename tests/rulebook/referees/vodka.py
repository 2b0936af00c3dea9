"""The referee for Vodka."""

from collections import Counter
from itertools import combinations
from typing import ClassVar

from tests.rulebook.referees.referee import STANDARD, SUITS, Referee, rank, suit, without


def value(cards):
    return sum(min(rank(card), 10) for card in cards)


class Vodka(Referee):
    DEFAULTS: ClassVar = {
        "counting": "offending",
        "layoff": "cumulative",
        "pile": 8,
        "pile_view": "spread",
        "whole_pile": "always",
        "hand_size": 10,
        "run_length": 3,
        "flush_size": 4,
        "bonus": 20,
        "target": 101,
        "aces_high": False,
        "max_turns": 200,
        "max_hands": 1000,
    }
    BRANCHES = (
        "reshuffled talon",
        "fourth reshuffle",
        "more draws than the log holds",
        "talon stays empty",
        "last card of the talon",
        "empty pile",
        "no discard",
        "capped by turns",
        "capped with nothing to take",
        "capped with every hand too big",
        "Vodka as dealt",
        "run with a high ace",
        "Vodka in a grown hand",
        "several cards laid off",
        "two players lay off",
        "lay-off blocked by an earlier one",
        "match won",
        "capped match",
    )

    def offending(self, cards):
        ranks = Counter(map(rank, cards))
        suits = Counter(map(suit, cards))
        in_runs = set()
        for low in ranks:
            run = range(low, low + self.rules["run_length"])
            if all(step in ranks for step in run):
                in_runs.update(run)
        top = [1, *range(15 - self.rules["run_length"], 14)]
        if self.rules["aces_high"] and all(step in ranks for step in top):
            self.meet("run with a high ace")
            in_runs.update(top)
        return [
            card
            for card in cards
            if rank(card) in in_runs
            or ranks[rank(card)] >= 3
            or suits[suit(card)] >= self.rules["flush_size"]
        ]

    def is_vodka(self, cards):
        return not self.offending(cards)

    def largest_vodka(self):
        ranks = 13 - 13 // self.rules["run_length"]
        return min(2 * ranks, 4 * (self.rules["flush_size"] - 1))

    def dearest_vodka(self, cards):
        """The value of the dearest Vodka among `cards`, built up a rank at a time."""
        best = {("", 0, 0): 0}  # by the suits kept, the ranks in a row that end here, and any ace
        for step in range(1, 14):
            here = [card for card in cards if rank(card) == step]
            choices = [(), *combinations(here, 1), *combinations(here, 2)]
            before, best = best, {}
            for (suits, row, ace), worth in before.items():
                for kept in choices:
                    held = "".join(sorted([*suits, *map(suit, kept)]))
                    run = row + 1 if kept else 0
                    longest = max(map(held.count, SUITS))
                    if run < self.rules["run_length"] and longest < self.rules["flush_size"]:
                        key = held, run, run if step == 1 else ace
                        best[key] = max(best.get(key, 0), worth + value(kept))
        high, length = self.rules["aces_high"], self.rules["run_length"]
        return max(worth for (_, row, ace), worth in best.items() if row + high * ace < length)

    def count(self, cards):
        if self.rules["counting"] == "offending":
            return value(self.offending(cards))
        if self.rules["counting"] == "excess":
            return value(cards) - self.dearest_vodka(cards)
        return value(cards)

    def lay_off(self, cards, declared):
        if self.rules["layoff"] == "none":
            return []
        fitting = [card for card in STANDARD if card in cards and self.is_vodka([*declared, card])]
        best, lowest = (), self.count(cards)
        floor = self.count(without(cards, fitting))
        for size in range(1, len(fitting) + 1):
            for laid in combinations(fitting, size):  # the lowest cards come first
                if lowest == floor:
                    return list(best)
                allowed = self.rules["layoff"] == "separate" or self.is_vodka([*declared, *laid])
                if allowed and (count := self.count(without(cards, laid))) < lowest:
                    best, lowest = laid, count
        return list(best)

    def declare(self, declarer):
        declared = self.hands[declarer]
        self.facts[declarer]["declared"] = 1
        self.facts[declarer]["first_turn_vodka"] = self.facts[declarer]["turns"] == 1
        self.scores[declarer] = self.rules["bonus"]
        for seat in without(self.seats, [declarer]):
            laid = self.lay_off(self.hands[seat], declared)
            if declared != self.hands[declarer]:
                alone = self.lay_off(self.hands[seat], self.hands[declarer])
                self.meet("lay-off blocked by an earlier one", laid != alone)
                self.meet("two players lay off", laid)
            if self.rules["layoff"] == "cumulative":
                declared = declared + laid
            paid = self.count(without(self.hands[seat], laid))
            self.facts[seat].update(laid_off=len(laid), paid=paid)
            self.scores[declarer] += paid
            self.meet("several cards laid off", len(laid) > 1)
        self.meet("Vodka in a grown hand", len(self.hands[declarer]) > self.rules["hand_size"])

    def take_turn(self, seat, first_round):
        hand, pile = self.hands[seat], self.pile
        moves = ["draw one", "draw two"][: len(self.talon)] + ["take one", "take two"][: len(pile)]
        when = self.rules["whole_pile"]
        if pile and (when == "always" or (when == "after_first_round" and not first_round)):
            moves.append("take the pile")
        self.meet("last card of the talon", len(self.talon) == 1)
        self.meet("empty pile", not pile)
        self.meet("Vodka as dealt", first_round and self.is_vodka(hand))

        move = self.ask(seat, moves)
        owed = 1 if move.endswith("one") else 2
        if move == "take the pile":
            owed = len(pile) - 1
            hand += [pile.pop() for _ in range(len(pile))]
            self.facts[seat]["piles_taken"] += 1
        elif move.startswith("take"):
            hand += [pile.pop() for _ in range(owed)]
        else:
            hand += self.deal(self.talon, owed)
        for _ in range(owed):
            pile.append(self.ask_card(seat, "discard", hand))
            hand.remove(pile[-1])
        self.meet("no discard", not owed)
        self.facts[seat]["turns"] += 1

    def refill_talon(self):
        kept = self.rules["pile"]
        if len(self.pile) <= kept:
            self.meet("talon stays empty")
            return
        self.talon, self.pile = self.pile[:-kept], self.pile[-kept:]
        for facts in self.facts:
            facts["reshuffles"] += 1
        self.meet("reshuffled talon")
        self.meet("fourth reshuffle", self.facts[0]["reshuffles"] == 4)

    def take_turns(self):
        for turn in range(self.rules["max_turns"]):
            if all(len(hand) > self.largest_vodka() for hand in self.hands):
                self.meet("capped with every hand too big")
                return "capped"
            if not self.talon:
                self.refill_talon()
            if not self.talon and not self.pile:
                self.meet("capped with nothing to take")
                return "capped"
            seat = turn % self.players
            self.take_turn(seat, first_round=turn < self.players)
            if self.is_vodka(self.hands[seat]):
                self.declare(seat)
                return None
        self.meet("capped by turns")
        return "capped"

    def play_hand(self):
        self.talon = list(STANDARD)
        self.hands = [self.deal(self.talon, self.rules["hand_size"]) for _ in self.seats]
        self.pile = self.deal(self.talon, self.rules["pile"])
        ending = self.take_turns()
        self.meet("more draws than the log holds", self.cards_collected > 512)
        for facts, hand in zip(self.facts, self.hands, strict=True):
            facts["final_size"] = len(hand)
        return ending

    def settle(self):
        self.add_scores()
        return self.totals if max(self.totals) >= self.rules["target"] else None

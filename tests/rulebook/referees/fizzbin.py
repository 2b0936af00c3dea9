"""The referee for Fizzbin."""

from collections import Counter
from typing import ClassVar

from tests.rulebook.referees.referee import STANDARD, Referee, noun, suit, verb, without

CLASSES = ["royal", "full", "three-quarters", "half", "nothing", "shralk"]


class Fizzbin(Referee):
    DEFAULTS: ClassVar = {
        "night": False,
        "tuesday": False,
        "deal": "playable",
        "match_hands": 3,
        "kronk_bonus": 0,
        "max_turns": 500,
        "max_hands": 1000,
    }
    LEVELS = (("dealt_class", CLASSES), ("final_class", CLASSES))
    BRANCHES = (
        *CLASSES,
        "royal with three pairs",
        "decided by the best pair",
        "decided by the second pair",
        "empty pile",
        "put on an empty pile",
        "no discard from an empty hand",
        "no discard of cards from piles",
        "lucky from a pile",
        "unlucky from a pile",
        "the Kronk",
        "lucky Kronk",
        "Kronk paid for",
        "bonus with no Kronk drawn",
        "play after the Kronk",
        "ended after a lucky card",
        "capped hand",
        "match won",
        "match tied",
        "capped match",
    )

    def __init__(self, *args):
        super().__init__(*args)
        self.lucky, self.unlucky, self.colour = ("K", "2"), ("Q", "4"), "dh"
        if self.rules["night"]:
            self.lucky, self.unlucky, self.colour = self.unlucky, self.lucky, "cs"

    def classify(self, hand):
        """The class, and the pairs that break its ties, with 0 for the best pair."""
        ranks = Counter(card[:-1] for card in hand)
        pairs = [place for place, rank in enumerate("7AJ") if ranks[rank] == 2]
        lucky = all(ranks[rank] for rank in self.lucky)
        coloured = [card[:-1] for card in hand if suit(card) in self.colour]
        if any(count >= 3 for count in ranks.values()):
            return "shralk", []
        if lucky and len(pairs) >= 2:
            self.meet("royal with three pairs", len(pairs) == 3)
            return "royal", pairs[:2]
        if lucky and pairs:
            return "full", pairs
        if all(rank in coloured for rank in ("3", "5", "6", "8", "9", "10")):
            return "three-quarters", []
        return ("half", pairs[:1]) if pairs else ("nothing", [])

    def put_on_pile(self, seat, card):
        move = self.ask(seat, [f"put on pile {number + 1}" for number in self.seats])
        pile = self.piles[int(noun(move)) - 1]
        self.meet("put on an empty pile", not pile)
        pile.append(card)

    def take_turn(self, seat):
        """One turn. Did it end the hand?"""
        hand, facts, from_piles, card = self.hands[seat], self.facts[seat], [], None
        facts["turns"] += 1
        while card is None or card[:-1] in self.lucky:
            takes = [f"take pile {number + 1}" for number in self.seats if self.piles[number]]
            self.meet("empty pile", len(takes) < self.players)
            move = self.ask(seat, ["draw" if self.stack else "end the hand", *takes])
            if move == "end the hand":
                self.meet("ended after a lucky card", card)
                facts["ended_hand"] = 1
                return True
            if verb(move) == "take":
                card = self.piles[int(noun(move)) - 1].pop()
                from_piles.append(card)
                self.meet("lucky from a pile", card[:-1] in self.lucky)
                self.meet("unlucky from a pile", card[:-1] in self.unlucky)
                self.meet("play after the Kronk", not self.stack)
            else:
                card = self.chance(self.stack)
                if not self.stack:
                    facts["drew_kronk"] = 1
                    self.meet("lucky Kronk" if card[:-1] in self.lucky else "the Kronk")
            if card[:-1] in self.unlucky:
                facts["unlucky_draws"] += 1
                self.put_on_pile(seat, card)
            else:
                facts["lucky_draws"] += card[:-1] in self.lucky
                hand.append(card)
        if free := without(hand, from_piles):
            card = self.ask_card(seat, "discard", free)
            hand.remove(card)
            self.put_on_pile(seat, card)
        else:
            self.meet("no discard of cards from piles" if hand else "no discard from an empty hand")
        return False

    def show_down(self):
        orders = []  # the lower the better
        for facts, hand in zip(self.facts, self.hands, strict=True):
            kind, pairs = self.classify(hand)
            facts["final_class"], facts["final_size"] = kind, len(hand)
            orders.append([CLASSES.index(kind), *pairs])
            self.meet(kind)
        for seat, own in enumerate(orders):
            for other in orders:
                self.scores[seat] += (own < other) - (own > other)
                if own[0] == other[0] and own != other:
                    self.meet(f"decided by the {'second' if own[1] == other[1] else 'best'} pair")
        drawers = [seat for seat in self.seats if self.facts[seat]["drew_kronk"]]
        if bonus := self.rules["kronk_bonus"]:
            self.meet("Kronk paid for" if drawers else "bonus with no Kronk drawn")
        for drawer in drawers:
            for seat in without(self.seats, drawers):
                self.scores[seat] -= bonus
                self.scores[drawer] += bonus

    def play_hand(self):
        dealer = self.players - 1
        given_seven = [dealer - 1] if self.rules["deal"] == "kirk" else [0, dealer]
        self.stack = list(STANDARD)
        self.hands = [self.deal(self.stack, 6 + (seat in given_seven)) for seat in self.seats]
        self.piles = [self.deal(self.stack, 1) for _ in self.seats]
        for facts, hand in zip(self.facts, self.hands, strict=True):
            facts["dealt_class"] = self.classify(hand)[0]
        ended = any(self.take_turn(-turn % self.players) for turn in range(self.rules["max_turns"]))
        self.show_down()
        return None if ended else "capped"

    def settle(self):
        self.add_scores()
        return self.totals if self.hands_played + 1 == self.rules["match_hands"] else None

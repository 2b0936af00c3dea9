"""Avinas the slow, obvious way, with cards as their names."""

from itertools import combinations
from math import comb

import numpy as np

from simlib.core.packs import STANDARD

RANKS = ["A", "10", "K", "Q", "J", "9", "8", "7"]
PACK = [rank + suit for suit in "cdhs" for rank in RANKS]
WORTH = {"A": 11, "10": 10, "K": 4, "Q": 3, "J": 2}


def suit(card, trump):
    return trump if card[0] in "QJ" else card[-1]


def points(cards):
    return sum(WORTH.get(card[:-1], 0) for card in cards)


def winner(trick, trump):
    led = suit(trick[0], trump)
    order = ["Qc", "7" + trump, "Qs", "Qh", "Qd", "Jc", "Js", "Jh", "Jd"]
    order += [rank + s for s in (trump, led) for rank in ["A", "10", "K", "9", "8", "7"]]
    return trick.index(next(card for card in order if card in trick))


def pips(declarers, defenders):
    if declarers >= 61:
        return 1 if defenders >= 31 else 2 if defenders else 3
    return 2 if declarers >= 31 else 4 if declarers else 6


def mask(cards):
    return sum(1 << STANDARD.names.index(card) for card in cards)


def counted(sign, bid):
    return [c for c in PACK if (suit(c, sign) if bid == "trumps" else c[-1]) == sign]


class Witness:
    """What one seat has watched. `dealt` is each hand in order; `calls` is (seat, move name)."""

    def __init__(self, seat, dealt, calls, trump, bid):
        self.seat, self.dealt, self.calls, self.trump, self.bid = seat, dealt, calls, trump, bid
        self.plays = [(who, name[5:]) for who, name in calls if name.startswith("play ")]
        self.plays = [play for play in self.plays if play[1] != "on"]
        hiding = any(name == "lead face down" for _, name in calls) and 4 < len(self.plays) < 8
        self.hider, self.hidden = self.plays[4] if hiding else (None, None)
        looked_at = [[hand[3], hand[7]] for hand in dealt]
        self.shown = [[c for c in looked_at[s] if s % 2 == 0 or c[0] == "7"] for s in range(4)]
        self.known = [set(cards) for cards in self.shown]
        for who, card in self.plays:
            self.known[who] |= {card} - {self.hidden}
        self.known[seat] = set(dealt[seat])
        if seat == 3:
            self.known[1] |= set(looked_at[1])
        self.unseen = [card for card in PACK if not any(card in known for known in self.known)]

    def every_deal(self):
        deals = [([], self.unseen)]
        for known in self.known:
            deals = [
                ([*hands, mask([*known, *more])], [card for card in rest if card not in more])
                for hands, rest in deals
                for more in combinations(rest, 8 - len(known))
            ]
        return np.array([hands for hands, _ in deals])

    def random_deals(self, count):
        cards = np.tile([mask([card]) for card in self.unseen], (count, 1))
        cards = np.random.default_rng(1).permuted(cards, axis=1)
        parts = np.split(cards, np.cumsum([8 - len(known) for known in self.known])[:3], axis=1)
        return np.stack([part.sum(axis=1) for part in parts], 1) + [*map(mask, self.known)]

    def weights(self, deals):
        """For deals as rows of four masks: how well each explains what was watched."""

        def held(who, cards):
            return np.bitwise_count(deals[:, who] & mask(cards)).astype(int)

        weights = np.ones(len(deals))
        for number, (who, card) in enumerate(self.plays):
            first = self.plays[number - number % 4][1]
            led = self.trump if number < 8 else suit(first, self.trump)
            if suit(card, self.trump) != led:
                gone = [earlier for _, earlier in self.plays[:number]]
                left = [c for c in PACK if suit(c, self.trump) == led and c not in gone]
                weights *= held(who, left) == 0
        for who in {1, 3} - {self.seat} if self.seat != 3 else ():
            hidden = 2 - len(self.shown[who])
            ways = np.array([comb(others, hidden) for others in range(9)])
            weights *= ways[held(who, [card for card in PACK if card[0] != "7"])]
        if self.hider == self.seat ^ 2:
            gone = [card for _, card in self.plays[:4]]
            alike = [c for c in PACK if (points([c]) >= 10) == (points([self.hidden]) >= 10)]
            weights *= held(self.hider, [card for card in alike if card not in gone])
        named = {who for who, name in self.calls if name.startswith("name")}
        bids = {who: int(name[4:]) for who, name in self.calls if name.startswith("bid")}
        for who in named:
            weights *= held(who, counted(self.trump, self.bid)) >= bids.pop(who)
        true = {
            who: np.max([held(who, counted(sign, self.bid)) for sign in "cdhs"], axis=0) >= bid
            for who, bid in bids.items()
            if who != self.seat
        }
        from_the_right = sorted(true, key=lambda who: (self.seat - who) % 4)
        for size in range(len(true), -1, -1):
            for believed in combinations(from_the_right, size):
                fitting = weights * np.all([true[who] for who in believed], axis=0)
                if fitting.any():
                    return fitting / fitting.sum()
        raise AssertionError("no deal fits")

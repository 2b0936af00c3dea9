"""What the referees share: following a table move by move, and judging hands and matches.

A referee is written from the rules, with no sight of the kernels. It plays a hand as one plain
routine on lists of card names. `ask` stands for a player's decision and `chance` for an unseen
card, and both hold the engine to what the referee expects.
"""

from collections import Counter, deque

OUTCOMES = ["loss", "win", "tie", "capped", "passed"]
RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SUITS = "cdhs"
STANDARD = [rank + suit for rank in RANKS for suit in SUITS]


class Disagreement(AssertionError):
    pass


def rank(card):
    """From 1 for an ace to 13 for a king."""
    return RANKS.index(card[:-1]) + 1


def suit(card):
    return card[-1]


def without(cards, gone):
    return [card for card in cards if card not in gone]


def verb(move):
    return move.split()[0]


def noun(move):
    return move.split()[-1]


def placings(merits):
    best = max(merits)
    top = "win" if merits.count(best) == 1 else "tie"
    return [top if merit == best else "loss" for merit in merits]


class Referee:
    """Follows one hand or match. A game adds `play_hand`, and `settle` to judge a match.

    `play_hand` fills in `scores` and `facts`, and gives "capped" or "passed" for such an ending.
    """

    DEFAULTS: dict  # every option of the game
    BRANCHES: tuple  # what a sample of play must reach
    LEVELS: tuple = ()  # each fact that is a category, with its levels in order

    def __init__(self, table, rules, in_match, choose, met):
        self.table, self.in_match, self.choose, self.met = table, in_match, choose, met
        self.rules = {**self.DEFAULTS, **rules}
        self.players = table.setup.players
        self.seats = range(self.players)
        self.sides = self.count_sides()
        self.hands_played = 0
        self.totals = [0] * self.sides  # by the first hand's seats, as are all match records
        self.story = []

    def count_sides(self):
        return self.players

    def side(self, seat):
        """The match's number for the side that now holds `seat`."""
        return (seat + self.hands_played) % self.sides

    def meet(self, branch, condition=True):
        if condition:
            self.met[branch] += 1

    def expect(self, what, found, wanted):
        if found != wanted:
            raise Disagreement(
                f"{what}: the engine has {found}, the referee {wanted}\n"
                f"hand {self.hands_played}, {self.players} players, {self.rules}\n"
                + ", ".join(self.story)
            )

    def collect_chance(self):
        chance = self.table.state.hidden.chance
        for place in range(self.cards_collected, chance.drawn):
            self.arrived.append(self.table.setup.pack.names[chance.log[place % len(chance.log)]])
        self.cards_collected = int(chance.drawn)

    def chance(self, cards):
        """The next card that came by chance. It must be one of `cards`, and is taken from them."""
        self.expect("a card came by chance", bool(self.arrived), True)
        card = self.arrived.popleft()
        self.story.append(f"<{card}>")
        self.expect(f"{card} could come", True, card in cards)
        cards.remove(card)
        return card

    def deal(self, cards, count):
        return [self.chance(cards) for _ in range(count)]

    def ask(self, seat, moves):
        """The move made by `seat`, who must be offered `moves` and no others."""
        table = self.table
        self.expect("cards drawn for no reason", list(self.arrived), [])
        self.expect("the turn", "over" if table.over else table.turn, seat)
        offered = table.legal()
        names = [table.name(move) for move in offered]
        self.expect("the legal moves", sorted(names), sorted(moves))
        name = self.choose(names) or table.name(table.choose())
        self.story.append(f"{seat}: {name}")
        table.play(offered[names.index(name)])
        self.collect_chance()
        return name

    def ask_card(self, seat, action, cards):
        return noun(self.ask(seat, [f"{action} {card}" for card in cards]))

    def check_rows(self, what, rows, wanted):
        """Check every column. A fact that the referee never set must be zero."""
        levels = {"outcome": OUTCOMES, **dict(self.LEVELS)}
        for number, (row, facts) in enumerate(zip(rows, wanted, strict=True)):
            self.expect("facts not recorded", [], without(facts, rows.dtype.names))
            for name in rows.dtype.names:
                found = levels[name][row[name]] if name in levels else int(row[name])
                self.expect(f"{name} of {what} {number}", found, facts[name])

    def follow_hand(self):
        self.story, self.arrived, self.cards_collected = [], deque(), 0
        self.scores = [0] * self.sides
        self.facts = [Counter() for _ in self.seats]
        self.collect_chance()
        self.ending = self.play_hand()
        self.expect("cards drawn for no reason", list(self.arrived), [])
        self.expect("the hand is over", self.table.over, True)
        outcomes = [self.ending] * self.sides if self.ending else placings(self.scores)
        for seat, facts in enumerate(self.facts):
            facts["score"] = self.scores[seat % self.sides]
            facts["outcome"] = outcomes[seat % self.sides]
        self.check_rows("seat", self.table.facts(), self.facts)
        self.meet("capped hand", self.ending == "capped")

    def add_scores(self):
        for seat, score in enumerate(self.scores):
            self.totals[self.side(seat)] += score

    def match_row(self, side):
        return {"score": self.totals[side]}

    def follow(self, stack=None):
        """Follow the hand or match to its end. `stack` names the first cards of every deal."""
        merits, ended = None, False
        for _ in self.table.hands():
            self.expect("play goes on", True, not ended)
            if stack:
                self.table.deal(self.table.setup.pack.read(stack, repeats=True))
            self.follow_hand()
            if self.in_match:
                merits = self.settle()
            self.hands_played += 1
            ended = not self.in_match or merits or self.hands_played == self.rules["max_hands"]
        self.expect("play goes on", False, not ended)
        if self.in_match:
            self.judge_match(merits)

    def judge_match(self, merits):
        """`merits` rank the sides, as `settle` gave them; None if the match was never decided."""
        outcomes = placings(merits) if merits else ["capped"] * self.sides
        rows = [
            Counter({**self.match_row(side), "outcome": outcomes[side], "hands": self.hands_played})
            for side in (player % self.sides for player in self.seats)
        ]
        self.check_rows("player", self.table.match_facts(), rows)
        self.meet("capped match", not merits)
        self.meet("match won", "win" in outcomes)
        self.meet("match tied", "tie" in outcomes)

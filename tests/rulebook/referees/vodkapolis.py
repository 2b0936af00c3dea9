"""The referee for Vodkapolis 500. A card's name is its number, its colour and its suit."""

from functools import lru_cache
from itertools import combinations
from typing import ClassVar

from tests.rulebook.referees.referee import Referee, noun, verb, without

PACK = [number + colour + suit for number in "1234?" for colour in "rygbk" for suit in "chtsb"]
PRIZED, ODD = "4bs", "?kb"  # the value of each kind, variable by variable


def features(card, values):
    return sum(own == value for own, value in zip(card, values, strict=True))


def values(cards, variable, has_wilds):
    """The values that `cards` have in a variable, leaving wilds out."""
    found = {card[variable] for card in cards}
    return found - {ODD[variable]} if has_wilds else found


@lru_cache(100_000)
def matches(cards, has_wilds):
    """In how many variables `cards` match."""
    return sum(len(values(cards, variable, has_wilds)) <= 1 for variable in range(3))


class Vodkapolis(Referee):
    DEFAULTS: ClassVar = {
        "variant": "wild",
        "wilds_score": "printed",
        "length": "quick",
        "hand_size": 9,
        "target": 500,
        "max_turns": 1000,
        "max_hands": 1000,
    }
    BRANCHES = (
        "empty stock",
        "went out",
        "went out on the stock's last card",
        "deep take",
        "take melded with a card of the chain",
        "take added to a meld",
        "take refused for want of a discard",
        "meld refused for want of a discard",
        "full meld refuses a card",
        "triple",
        "triple extended",
        "broken triple",
        "added to another's meld",
        "wild earns for what it represents",
        "profit forfeited",
        "lowest penalty shared",
        "tie at the top",
        "two players past the target",
        "went out past the target and lost",
        "capped hand",
        "capped match",
    )

    def __init__(self, *args):
        super().__init__(*args)
        self.has_wilds = self.rules["variant"] == "wild"
        self.scoring = ODD if self.rules["variant"] == "hard" else PRIZED

    def matches(self, cards):
        return matches(tuple(cards), self.has_wilds)

    def reward(self, card, meld):
        """For laying `card`, which `meld` already includes."""
        points = 5 + 5 * features(card, self.scoring) + 10 * (self.matches(meld) == 3)
        if self.has_wilds and self.rules["wilds_score"] == "represented":
            for variable, prized in enumerate(PRIZED):
                if card[variable] == ODD[variable] and values(meld, variable, True) == {prized}:
                    points += 5
                    self.meet("wild earns for what it represents")
        return points

    def penalty(self, card):
        return 5 + 5 * features(card, self.scoring) + 5 * self.has_wilds * features(card, ODD)

    def completes(self, begun, cards):
        """Can some of `cards` bring `begun` up to a meld of three?"""
        # A further card never makes more variables match.
        partners = [card for card in cards if self.matches([*begun, card]) >= 2]
        rests = combinations(partners, 3 - len(begun))
        return any(self.matches([*begun, *rest]) >= 2 for rest in rests)

    def homes(self, card):
        """The numbers of the melds that would take `card`."""
        numbers = []
        for number, (_, meld) in enumerate(self.melds, 1):
            if self.matches([*meld, card]) >= 2:
                if len(meld) < 5:
                    numbers.append(number)
                else:
                    self.meet("full meld refuses a card")
        return numbers

    def uses(self, card, others):
        """How `card` can go down, if one of `others` must be kept to discard."""
        moves = []
        if self.completes([card], others):
            if len(others) > 2:
                moves.append("meld")
            else:
                self.meet("take refused for want of a discard", not self.homes(card))
        if others and self.homes(card):
            moves.append("add")
        return moves

    def lay_meld(self, seat, meld):
        hand = self.hands[seat]
        while len(meld) < 3:
            cards = [card for card in hand if self.completes([*meld, card], without(hand, [card]))]
            meld.append(self.ask_card(seat, "lay", cards))
            hand.remove(meld[-1])
        self.melds.append((seat, meld))
        triple = self.matches(meld) == 3
        reward = sum(self.reward(card, meld) for card in meld)
        self.facts[seat].update(melds=1, triples=triple, reward=reward)
        self.meet("triple", triple)

    def add(self, seat, card):
        move = self.ask(seat, [f"to meld {number}" for number in self.homes(card)])
        owner, meld = self.melds[int(noun(move)) - 1]
        was_triple = self.matches(meld) == 3
        meld.append(card)
        broken = was_triple and self.matches(meld) < 3
        self.facts[seat].update(
            added=1,
            added_to_others=owner != seat,
            triples_broken=broken,
            reward=self.reward(card, meld),
        )
        self.meet("broken triple" if broken else "triple extended", was_triple)
        self.meet("added to another's meld", owner != seat)

    def pick_up(self, seat):
        hand, chain, facts = self.hands[seat], self.chain, self.facts[seat]
        uses = {card: self.uses(card, hand + chain[at + 1 :]) for at, card in enumerate(chain)}
        move = self.ask(seat, ["draw", *(f"take {card}" for card in chain if uses[card])])
        if move == "draw":
            hand.append(self.chance(self.stock))
            return
        at = chain.index(noun(move))
        self.chain, (card, *later) = chain[:at], chain[at:]
        hand += later
        facts.update(chain_takes=1, chain_cards=1 + len(later))
        facts["deepest_take"] = max(facts["deepest_take"], 1 + len(later))
        self.meet("deep take", len(later) >= 9)
        if self.ask(seat, uses[card]) == "meld":
            self.lay_meld(seat, [card])
            self.meet("take melded with a card of the chain", set(later) - set(hand))
        else:
            self.add(seat, card)
            self.meet("take added to a meld")

    def take_turn(self, seat):
        hand = self.hands[seat]
        self.facts[seat]["turns"] += 1
        self.pick_up(seat)
        while True:
            moves = [f"discard {card}" for card in hand]
            if self.completes([], hand):
                if len(hand) > 3:
                    moves.append("meld")
                else:
                    self.meet("meld refused for want of a discard")
            fitting = [card for card in hand if self.homes(card)]
            if fitting and len(hand) > 1:
                moves.append("add")
            move = self.ask(seat, moves)
            if verb(move) == "discard":
                hand.remove(noun(move))
                self.chain.append(noun(move))
                return
            if move == "meld":
                self.lay_meld(seat, [])
            else:
                card = self.ask_card(seat, "add", fitting)
                hand.remove(card)
                self.add(seat, card)

    def score(self):
        penalties = [sum(map(self.penalty, hand)) for hand in self.hands]
        for seat, facts in enumerate(self.facts):
            facts["penalty"], facts["final_size"] = penalties[seat], len(self.hands[seat])
            self.scores[seat] = facts["reward"] - penalties[seat]
            # Whoever went out is alone on the lowest penalty, since every card costs something.
            if self.rules["length"] == "long" and self.scores[seat] > 0:
                if penalties[seat] > min(penalties):
                    self.scores[seat] = 0
                    self.meet("profit forfeited")
                else:
                    self.meet("lowest penalty shared", penalties.count(penalties[seat]) > 1)

    def take_turns(self):
        for turn in range(self.rules["max_turns"]):
            seat = turn % self.players
            self.take_turn(seat)
            if not self.hands[seat]:
                self.facts[seat]["went_out"] = 1
                self.meet("went out" if self.stock else "went out on the stock's last card")
                return None
            if not self.stock:
                for facts in self.facts:
                    facts["stock_ran_out"] = 1
                self.meet("empty stock")
                return None
        return "capped"

    def play_hand(self):
        self.stock = list(PACK)
        if self.rules["variant"] == "squares":
            self.stock = [card for card in PACK if not features(card, ODD)]
        self.hands = [self.deal(self.stock, self.rules["hand_size"]) for _ in self.seats]
        self.chain, self.melds = self.deal(self.stock, 1), []
        if self.has_wilds:
            for facts, hand in zip(self.facts, self.hands, strict=True):
                facts["wilds_dealt"] = sum(features(card, ODD) > 0 for card in hand)
        ending = self.take_turns()
        self.score()
        return ending

    def settle(self):
        self.add_scores()
        best, target = max(self.totals), self.rules["target"]
        if best < target:
            return None
        if self.totals.count(best) > 1:
            self.meet("tie at the top")
            return None
        for seat, facts in enumerate(self.facts):
            if target <= self.totals[self.side(seat)] < best:
                self.meet("two players past the target")
                self.meet("went out past the target and lost", facts["went_out"])
        return self.totals

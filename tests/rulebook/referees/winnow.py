"""The referee for Winnow."""

from typing import ClassVar

from tests.rulebook.referees.referee import Referee

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "C", "Q", "K"]
TAROT = [rank + suit for suit in ("cu", "co", "sw", "ba") for rank in RANKS]
TAROT += [f"T{number}" for number in range(22)]


def is_trump(card):
    return card.startswith("T")


def heft(card):
    return 0 if is_trump(card) else RANKS.index(card[:-2]) + 1


class Winnow(Referee):
    DEFAULTS: ClassVar = {
        "draw": "open",
        "runs": "any",
        "opening": 0,
        "match_hands": 6,
        "max_turns": 1000,
        "max_hands": 1000,
    }
    BRANCHES = (
        "all three tricks",
        "Il Toro with a trump",
        "27 in two cards",
        "three trumps",
        "equal pockets",
        "consecutive run",
        "run denied",
        "card named again",
        "random opening",
        "tied hand",
        "capped hand",
        "match won",
        "match tied",
        "capped match",
    )

    def tricks(self, pocket, other):
        hefts = sorted(map(heft, pocket))
        trumps = sum(map(is_trump, pocket))
        toro = len(pocket) == 3 and sum(hefts) == 27
        propore = len(pocket) == 3 and not trumps and len({card[-2:] for card in pocket}) == 1
        if self.rules["runs"] == "consecutive" and (toro or propore):
            if hefts == [hefts[0], hefts[0] + 1, hefts[0] + 2]:
                self.meet("consecutive run")
            else:
                toro = propore = False
                self.meet("run denied")
        aria = sum(hefts) > sum(map(heft, other))
        self.meet("all three tricks", toro and propore and aria)
        self.meet("Il Toro with a trump", toro and trumps)
        self.meet("27 in two cards", len(pocket) == 2 and sum(hefts) == 27)
        self.meet("three trumps", trumps == 3)
        self.meet("equal pockets", sum(hefts) == sum(map(heft, other)))
        return {"toro_points": 2 * toro, "propore_points": int(propore), "aria_points": int(aria)}

    def play_hand(self):
        pack = list(TAROT)
        sources = [pack, pack]
        if self.rules["draw"] == "dealt":
            sources = [self.deal(pack, 7), self.deal(pack, 7)]
        winnows = [[], []]
        for turn in range(14):
            if turn == self.rules["max_turns"]:
                return "capped"
            seat = turn % 2
            cards = sources[seat]
            if turn < self.rules["opening"]:
                cards = [self.chance(list(cards))]
                self.meet("random opening")
            card = self.ask_card(seat, "play", cards)
            self.meet("card named again", card in winnows[seat][-2:])
            if self.rules["draw"] != "reusable":
                sources[seat].remove(card)
            winnows[seat].append(card)
            tricks = self.tricks(winnows[seat][-3:], winnows[1 - seat][-3:])
            self.facts[seat].update(tricks)
            self.scores[seat] += sum(tricks.values())
        self.meet("tied hand", self.scores[0] == self.scores[1])
        return None

    def settle(self):
        for seat in self.seats:
            if self.ending != "capped" and self.scores[seat] > self.scores[1 - seat]:
                self.totals[self.side(seat)] += 1
        return self.totals if self.hands_played + 1 == self.rules["match_hands"] else None

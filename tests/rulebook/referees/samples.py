"""The play that the referees follow: a sweep of the options, and play aimed at rare branches."""

import random
from collections import Counter
from dataclasses import dataclass, field

from simlib.commands import conform
from simlib.core.setup import Setup
from simlib.engine.minds import RANDOM, mind_for
from simlib.engine.stepper import Stepper


@dataclass
class Sample:
    """Seeded hands or matches. Tables are all `greedy`, all `random` and mixed, in turn."""

    rules: dict = field(default_factory=dict)
    players: int | None = None
    hands: int = 0
    matches: int = 0
    habits: dict | None = None  # replaces the strategies: weights for moves, by how they start
    stack: str = ""  # the first cards to come by chance
    seed: int = 0

    def chooser(self, rng):
        def weight(name):
            return next((much for start, much in self.habits.items() if name.startswith(start)), 1)

        def choose(names):
            return rng.choices(names, map(weight, names))[0] if self.habits else None

        return choose

    def follow(self, game, referee, misread=None):
        """Have it all refereed, with `misread` over the true rules, and count the branches met."""
        setup, met = Setup.of(game, self.rules, self.players), Counter()
        greedy, at_random = mind_for(game, game.strategies["greedy"]), mind_for(game, RANDOM)
        tables = [[greedy], [at_random], [greedy, at_random], [at_random, greedy]]
        rules = {**self.rules, **(misread or {})}
        for unit in range(self.hands + self.matches):
            in_match, minds = unit >= self.hands, tables[(self.seed + unit) % 4] * setup.players
            table = Stepper(setup, minds[: setup.players], self.seed, unit, in_match)
            referee(table, rules, in_match, self.chooser(random.Random(unit)), met).follow(
                self.stack
            )
        return met


def sweep(game, hands, max_hands):
    """Some hands and a match at every player count and under each option's values."""
    for seed, setup in enumerate(conform.setups(game)):
        rules = {**setup.settings, "max_hands": min(max_hands, setup.settings["max_hands"])}
        yield Sample(rules, setup.players, hands, matches=1, seed=seed)


BOARD = [
    Sample(matches=8),
    Sample({"target": 61, "skunk_points": 3, "corner_points": 2}, matches=16),
    Sample({"target": 29, "corner_points": 1}, matches=12),
    Sample({"target": 60, "corner_points": 1}, matches=4),
    Sample({"target": 600, "skunk_points": 2}, matches=4, seed=1),
    Sample({"max_hands": 5, "corner_points": 1}, matches=4),
    *(Sample({"max_turns": turns, "max_hands": 3}, hands=6, matches=1) for turns in range(1, 10)),
]
CALLS = {"call": 20}
MANY_CALLS = "5c 5d 9c 9d 5h 9h Kc Kd Ac 2c 3c 4c 5s 9s Kh"
NO_SEVENS = "7h Qc Qs Qh Ah 10h Jc Qd 7c 7d 7s"  # and seat 0 has the best hearts
BLUES = " ".join(number + "b" + suit for number in "1234" for suit in "chts")
THIRD_SEAT_OUT = BLUES + " 4rc 4rh 4rt 4rs 1rc 1rh 1rt 1rs 2yc 2yh 2yt 3gc 3gh 3gt"

AIMED = {
    "vodka": [
        Sample(matches=4, seed=2),
        Sample({"bonus": 0, "target": 40, "hand_size": 6}, 3, hands=20, matches=8),
        Sample({"hand_size": 7}, 4, hands=40),
        Sample({"counting": "all"}, 4, hands=12),
        Sample({"aces_high": True, "hand_size": 7}, 3, hands=40),
        Sample({"aces_high": True, "counting": "excess"}, hands=10),
        Sample(
            {"max_turns": 400, "hand_size": 12}, hands=2, habits={"draw two": 30, "take the": 0}
        ),
        Sample({"max_turns": 2, "hand_size": 7}, hands=20),
        Sample({"pile": 2}, 3, hands=4, habits={"take the pile": 9}),
        Sample({"hand_size": 11, "flush_size": 6, "pile": 4}, 4, 6, habits={"take the pile": 3}),
        *(
            Sample({"run_length": run, "flush_size": flush}, hands=2, habits={"take the pile": 2})
            for run, flush in [(3, 5), (3, 6), (4, 6)]
        ),
        Sample(hands=4, stack="As 2h 4d 5c 7s 8h 8d 10c Qs Kh"),
    ],
    "scribblage": [
        *BOARD,
        *(Sample({}, players, hands=100) for players in (2, 3, 4)),
        Sample({"partners": True, "corner_points": 1}, 4, matches=8),
        Sample({"highest_sum": 42}, 3, hands=60, habits=CALLS),
        Sample({"target": 1}, 3, matches=4, stack="Ac 2c 3c 4c 5c 6c 7c 8c 9c 10c Jc Qc Jd"),
        Sample({"max_turns": 12}, 4, hands=2),
        Sample({"scribble_up": "first"}, 3, hands=60, matches=2, habits=CALLS),
        *(
            Sample(rules, 3, hands=8, habits=CALLS, stack=MANY_CALLS)
            for rules in ({}, {"call": "latest"}, {"max_calls": 2}, {"demand": "once"})
        ),
        Sample(hands=20, stack="2c 2d Kc Kd 2h 2s Kh Ks", habits={"discard K": 99, "play 2": 99}),
    ],
    "cribbage": [
        *BOARD,
        Sample(hands=200),
        Sample({"target": 2}, matches=2, stack="Ac 2c 3c 4c 5c 6c 7c 8c 9c 10c Jc Qc Jd"),
        Sample(hands=8, stack="Ac 2c 3c 4c 5c 6c 7c 8c 9c 10c Jc Qc"),
        Sample(hands=1, stack="Ac 2c 3c 4c 5c 6c 7c 8c 9c 10c Jc Qc Kc"),
        Sample(hands=20, stack="2c 2d 9c 9d Kc Kd 2h 2s 9h 9s Kh Ks", habits={"play 2": 99}),
    ],
    "fizzbin": [
        Sample({"match_hands": 1}, 7, matches=60),
        Sample({"match_hands": 2, "max_hands": 2}, 6, matches=4),
        Sample({"match_hands": 5}, 5, matches=4),
        Sample({"kronk_bonus": 2}, 5, hands=4, matches=2),
        Sample({"kronk_bonus": 2, "max_turns": 3}, 3, hands=2),
        Sample({"max_turns": 150}, 3, hands=4, habits={"draw": 0.1, "end": 0.01}),
        Sample(hands=1, players=2, habits={"draw": 1e-9, "end": 1e-9}),
        Sample({"max_turns": 1}, 3, 4, stack="Ac 2c 3c 4c 5c 6c 7c 3d 5d 6h 8h 9d 10h"),
        Sample(
            {"max_turns": 1, "night": True}, 3, 4, stack="Ad 2d 3d 4d 5d 6d 7d 3c 5c 6s 8s 9c 10s"
        ),
        Sample(
            {"max_turns": 1}, 3, 4, stack="3c 4c 5c 6c 8c 9c Qc Kc 2c 7c 7d Ac Ad Kd 2d 7h 7s Jc Jd"
        ),
        Sample({"max_turns": 1}, 2, 8, stack="Kc 7c 7d Ac Ad Jc Jd 3c 4c 5c 6c 8c 9c Qc 2c 3d"),
    ],
    "winnow": [
        Sample(hands=20, matches=8),
        Sample({"draw": "dealt", "match_hands": 2, "max_hands": 2}, matches=30),
        Sample(
            {"draw": "dealt", "runs": "consecutive"}, hands=8, stack="8cu 9cu 10cu Jcu 8co 9co 10co"
        ),
        Sample({"draw": "reusable"}, hands=10, habits={"play Kcu": 60, "play Qcu": 60}),
        *(Sample({"max_turns": turns}, matches=1) for turns in (13, 14)),
    ],
    "avinas": [
        Sample(hands=100, matches=8),
        Sample(hands=300, habits={"knock": 0.1, "bid": 0.1, "stop": 0.1}),
        Sample({"false_bids": False}, hands=150, habits={"knock": 0, "stop": 0.1}),
        Sample(matches=30, habits={"bid": 3}),
        Sample({"shutout": "none_loses"}, matches=12, habits={"bid": 3}),
        Sample(hands=12, stack="Qc Qs Qh 7h Qd Jc Js Jh", habits={"knock": 2}),
        Sample(hands=30, stack="Qc Qs Qh 7h Qd Jc Js Ks", habits={"knock": 9, "play Ks": 1e-9}),
        Sample(hands=4, stack="Ac Ad Ah 7c As Kc Kd 7d Kh Ks Qc 7h Qd Qh Qs 7s"),
        Sample(
            hands=12, stack=NO_SEVENS, habits={"bid 1": 99, "bid": 0, "name h": 99, "stop": 0.1}
        ),
        Sample(matches=8, stack=NO_SEVENS, habits={"bid": 3}),
        *(Sample({"max_turns": turns}, hands=4) for turns in range(1, 46)),
    ],
    "vodkapolis": [
        Sample(matches=3),
        Sample({"target": 5, "hand_size": 4, "max_hands": 9}, 3, matches=80),
        Sample({"variant": "squares", "length": "long", "hand_size": 10}, 6, hands=40),
        Sample({"variant": "squares", "hand_size": 9}, 6, hands=20, habits={"discard": 0.01}),
        Sample(
            {"variant": "squares", "hand_size": 10},
            players=6,
            hands=4,
            habits={"take": 0, "discard": 0.001},
            stack=THIRD_SEAT_OUT,
        ),
        Sample(
            {"hand_size": 11}, hands=4, stack="4bs ?bs 4ks 4bb ?ks ?bb", habits={"discard": 0.1}
        ),
        Sample({"variant": "hard"}, hands=2, habits={"draw": 20}),
        Sample({"wilds_score": "represented"}, 3, hands=12),
        Sample({"max_turns": 4, "length": "long"}, 4, hands=20),
    ],
}

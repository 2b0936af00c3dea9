"""`expert`, the forecast that `search` plays for, and the helpers for users' strategies."""

import random
from itertools import product

import pytest

import simlib
from simlib import rulebook
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.history.position import read_position
from simlib.inputs.toml import TomlDocument
from simlib.strategies.spec import read_strategy
from tests.rulebook.avinas import oracle as oracle

GAME = rulebook.find("avinas")

STRONG = {"seat": 0, "hand": "Qc Qs Jh Ah 10h 7h As 9d", "shown": "Qs 9c Ah Ad"}
SEVEN = {"hand": "Qd Js 7h 9h As 8s Kc 9d", "shown": "Js 9c 7h Ad"}
HOUSES = [
    {"shutout": shutout, "false_bids": false_bids, "bid": bid, "stopping": stopping}
    for shutout, false_bids, bid, stopping in product(
        ["twelve_loses", "none_loses"], [True, False], ["suit", "trumps"], [True, False]
    )
]


def choice(position, strategy="expert", **rules):
    setup = Setup.of(GAME, rules)
    table = Stepper(setup, [read_strategy(GAME, strategy).mind(GAME)] * 4)
    public, private = read_position(setup, TomlDocument(position))
    table.state.public, table.state.private[private.seat] = public, private
    return table.name(table.choose())


@pytest.mark.parametrize(
    ("first", "second"),
    [("greedy", "random"), ("expert", "greedy"), ("expert", "expert:throw=0")],
)
def test_the_ladder(first, second):
    assert simlib.compare("avinas", first, second, matches=300, seed=1000).verdict == "first"


@pytest.mark.parametrize(
    ("rams", "pips", "rules", "call"),
    [
        ([0, 2], [7, 4], {}, "bid 8"),
        ([2, 0], [7, 4], {}, "bid 4"),
        ([2, 0], [3, 4], {}, "bid 8"),
        ([0, 2], [7, 0], {}, "bid 4"),  # twelve to none would lose
        ([2, 0], [7, 0], {"shutout": "none_loses"}, "bid 8"),
    ],
)
def test_it_loses_a_hand_on_purpose_when_that_pays(rams, pips, rules, call):
    assert choice({**STRONG, "rams": rams, "pips": pips}, **rules) == call
    assert choice({**STRONG, "rams": rams, "pips": pips}, "expert:throw=0", **rules) == "bid 4"


def test_without_false_bids_it_leads_low_and_stops():
    ahead = {**STRONG, "rams": [0, 2], "pips": [8, 4], "calls": ["bid 4", *["pass"] * 3, "hearts"]}
    assert choice(ahead, false_bids=False) == "play Jh"
    ahead["tricks"] = ["Jh Qh 8h 9h"]
    assert choice(ahead, false_bids=False) == "stop"
    assert choice({**ahead, "rams": [2, 0]}, false_bids=False) == "play on"


def test_with_no_quick_way_to_lose_it_still_gains_by_ducking():
    rules = {"false_bids": False, "stopping": False}
    duel = simlib.compare(
        "avinas", "expert", "expert:throw=0", matches=1000, rules=rules, seed=1000
    )
    assert duel.verdict == "first"


@pytest.mark.parametrize("rules", HOUSES, ids=str)
def test_its_moves_are_legal_beside_any_others(rules):
    rng, setup = random.Random(1), Setup.of(GAME, rules)
    table = Stepper(setup, [read_strategy(GAME, None).mind(GAME)] * 4, seed=1, in_match=True)
    for _ in table.hands():
        while not table.over:
            assert table.choose() in table.legal()
            table.play(rng.choice([table.choose(), *table.legal()[:2]]))


@pytest.mark.parametrize("shutout", ["twelve_loses", "none_loses"])
def test_prospects_are_near_what_experts_make_of_a_score(shutout):
    rules = {"shutout": shutout}
    for pips, rams in (([0, 0], [0, 4]), ([7, 3], [0, 2]), ([6, 0], [0, 6]), ([2, 9], [3, 0])):
        position = {**SEVEN, "pips": pips, "rams": rams}
        asked = {"position": position, "rules": rules, "seed": 1, "workers": 1}
        played = simlib.simulate("avinas", matches=3000, **asked).matches.query("player == 0")
        foreseen = simlib.advise("avinas", effort="quick", **asked).table.set_index("move")
        assert foreseen["value"]["pass"] == pytest.approx(played["score"].mean(), abs=0.04)


def test_helpers_take_any_integer():
    kit = simlib.toolkit("avinas")
    for number in (-(2**62), -1, 4, 52, 64, 2**62):
        assert (kit.rank_of(number), kit.suit_of(number), kit.trumps_of(number)) == (-1, -1, 0)
        assert kit.beaters_of(number, 0) == kit.beaters_of(0, number) == 0
    assert kit.points_in(-1) == 120
    for card, rival in product(oracle.PACK, repeat=2):
        beaten = kit.has(kit.beaters_of(kit.card(card), 2), kit.card(rival))
        assert beaten == oracle.winner([card, rival], "h")
    view = read_position(Setup.of(GAME), TomlDocument(STRONG))
    assert kit.outstanding(*view) == oracle.mask(set(oracle.PACK) - {*STRONG["hand"].split()})

import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import simlib
from simlib import rulebook
from simlib.commands import conform
from simlib.core import bits
from simlib.core.game import Deal
from simlib.core.packs import STANDARD
from simlib.core.setup import Setup, read_rules
from simlib.inputs.errors import InputError
from simlib.rulebook.scribblage.state import Phase
from tests.rulebook.scribblage import oracle as oracle
from tests.rulebook.scribblage.oracle import CRIBBAGE

GAME = rulebook.find("cribbage")

RULES = read_rules(GAME)

# Score: (hands, cribs), of 12,994,800 with a starter. Steven Lumetta published the first column
# (lumetta.web.engr.illinois.edu/humor/cribbage.html); the second was computed apart from this code.
SHOWS = {
    0: (1_009_008, 1_022_208),
    1: (99_792, 99_792),
    2: (2_813_796, 2_839_800),
    3: (505_008, 508_908),
    4: (2_855_676, 2_868_960),
    5: (697_508, 703_496),
    6: (1_800_268, 1_787_176),
    7: (751_324, 755_320),
    8: (1_137_236, 1_118_336),
    9: (361_224, 358_368),
    10: (388_740, 378_240),
    11: (51_680, 43_880),
    12: (317_340, 310_956),
    13: (19_656, 16_548),
    14: (90_100, 88_132),
    15: (9_168, 9_072),
    16: (58_248, 57_288),
    17: (11_196, 11_196),
    18: (2_708, 2_264),
    20: (8_068, 7_828),
    21: (2_496, 2_472),
    22: (444, 444),
    23: (356, 356),
    24: (3_680, 3_680),
    28: (76, 76),
    29: (4, 4),
}


@pytest.mark.parametrize("crib", [False, True])
def test_the_show_tables_count_for_count(crib):
    counts = GAME.odds.count(RULES, Deal(4, [], [], crib))
    found = {int(name): n for name, n in zip(GAME.odds.outcomes, counts, strict=True) if n}
    assert found == {points: columns[crib] for points, columns in SHOWS.items()}


@pytest.mark.parametrize("crib", [False, True])
def test_the_sampler_agrees_with_the_tables(crib):
    hands = 2_000_000
    expected = np.array([SHOWS.get(n, (0, 0))[crib] for n in range(30)]) * hands / 12_994_800
    table = simlib.odds("cribbage", hands=hands, crib=crib, seed=1, workers=1).table
    sampled = np.bincount(table["points"], table["count"], 30)
    assert (abs(sampled - expected) <= 5 * expected**0.5).all()


def test_exact_odds_with_cards_held_and_dead():
    held, live = STANDARD.read("5h Jh"), STANDARD.read("2h 4h 5c 5d 5s 6h 6s 10h Jc Qh")
    dead = [card for card in range(52) if card not in live + held]
    slow = Counter(
        oracle.show([*held, *rest], [up], False, CRIBBAGE)
        for rest in combinations(live, 2)
        for up in set(live) - set(rest)
    )
    assert Counter(dict(enumerate(GAME.odds.count(RULES, Deal(4, held, dead, False))))) == slow


def test_the_show_agrees_with_the_oracle():
    rng = random.Random(1)
    for _ in range(500):
        *hand, up = rng.sample(rng.choice([range(52), range(8, 28), range(2, 52, 4)]), 5)
        crib = rng.random() < 0.5
        valuation = GAME.score(RULES, STANDARD.write(hand), up=STANDARD.names[up], crib=crib)
        assert valuation.total == oracle.show(hand, [up], crib, CRIBBAGE)
        assert sum(item.points for item in valuation.items) == valuation.total


def test_the_play_agrees_with_the_oracle():
    rng = random.Random(1)
    for _ in range(600):
        cards = oracle.random_count(rng, CRIBBAGE)
        for end in range(1, len(cards) + 1):
            valuation = GAME.score(RULES, STANDARD.write(cards[:end]), play=True)
            assert valuation.total == oracle.pegged(cards[:end], CRIBBAGE)


def test_whole_hands_score_as_the_oracle_does():
    for seed in range(150):
        table, plays = conform.table_for(Setup.of(GAME), seed), []
        table.deal()
        while not table.over:
            plays.append((table.turn, table.choose(), table.state.public.phase))
            table.play(plays[-1][1])
        crib = [card for _, card, phase in plays if phase == Phase.DISCARD]
        hands = [bits.members(cards) for cards in table.state.public.played[:2]]
        own, pegging = [0, 0], [play[:2] for play in plays[4:]]
        for seat, points in oracle.scoring_events(pegging, hands, crib, table.drawn[12:], CRIBBAGE):
            own[seat] += points
        facts, parts = table.facts(), ("play_points", "show_points", "crib_points", "his_heels")
        assert facts["score"].tolist() == sum(facts[part] for part in parts).tolist() == own


@pytest.mark.parametrize(
    ("cards", "up", "message"),
    [("5c 5d 5h", "5s", "has 4 cards"), ("5c 5d 5h Js", "5s 6s", "one starter, but '5s 6s'")],
)
def test_bad_input_to_score(cards, up, message):
    with pytest.raises(InputError, match=message):
        GAME.score(RULES, cards, up=up)


def test_scribblages_options_are_refused():
    with pytest.raises(InputError, match="unknown option 'call'"):
        read_rules(GAME, {"call": "any"})


@pytest.mark.parametrize("totals", [(0, 0), (70, 80), (105, 105), (113, 113), (95, 110)])
def test_prospects_are_near_the_share_of_matches_won(totals):
    assert abs(oracle.prospect_errors(Setup.of(GAME), totals)).max() < 0.06


@pytest.mark.parametrize(
    ("better", "worse", "share"), [("greedy", "random", 0.9), ("expert", "greedy", 0.57)]
)
def test_the_ladder(better, worse, share):
    result = simlib.compare("cribbage", better, worse, matches=1000, seed=1000, workers=1)
    rows = result.table.set_index("metric")
    assert rows.loc["win_share", "low"] > share
    assert rows.loc["capped", "value"] == 0


def test_experts_score_much_as_good_players_do():
    """DeLynn Colvert gives 10.2 and 16.2 a deal (cribbage.org/tips/colvert11.asp)."""
    table = simlib.simulate("cribbage", hands=20_000, seed=1000, workers=1).table
    assert table[table["metric"] == "score"]["value"].tolist() == pytest.approx(
        [10.2, 16.2], abs=0.5
    )

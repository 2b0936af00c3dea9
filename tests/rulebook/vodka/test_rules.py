"""Vodka against slow, obvious versions."""

import random
from functools import partial
from itertools import combinations, product
from math import comb

import numpy as np
import pytest
from scipy.stats import binomtest

import simlib
from simlib import rulebook
from simlib.core.bits import mask_of, members
from simlib.core.facts import Outcome
from simlib.core.game import Deal
from simlib.core.packs import STANDARD
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.inputs.errors import InputError
from simlib.rulebook.vodka import odds, scoring
from tests.rulebook.vodka import oracle as oracle

GAME = rulebook.find("vodka")

DECLARER = "As 2h 4d 5c 7s 8h 8d 10c Qs Kh"
OPPONENT = "2c 2s 3d 5h 6s 9s Jh Kc Kd Ks"
SHAPES = [{"run_length": run, "flush_size": flush} for run in (3, 4, 5) for flush in (4, 5, 6)]
SHAPES += [{"run_length": run, "flush_size": run + 1, "aces_high": True} for run in (3, 4, 5)]
every_shape = pytest.mark.parametrize("shape", SHAPES, ids=str)


def rules_of(**settings):
    setup = Setup.of(GAME, settings)
    return setup.rules, setup.settings


def random_vodka(rng, size, settings):
    """A Vodka of `size` cards, or fewer if it runs out of room."""
    vodka = set()
    for card in rng.sample(range(52), 52):
        if len(vodka) < size and oracle.is_vodka(vodka | {card}, settings):
            vodka.add(card)
    return vodka


@every_shape
def test_combinations_match_the_oracle(shape):
    (rules, settings), rng = rules_of(**shape), random.Random(1)
    for size in [*range(53), *range(5, 16)] * 8:
        hand = set(rng.sample(range(52), size))
        mask = mask_of(hand)
        for has, cards, expected in [
            (scoring.has_run(mask, rules), scoring.in_runs(mask, rules), oracle.runs),
            (scoring.has_set(mask), scoring.in_sets(mask), oracle.sets),
            (scoring.has_flush(mask, rules), scoring.in_flushes(mask, rules), oracle.flushes),
            (not scoring.is_vodka(mask, rules), scoring.offending(mask, rules), oracle.offending),
        ]:
            assert set(members(cards)) == expected(hand, settings)
            assert has == bool(cards)
        assert scoring.value(mask) == oracle.value(hand)


@every_shape
def test_fitting_matches_the_oracle(shape):
    (rules, settings), rng = rules_of(**shape), random.Random(2)
    for size in [*range(21)] * 5:
        vodka = random_vodka(rng, size, settings)
        assert scoring.is_vodka(mask_of(vodka), rules)
        assert scoring.fitting_cards(mask_of(vodka), rules) == mask_of(
            oracle.fitting(vodka, settings)
        )


@pytest.mark.slow
@every_shape
@pytest.mark.long
def test_excess_is_the_cheapest_way_to_a_vodka(shape):
    (rules, settings), rng = rules_of(**shape), random.Random(3)
    for size in [*range(5, 16), *range(16 + SHAPES.index(shape) % 6, 42, 6), 42]:
        hand = set(rng.sample(range(52), size))
        gone = set(members(scoring.excess(mask_of(hand), rules)))
        assert gone <= hand
        assert oracle.is_vodka(hand - gone, settings)
        assert oracle.value(gone) == oracle.excess(hand, settings)
        if size <= 11:
            assert oracle.value(gone) == oracle.excess_by_brute_force(hand, settings)


@pytest.mark.slow
@pytest.mark.parametrize("layoff", ["cumulative", "separate", "none"])
@pytest.mark.parametrize("counting", ["offending", "excess", "all"])
def test_layoffs_and_counts_match_the_oracle(counting, layoff):
    rng, laid_some = random.Random(4), False
    # The oracle tries every subset of the cards that fit, and is slow to find an excess.
    sizes, most = ([8, 10, 12, 14], 3) if counting == "excess" else ([*range(5, 43, 3), 42], 8)
    for shape, size in product(SHAPES, sizes):
        rules, settings = rules_of(counting=counting, layoff=layoff, **shape)
        vodka = random_vodka(rng, rng.randint(5, 14), settings)
        fits = sorted(oracle.fitting(vodka, settings))
        fits = rng.sample(fits, min(len(fits), most, size))
        misfits = sorted(set(range(52)) - vodka - oracle.fitting(vodka, settings))
        hand = {*fits, *rng.sample(misfits, min(len(misfits), size - len(fits)))}
        laid = oracle.best_layoff(hand, vodka, settings)
        assert scoring.best_layoff(mask_of(hand), mask_of(vodka), rules) == mask_of(laid)
        assert scoring.count(mask_of(hand), rules) == oracle.count(hand, settings)
        if len(hand) >= 5:
            valuation = GAME.score(rules, STANDARD.write(hand), against=[STANDARD.write(vodka)])
            assert valuation.total == oracle.count(hand - laid, settings)
            assert (valuation.category == "vodka") == oracle.is_vodka(hand, settings)
        laid_some |= bool(laid)
    assert laid_some == (layoff != "none")


@pytest.mark.parametrize("layoff", ["cumulative", "separate"])
def test_a_huge_hand_lays_off_no_card_too_many_or_too_few(layoff):
    rules, settings = rules_of(counting="excess", layoff=layoff, run_length=5, flush_size=6)
    rng = random.Random(6)
    vodka = random_vodka(rng, 10, settings)
    hand = set(rng.sample(sorted(set(range(52)) - vodka), 36))
    laid = set(members(scoring.best_layoff(mask_of(hand), mask_of(vodka), rules)))
    least = scoring.count(mask_of(hand - laid), rules)
    assert least == oracle.count(hand - laid, settings)
    assert all(scoring.count(mask_of(hand - laid | {card}), rules) > least for card in laid)
    more = oracle.fitting(vodka | laid if layoff == "cumulative" else vodka, settings) & hand
    assert all(scoring.count(mask_of(hand - laid - {card}), rules) == least for card in more)


def test_a_high_ace_ends_a_run_and_turns_no_corner():
    def items(hand, **rules):
        return list(GAME.score(rules_of(**rules)[0], hand).items)

    assert items("Qc Kd Ah 5s 8c") == [("nothing to pay", "", 0)]
    assert items("Qc Kd Ah 5s 8c", aces_high=True) == [
        ("run", "Ah Qc Kd", 0),
        ("offending cards", "Ah Qc Kd", 21),
    ]
    assert items("Kd Ah 2c 5s 8c", aces_high=True) == [("nothing to pay", "", 0)]
    assert items("Qc Kd Ah 2s 3c", aces_high=True)[:2] == [
        ("run", "Ah 2s 3c", 0),
        ("run", "Ah Qc Kd", 0),
    ]


def test_a_layoff_changes_what_fits():
    rules, vodka = rules_of()[0], mask_of(STANDARD.read(DECLARER))
    fits = STANDARD.write(members(scoring.fitting_cards(vodka, rules)))
    assert fits == "Ac Ad 2c 2d 4c 5d 7c 7d 10d Qc Qd Kc Kd"
    for layoff, laid in [("cumulative", "Kc"), ("separate", "Kc Kd")]:
        rules = rules_of(layoff=layoff, counting="all")[0]
        kings = mask_of(STANDARD.read("Kc Kd Ks 9c 5h"))
        assert STANDARD.write(members(scoring.best_layoff(kings, vodka, rules))) == laid


def test_the_worked_example():
    valuation = GAME.score(rules_of()[0], OPPONENT, against=[DECLARER])
    assert list(valuation.items) == [
        ("laid off", "Kc", 0),
        ("flush", "2s 6s 9s Ks", 0),
        ("offending cards", "2s 6s 9s Ks", 27),
    ]
    table = Stepper(Setup.of(GAME))
    table.deal(STANDARD.read(f"{DECLARER} {OPPONENT}"))
    for name in ("draw one", "discard {}"):
        moves = {table.name(move): move for move in table.legal()}
        table.play(moves[name.format(STANDARD.names[table.drawn[-1]])])
    assert table.over
    assert table.facts()["score"].tolist() == [47, 0]


def test_a_hand_in_which_everybody_grows_to_thirteen_is_capped():
    table = Stepper(Setup.of(GAME))
    table.deal(STANDARD.read("Ac Ad Ah 2c 3c 4c 5c 6c 7c 8c  2d 2h 2s 3d 4d 5d 6d 7d 8d 9d"))
    while not table.over:
        table.play(table.legal()[-1])  # the whole pile, then the highest cards
    assert table.facts()["final_size"].tolist() == [13, 13]
    assert table.facts()["outcome"].tolist() == [Outcome.CAPPED] * 2


@pytest.mark.parametrize(
    ("cards", "against", "message"),
    [
        ("1h 2h 4d 5c 7s", None, "'1h' is not a card"),
        ("6с 2h 4d 5c 7s", None, "CYRILLIC"),
        ("7s 7s 2h 4d 5c", None, "'7s' is repeated"),
        ("2h 4d 5c", None, "5 to 47 cards, but '2h 4d 5c' has 3"),
        (None, None, "has 0"),
        (STANDARD.write(range(48)), None, "has 48"),
        ("As 3c 3d 6h 9s", [DECLARER], "'As' is repeated"),
        (DECLARER, [OPPONENT], "must be a Vodka, but 'Kc Kd Ks' is a set"),
        (OPPONENT, [DECLARER, "Ac 3c 6d 9h Js"], "one hand"),
    ],
)
def test_bad_input(cards, against, message):
    with pytest.raises(InputError, match=message):
        GAME.score(rules_of()[0], cards, against=against)


def test_the_exact_odds_of_a_vodka():
    rules, deal = rules_of()[0], Deal(10, [], [], False)
    assert GAME.odds.count(rules, deal) == [377_967_240, 15_820_024_220 - 377_967_240]
    hits = simlib.odds("vodka", hands=10**7, seed=1, workers=1).table["count"][0]
    assert binomtest(hits, 10**7, 377_967_240 / comb(52, 10)).pvalue > 0.001


@every_shape
def test_exact_odds_match_brute_force_on_a_small_pack(shape):
    (rules, settings), rng = rules_of(**shape), random.Random(5)
    kinds = {"runs": oracle.runs, "sets": oracle.sets, "flushes": oracle.flushes}
    for size, held in [(5, 0), (8, 1), (10, 3), (3, 3)]:
        live = rng.sample(range(4 * rng.randint(0, 6), 52), 14)
        deal = Deal(size, live[:held], sorted(set(range(52)) - set(live)), False)
        hands = [{*deal.holding, *more} for more in combinations(live[held:], size - held)]
        vodkas = sum(oracle.is_vodka(hand, settings) for hand in hands)
        assert GAME.odds.count(rules, deal) == [vodkas, len(hands) - vodkas]
        for kind, find in kinds.items():
            without = odds.count_without(rules, deal, **{other: other == kind for other in kinds})
            assert without == sum(not find(hand, settings) for hand in hands)


@every_shape
def test_the_largest_vodka_is_the_largest(shape):
    rules = rules_of(**shape)[0]
    largest = scoring.largest_vodka(rules)
    assert GAME.odds.count(rules, Deal(largest, [], [], False))[0] > 0
    assert GAME.odds.count(rules, Deal(largest + 1, [], [], False))[0] == 0


def test_greedy_beats_random_and_is_seldom_capped():
    play = partial(simlib.simulate, "vodka", seed=1, workers=1)
    hands = play(hands=2000, strategies=["random", "greedy"]).hands
    scores = hands["score"].to_numpy().reshape(-1, 2)
    lead = scores[:, 1] - scores[:, 0]
    assert lead.mean() > 4 * lead.std() / np.sqrt(len(lead))
    for players in GAME.players:
        hands = play(hands=20_000, strategies="greedy", players=players).hands
        assert hands["outcome"].eq("capped").mean() < 0.001

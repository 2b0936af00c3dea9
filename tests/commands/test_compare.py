"""`compare`, `tournament` and `tune`, and whether their intervals mean what they say."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import simlib
from simlib.studies.measures import metric


def unlikely(events, trials, chance=0.05):
    """Whether so many events would happen under 1 time in 500 at that chance."""
    return stats.binom.sf(events - 1, trials, chance) < 0.002


def test_a_strategy_against_itself_covers_even_95_times_in_100():
    results = [
        simlib.compare("cribbage", "random", "random", hands=150, seed=seed, workers=1)
        for seed in range(300)
    ]
    for name, even in (("score_difference", 0), ("win_share", 0.5)):
        misses = sum(metric(result, name).side_of(even) != 0 for result in results)
        assert misses >= 5 and not unlikely(misses, 300)


@pytest.mark.slow
def test_until_decided_seldom_names_a_false_winner():
    limits = {"hands": 3000, "until_decided": True, "workers": 1}
    verdicts = [
        simlib.compare("cribbage", "random", "random", seed=seed, **limits).verdict
        for seed in range(100)
    ]
    assert verdicts.count("undecided") >= 95


def test_until_decided_stops_early_for_a_real_difference():
    result = simlib.compare("vodka", "random", "greedy", until_decided=True, seed=1)
    assert (result.verdict, result.n) == ("second", 100)


def test_precision_is_reached_or_the_ceiling_is_named():
    fine = simlib.compare("cribbage", "greedy", "random", hands=1e6, precision=0.1, seed=1)
    assert 0.07 < metric(fine, "score_difference").half_width <= 0.1
    short = simlib.compare("cribbage", "greedy", "random", hands=120, precision=0.1, seed=1)
    assert short.n == 120 and "ceiling" in repr(short)


@pytest.mark.parametrize(("game", "sides"), [("fizzbin", 4), ("avinas", 2)])
def test_seats_rotate_so_that_equals_are_even(game, sides):
    result = simlib.compare(game, "greedy", "greedy", matches=400, seed=1)
    assert metric(result, "win_share").side_of(1 / sides) == 0


def test_capped_matches_are_shared():
    rules = {"max_turns": 1, "max_hands": 1, "target": 9999}
    result = simlib.compare("vodka", "greedy", "random", matches=50, players=3, rules=rules)
    assert metric(result, "capped").value == 1
    assert metric(result, "win_share").value == pytest.approx(1 / 3)


def test_pairing_saves_deals():
    assert simlib.compare("cribbage", "greedy", "random", hands=2000, seed=1).pairing > 1.3


def test_rules_are_compared_on_the_same_deals():
    shared = {"hands": 3000, "seed": 2}
    result = simlib.compare("scribblage", "greedy", versus_rule={"call": "none"}, **shared)
    base, changed = (
        simlib.simulate("scribblage", strategies="greedy", rules=rules, **shared)
        .hands.query("player == 1")["score"]
        .to_numpy()
        for rules in ({}, {"call": "none"})
    )
    row = result.table.query("player == 1 and metric == 'score'").iloc[0]
    assert (row.base, row.changed) == pytest.approx((base.mean(), changed.mean()))
    assert (row.low, row.high) == pytest.approx(
        stats.ttest_rel(changed, base).confidence_interval()
    )
    assert result.verdict is None


def test_the_interval_on_a_change_in_a_ratio_has_the_right_width():
    changes = [
        metric(
            simlib.compare("vodka", "greedy", versus_rule={"pile": 3}, matches=60, seed=seed),
            "turns",
        )
        for seed in range(100)
    ]
    spread = np.std([change.value for change in changes])
    assert np.mean([change.half_width for change in changes]) == pytest.approx(2 * spread, 0.2)


def test_winnow_opens_at_random_unless_told_otherwise():
    assert simlib.compare("winnow", "greedy", "random", hands=5).rules["opening"] == 2
    assert (
        simlib.compare("winnow", "greedy", "random", hands=5, rules={"Opening": 0}).rules["opening"]
        == 0
    )


def test_a_tournament_ranks_and_has_a_matrix():
    result = simlib.tournament(
        "cribbage", "random,greedy,search:rollouts=2:policy=random", matches=100, seed=1
    )
    assert result.table["strategy"][0] == "greedy"
    assert (result.table["low"] < result.table["rating"]).all()
    matrix = result.matrix
    assert matrix.loc["greedy", "random"] + matrix.loc["random", "greedy"] == pytest.approx(1)
    assert pickle.loads(pickle.dumps(result)).plot().axes


vodka = simlib.toolkit("vodka")


def careless(public, private, moves, mind, slips=0.6):
    if vodka.chance(mind) < slips:
        return vodka.pick(mind, moves)
    return vodka.greedy(public, private, mind)


def test_tune_finds_the_best_and_measures_it_afresh():
    settings = {"parameters": {"slips": (0, 1)}, "generations": 6, "hands": 100, "seed": 1}
    result = simlib.tune("vodka", careless, **settings)
    assert result.parameters["slips"] < 0.1
    assert (result.verdict, result.n) == ("first", 1000)
    assert result.plot().axes


def test_a_tuned_strategy_can_be_played():
    one, two = (simlib.tune("fizzbin", generations=1, hands=10, seed=1, workers=n) for n in (1, 2))
    pd.testing.assert_frame_equal(one.table, two.table)
    run = simlib.simulate("fizzbin", hands=2, strategies=one.strategy)
    assert set(run.table["strategy"]) == {one.strategy} and one.strategy.startswith("expert:")

"""Advice where the match counts, and the order of moves that are too close to call."""

import numpy as np
import pytest

import simlib
from simlib import InputError
from simlib.advice.adviser import Sample
from simlib.advice.order import Criterion, order_lines
from simlib.studies.measures import metric

LOST = {"game": "cribbage", "hand": "5c 5d 5h Js 2c 9d", "scores": [78, 118]}
QUICK = {"effort": "quick", "seed": 1}


@pytest.mark.parametrize("aim", ["win", "match-score", "Match_Score"])
def test_a_lost_match_is_played_to_escape_the_skunk(aim):
    advice = simlib.advise(position=LOST, aim=aim, **QUICK)
    table = advice.table.set_index("move")
    assert table.index[0] == "discard 2c 9d" and (table["value"] == 0).all()
    assert table["match_score"].iloc[0] == pytest.approx(-1.73, abs=0.06)
    assert table.loc["discard 2c 5c", "match_score_high"] < -1.88
    assert table.eval("match_score_low <= match_score <= match_score_high").all()
    assert "more game points (-1." in table["why"].iloc[0]
    assert "wins the hand" in str(advice) and "match score" in str(advice)


def test_the_match_score_is_that_of_whole_matches():
    position = {**LOST, "scores": [70, 95], "rules": {"corner_points": 1}}
    best = simlib.advise(position=position, seed=1).table.set_index("move").loc["discard 2c 9d"]
    run = simlib.simulate(position=position, matches=20_000, seed=2)
    scores = run.matches.groupby("player")["score"].mean()
    assert best["match_score"] == pytest.approx(scores[0] - scores[1], abs=0.12)
    assert best["value"] == pytest.approx(metric(run, "win").value, abs=0.04)


def test_where_only_a_win_counts_the_match_score_follows_the_value():
    position = {"game": "vodka", "hand": "2c 3d 4s 6h 6s 9c 9d 9h Qs Kh", "scores": [62, 48]}
    advice = simlib.advise(position={**position, "pile": "5d Jc 8s Ah 10d 7c 4h Kd"}, **QUICK)
    assert advice.table["match_score"].tolist() == pytest.approx(2 * advice.table["value"] - 1)
    assert "match score" not in str(advice)


def test_an_aim_that_cannot_be_had_is_refused():
    with pytest.raises(InputError, match="unknown aim 'points'"):
        simlib.advise(position=LOST, aim="points")
    with pytest.raises(InputError, match="needs a position with the match score"):
        simlib.advise("cribbage", holding=LOST["hand"], aim="match-score")


def test_each_criterion_decides_only_what_the_one_before_left_level():
    noise = np.random.default_rng(1).normal(size=(400, 4))
    noise -= noise.mean(axis=0)
    means = [0.5, 0.51, 0.49, 0.0], [1, 1.01, 2, 9], [7, 3, 0, 9]
    criteria = [Criterion([Sample(noise + one, 400)]) for one in means]
    assert order_lines(4, criteria) == [2, 0, 1, 3]
    assert order_lines(4, [Criterion(criteria[0].samples, 0.015), *criteria[1:]]) == [0, 1, 2, 3]
    assert order_lines(4, criteria[:1]) == [1, 0, 2, 3]


def test_a_review_is_the_same_each_time_unless_it_is_given_a_seed():
    record = {"game": "cribbage", "hand": LOST["hand"], "cards": "Kd", "moves": ["discard 5c 5d"]}
    one, again, other = (
        simlib.replay(position=record, effort="quick", seed=seed).table for seed in (None, None, 4)
    )
    assert one.equals(again) and not one.equals(other) and one["mistake"].all()

"""`simulate`: its rows, its estimates and its transcripts."""

import numpy as np
import pandas as pd
import pytest

import simlib
from simlib import rulebook
from simlib.parallel import pool
from simlib.runs import job
from simlib.studies.measures import metric
from tests import command_line

MIXED = {"strategies": ["greedy", "random"], "rules": {"max_hands": 30}}


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_rows_do_not_depend_on_workers_or_chunks(game, monkeypatch):
    one = simlib.simulate(game, matches=60, seed=3, workers=1, cards=True, **MIXED)
    monkeypatch.setattr(pool, "PIECE_SECONDS", 1e-9)
    two = simlib.simulate(game, matches=60, seed=3, workers=2, cards=True, **MIXED)
    monkeypatch.undo()
    monkeypatch.setattr(job, "_BATCH_BYTES", 1)
    three = simlib.simulate(game, matches=60, seed=3, workers=2, cards=True, **MIXED)
    for other in (two, three):
        for name in ("table", "hands", "matches"):
            pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name))
        assert one.decisions == other.decisions


def test_another_process_gives_the_same_rows():
    code = "import simlib; print(simlib.simulate('vodka', hands=99, seed=0).hands.to_csv())"
    here = simlib.simulate("vodka", hands=99, seed=0).hands.to_csv()
    assert command_line.python("-c", code, PYTHONHASHSEED=7).out.strip() == here.strip()


def test_neighbouring_seeds_share_no_deal():
    runs = [simlib.simulate("vodka", hands=500, seed=seed, cards=True) for seed in (0, 1, 2)]
    assert pd.concat([run.hands["cards_dealt"] for run in runs]).is_unique


def test_samples_do_not_depend_on_workers():
    one, two = (simlib.odds("vodka", hands=1_000_001, seed=4, workers=n) for n in (1, 2))
    pd.testing.assert_frame_equal(one.table, two.table)
    assert one.table["count"].sum() == 1_000_001


def test_rows_that_were_not_kept_are_played_again(monkeypatch):
    kept = simlib.simulate("vodka", matches=200, seed=1)
    monkeypatch.setattr("simlib.commands.simulate.KEPT_BYTES", 10)
    pd.testing.assert_frame_equal(simlib.simulate("vodka", matches=200, seed=1).hands, kept.hands)


def test_estimates_are_those_of_the_rows():
    run = simlib.simulate("fizzbin", matches=400, seed=2, **MIXED)
    hands, matches = (rows[rows["player"] == 2] for rows in (run.hands, run.matches))
    assert metric(run, "hand_score", 2).value == pytest.approx(hands["score"].mean())
    assert metric(run, "win", 2).value == pytest.approx((matches["outcome"] == "win").mean())
    royals = (hands["final_class"] == "royal").mean()
    assert metric(run, "final_class=royal", 2).value == pytest.approx(royals)
    assert metric(run, "score", 2).half_width == pytest.approx(1.966 * matches["score"].sem(), 1e-3)


def test_the_deal_passes_and_players_keep_their_numbers():
    hands = simlib.simulate("fizzbin", matches=5, seed=1, **MIXED).hands
    assert (hands["seat"] == (hands["player"] - hands["hand"]) % 4).all()
    assert (hands["strategy"] == np.where(hands["player"] % 2, "random", "greedy")).all()


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_a_replay_ends_as_its_row_does(game):
    run = simlib.simulate(game, matches=4, seed=5, **MIXED)
    last_line = run.replay(3).transcript.splitlines()[-1]
    for row in run.matches.query("match == 3").itertuples():
        assert f"Player {row.player} {row.score}" in last_line
    with pytest.raises(simlib.InputError, match="0 to 3"):
        run.replay(4)


def test_decisions_are_moves_with_a_choice():
    run = simlib.simulate("avinas", hands=20, seed=1, strategies="random")
    assert run.decisions == sum((run.replay(n).table["choices"] > 1).sum() for n in range(20))


def test_a_holding_is_always_dealt_and_never_twice():
    run = simlib.simulate("avinas", hands=4000, holding="Qc Qs 7h", seat=1, cards=True, seed=1)
    dealt = run.hands.set_index("seat")["cards_dealt"].str.split().map(set)
    assert all(cards >= {"Qc", "Qs", "7h"} and len(cards) == 8 for cards in dealt[1])
    assert not any(cards & {"Qc", "Qs", "7h"} for cards in dealt[[0, 2, 3]])
    assert np.mean(["As" in cards for cards in dealt[1]]) == pytest.approx(5 / 29, abs=0.02)


def test_capped_hands_are_counted_and_are_not_ties():
    run = simlib.simulate("vodka", hands=500, strategies="random", rules={"max_turns": 2}, seed=1)
    capped = metric(run, "capped").value
    assert capped > 0.5 and metric(run, "tie").value == 0
    assert capped + metric(run, "win", 0).value + metric(run, "win", 1).value == pytest.approx(1)


def test_results_display_and_plot():
    for result in (
        simlib.simulate("vodka", hands=50),
        simlib.odds("cribbage"),
        simlib.odds("fizzbin"),
    ):
        assert "<table" in result._repr_html_()
        assert result.plot().axes

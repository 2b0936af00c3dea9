"""Every release must pass this. Never make `format-1/` again: users have folders just like it.

The CSV files beside the runs are what the same commands gave when nothing was stored.
"""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import simlib
from simlib import rulebook
from tests.runs.kit import assert_same_rows, contents, without_standings

FIXTURE = Path(__file__).with_name("format-1")


def expected(name):
    return pd.read_csv(FIXTURE / f"{name}.csv", keep_default_na=False)


@pytest.fixture
def no_games(monkeypatch):
    monkeypatch.delattr(rulebook, "find")


def test_a_run_opens_whole(no_games):
    before, run = contents(FIXTURE), simlib.load(FIXTURE / "simulate")
    assert (run.game, run.seed, run.n, run.unit, run.version) == ("vodka", 1, 6, "matches", "0.1.0")
    assert (run.players, run.rules["bonus"]) == (2, 25)
    for name in ("hands", "matches"):
        assert getattr(run, name).to_dict("list") == expected(name).to_dict("list")
    assert list(run.hands["outcome"].cat.categories) == ["loss", "win", "tie", "capped", "passed"]
    estimates = ["player", "strategy", "metric", "value"]
    pd.testing.assert_frame_equal(run.table[estimates], expected("summary")[estimates])
    assert run.table.eval("low <= value <= high").all()
    assert "6 matches" in repr(run) and contents(FIXTURE) == before


def test_a_tournament_opens_whole(no_games):
    standings = simlib.load(FIXTURE / "tournament")
    pd.testing.assert_frame_equal(standings.table, expected("ratings"))
    assert standings.matrix.loc["greedy", "random"] > 0.5 and standings.plot()


def test_replay_is_the_same_match():
    replay = simlib.replay(FIXTURE / "simulate", 4)
    steps = ["hand", "player", "seat", "choices"]  # the words may change, but not these
    assert replay.table[steps].to_dict("list") == expected("match-4")[steps].to_dict("list")


def test_extending_is_exact(tmp_path):
    out = shutil.copytree(FIXTURE / "simulate", tmp_path / "run")
    settings = {"matches": 8, "strategies": "greedy,random", "rules": {"bonus": 25}, "cards": True}
    longer = simlib.simulate("vodka", out=out, **settings)
    assert_same_rows(longer, without_standings(simlib.simulate("vodka", seed=1, **settings)))

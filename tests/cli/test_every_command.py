"""Each command once, on one game. `make test-lowest` runs this with the oldest dependencies."""

from pathlib import Path

import pandas as pd
import pytest

import simlib
from benchmarks.store import dask
from simlib.cli.app import app
from tests import command_line
from tests.runs.kit import BOT, assert_same_rows
from tests.web.kit import Server

POSITION = Path(simlib.__file__).parent / "rulebook" / "winnow" / "position.toml"
KUHN = Path(__file__).parents[2] / "docs" / "examples" / "kuhn.py"
RECIPE = """
[[run]]
command = "simulate"
game = "winnow"
hands = 100
sweep.strategy = ["greedy", "random"]
"""
LINES = [
    "games",
    "rules winnow",
    "score winnow '8cu 9cu 10cu' --against Kco",
    "odds winnow --hands 1e4",
    f"advise --position '{POSITION}' --strategy greedy --effort quick",
    "simulate winnow --matches 20 --strategy greedy --csv",
    "what-if winnow --hands 3 --strategy greedy",
    "simulate winnow --hands 20 --strategy greedy --moves --out moves",
    "replay stored 3",
    "compare winnow bot.py:fickle random --hands 100 --json",
    "tournament winnow greedy random --hands 100",
    "tune winnow bot.py:fickle --generations 2 --hands 20",
    "train winnow --hands 320 --against greedy",
    f"solve '{KUHN}'",
    "balance winnow --vary opening=1,2 --effort quick --strategy greedy --against random",
    "fork winnow my_winnow",
    "conform winnow",
    "batch recipe.toml --out batch",
    "study winnow hand-odds --effort quick",
    "report winnow --effort quick --out reports",
]
COMMANDS = [command.callback.__name__.replace("_", "-") for command in app.registered_commands]
SETTINGS = {"strategies": "greedy", "seed": 1, "cards": True}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(BOT)
    Path("recipe.toml").write_text(RECIPE)
    simlib.simulate("winnow", hands=50, out="stored", **SETTINGS)


def test_no_command_is_left_out():
    assert {line.split()[0] for line in LINES} | {"play"} == set(COMMANDS)


@pytest.mark.parametrize("line", LINES, ids=lambda line: line.split()[0])
def test_a_command_its_help_and_its_refusal(line):
    ran, name = command_line.run(line), line.split()[0]
    assert ran.code == 0 and ran.out and "plain Python" not in ran.err, ran.err
    assert f"Usage: simlib {name}" in command_line.run(f"{name} --help").out
    refused = command_line.run(f"{line} --nonsense")
    assert refused.code == 2 and refused.err.startswith("simlib: ")


def test_play(tmp_path):
    with Server(tmp_path, "winnow") as server:
        key = server.new_table(game="winnow", opponent="greedy", seat=0)
        assert server.change(key, "play", steps=["play Kcu"])["step"] == 1


def test_a_stored_run_loads_and_resumes_on_a_cluster(tmp_path):
    assert_same_rows(simlib.load("stored"), simlib.simulate("winnow", hands=50, **SETTINGS))
    with dask(tmp_path) as cluster:
        cluster.worker()
        simlib.simulate("winnow", hands=200, out="stored", scheduler=cluster.address, **SETTINGS)
    unbroken = simlib.simulate("winnow", hands=200, **SETTINGS)
    assert_same_rows(simlib.load("stored"), unbroken)
    pd.testing.assert_frame_equal(pd.read_parquet("stored/hands"), unbroken.hands)

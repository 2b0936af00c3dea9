"""The recipes that come with simlib all run."""

from pathlib import Path

import pytest

import simlib
from simlib import rulebook

ANALYSES = Path(__file__).parents[2] / "analyses"
EXACT = {
    "vodka-odds": ("vodka", 377_967_240 / 15_820_024_220),
    "royal-fizzbin": ("royal", 1728 / 20_358_520),
}


def test_each_game_has_a_ladder():
    assert {path.stem for path in ANALYSES.glob("ladder-*")} == {
        f"ladder-{game}" for game in rulebook.GAMES
    }


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(ANALYSES.glob("*.toml")), ids=lambda path: path.stem)
@pytest.mark.long
def test_a_recipe_runs_at_a_small_size(path, tmp_path, documents):
    result = simlib.batch(path, out=tmp_path, scale=0.001)
    table = result.table
    assert list(table["run"].unique()) == list(range(1, result.runs + 1))
    assert table.groupby("run")["value"].count().all() and len(documents) == 1
    if path.stem in EXACT:
        metric, chance = EXACT[path.stem]
        assert table[table["metric"] == metric]["value"].iloc[0] == chance
    if path.stem.startswith("ladder"):
        steps = ["greedy, random", "expert, greedy", "master, expert", "search, expert"]
        met = table["strategies"].str.replace(":opponents=unread", "").unique()
        assert list(met) == steps and set(table["unit"]) == {"matches"}

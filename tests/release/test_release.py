"""The strategies play as they did in release 0.1.0, and the runs that it stored still work.

If one of these fails, mend the code: users hold runs like these. See make_fixtures.py.
"""

import json
import shutil
import sys

import pandas as pd
import pytest

import simlib
from simlib.runs.job import Job
from tests.release import cases
from tests.runs.kit import assert_same_rows, contents

EXPECTED = json.loads((cases.FIXTURES / "expected.json").read_text())
SIMULATIONS = cases.STORED | cases.STORED_POSITION
OWN_STRATEGIES = {"file": "bot.py:fickle", "function": cases.wayward}
# Any further arguments that a new run from a position needs, to get the release's rows.
AS_RELEASED = {"infer": False}


@pytest.fixture
def held_as_dealt(monkeypatch):
    """From a position, the release gave the cards that were left as `cards_dealt`."""
    monkeypatch.setattr(Job, "_note_deals", lambda *_: None)


def checksum(run):
    return cases.checksum(run, EXPECTED["columns"][run.game])


@pytest.fixture
def folder(name, tmp_path, monkeypatch):
    """A copy of the stored run."""
    monkeypatch.chdir(cases.FIXTURES.parent)
    return shutil.copytree(cases.FIXTURES / "runs" / name, tmp_path / name)


def chunks(folder):
    """What work the folder holds. Work that is done again has other `seconds`."""
    entries = json.loads((folder / "_manifest.json").read_text())["chunks"]
    return [(chunk["first"], chunk["stop"], chunk["tally"], chunk["seconds"]) for chunk in entries]


@pytest.mark.parametrize("strategy", cases.STRATEGIES)
@pytest.mark.parametrize("game", cases.GAMES)
def test_the_same_rows(game, strategy, held_as_dealt):
    asked = cases.from_the_deal(game, strategy)
    for name, arguments in cases.from_a_position(game, strategy).items():
        asked[name] = arguments | AS_RELEASED
    played = {name: checksum(simlib.simulate(**asked[name], workers=1)) for name in asked}
    assert played == EXPECTED["played"][f"{game} {strategy}"]


@pytest.mark.parametrize("name", SIMULATIONS)
def test_a_stored_run_loads_and_replays(name, folder):
    before, expected = contents(folder), EXPECTED["runs"][name]
    run = simlib.load(folder)
    assert (checksum(run), run.version) == (expected["stored"], "0.1.0")
    replay = simlib.replay(folder, 1, strategies=OWN_STRATEGIES.get(name))
    assert cases.moves_of(replay) == expected["replay"]
    assert contents(folder) == before


@pytest.mark.parametrize("name", SIMULATIONS)
def test_a_stored_run_resumes(name, folder):
    if name == "function" and list(sys.version_info[:2]) != EXPECTED["python"]:
        pytest.skip("the release knew a function by its bytecode, which each Python changes")
    before = chunks(folder)
    resumed = cases.call(SIMULATIONS[name], longer=True, out=folder)
    assert checksum(resumed) == checksum(simlib.load(folder)) == EXPECTED["runs"][name]["longer"]
    assert chunks(folder)[: len(before)] == before
    more = AS_RELEASED if name in cases.STORED_POSITION else {}
    assert_same_rows(resumed, cases.call(SIMULATIONS[name], longer=True, seed=cases.SEED, **more))


@pytest.mark.parametrize("name", cases.CONTESTS)
def test_a_stored_contest_loads_and_resumes(name, folder):
    case, expected, before = cases.CONTESTS[name], EXPECTED["runs"][name], chunks(folder)
    assert cases.estimates(simlib.load(folder)) == pytest.approx(expected["stored"])
    resumed = cases.call(case, longer=True, out=folder)
    assert all(chunk in chunks(folder) for chunk in before)
    unbroken = cases.call(case, longer=True, seed=cases.SEED)
    for result in (resumed, simlib.load(folder)):
        pd.testing.assert_frame_equal(result.table, unbroken.table, check_exact=True)
    if name != "tune":  # whose candidates depend on the version of cma
        assert cases.estimates(resumed) == pytest.approx(expected["longer"])

"""The runs that past releases stored still open, replay and resume.

If one of these fails, mend the code: users hold runs like these. See make_fixtures.py.
"""

import json
import shutil

import pandas as pd
import pytest

import simlib
from simlib.runs.store.manifest import FORMAT
from tests.release import cases
from tests.release.kit import EXPECTED, slow_if
from tests.runs.kit import assert_same_rows, contents, manifest, refused, without_standings

OWN_STRATEGIES = {"file": "bot.py:fickle", "function": cases.wayward}
SLOW = ("winnow", "inferred", "balance")  # which compile a search or inference


def stored_runs(simulations, but=()):
    return [
        slow_if(name in SLOW, release, name)
        for release, stored in cases.STORED.items()
        for name, case in stored.items()
        if (case.command == "simulate") == simulations and name not in but
    ]


@pytest.fixture
def folder(release, name, tmp_path, monkeypatch):
    """A copy of the stored run."""
    monkeypatch.chdir(cases.HERE)
    return shutil.copytree(cases.HERE / release / "runs" / name, tmp_path / name)


@pytest.fixture
def case(release, name):
    return cases.STORED[release][name]


@pytest.fixture
def expected(release, name):
    return EXPECTED[release]["runs"][name]


@pytest.fixture
def checksum(release, case):
    columns = EXPECTED[release]["columns"]
    return lambda run: cases.checksum(run, columns[run.game], "moves" in case.arguments)


def read_manifest(folder):
    return json.loads((folder / "_manifest.json").read_text())


def chunks(folder):
    """What work the folder holds. Work that is done again has other `seconds`."""
    entries = read_manifest(folder)["chunks"]
    return [(chunk["first"], chunk["stop"], chunk["tally"], chunk["seconds"]) for chunk in entries]


@pytest.mark.parametrize(("release", "name"), stored_runs(simulations=True))
def test_a_run_loads_and_replays(release, name, folder, expected, checksum):
    before = contents(folder)
    run = simlib.load(folder)
    assert (checksum(run), run.version) == (expected["stored"], release)
    replay = simlib.replay(folder, 1, strategies=OWN_STRATEGIES.get(name))
    assert cases.moves_of(replay) == expected["replay"]
    assert contents(folder) == before


@pytest.mark.parametrize(("release", "name"), stored_runs(simulations=True, but=["position-cards"]))
def test_a_run_resumes(name, folder, case, expected, checksum):
    before = chunks(folder)
    more = {"infer": False} if name == "position" else {}
    resumed = case.run(longer=True, out=folder, **more)
    assert checksum(resumed) == checksum(simlib.load(folder)) == expected["longer"]
    assert chunks(folder)[: len(before)] == before
    if name == "inferred":  # a new run would read the play as anybody's
        more = {"strategies": "expert"}
    again = case.run(longer=True, seed=cases.SEED, **more)
    assert_same_rows(resumed, without_standings(again))

    unbroken = folder.with_name("unbroken")
    case.run(seed=cases.SEED, out=unbroken, **more)
    migrated, fresh = read_manifest(folder), read_manifest(unbroken)
    assert migrated["format"] == FORMAT
    assert (migrated["settings"], migrated["probe"]) == (fresh["settings"], fresh["probe"])


@pytest.mark.parametrize(
    ("release", "name", "reason"),
    [
        ("0.1.0", "position", "did not infer the unseen cards: add --no-infer"),
        ("0.1.0", "position-cards", "cards_dealt are the cards held at the position"),
    ],
)
def test_rows_that_would_mean_something_else_are_not_added(folder, case, reason):
    with refused(folder, reason):
        case.run(longer=True, out=folder)


@pytest.mark.parametrize(("release", "name"), [("0.1.0", "position"), ("0.1.0", "position-cards")])
def test_a_run_that_loses_its_probe_is_still_checked(folder):
    with manifest(folder) as entries:
        entries["seed"] += 1
    with refused(folder, "plays differently"):
        simlib.replay(folder, 1)


@pytest.mark.parametrize(("release", "name"), stored_runs(simulations=False))
def test_a_contest_loads_and_resumes(name, folder, case, expected):
    before = contents(folder)
    assert cases.estimates(simlib.load(folder)) == pytest.approx(expected["stored"])
    assert contents(folder) == before

    stored = chunks(folder)
    resumed = case.run(longer=True, out=folder)
    assert all(chunk in chunks(folder) for chunk in stored)
    unbroken = case.run(longer=True, seed=cases.SEED)
    for result in (resumed, simlib.load(folder)):
        pd.testing.assert_frame_equal(result.table, unbroken.table, check_exact=True)
    if name != "tune":  # whose candidates depend on the version of cma
        assert cases.estimates(resumed) == pytest.approx(expected["longer"])
        # Only a chunk that is found by its key is checked, and so gets today's fingerprint.
        assert len({chunk["code"] for chunk in read_manifest(folder)["chunks"]}) == 1

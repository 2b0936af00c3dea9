"""Windows cannot replace a file that a reader has open. Here the refusal is imitated."""

from collections import Counter
from errno import EACCES
from pathlib import Path

import pytest

import simlib
from simlib.inputs import files
from tests import command_line
from tests.recipes.kit import batch
from tests.runs.kit import assert_same_rows, run

RECIPE = '[[run]]\ncommand = "simulate"\ngame = "winnow"\nstrategy = "greedy"\nhands = 20'


@pytest.fixture
def refusals(monkeypatch):
    """How many more times a file of each name will refuse to be replaced."""
    left, replace = Counter(), Path.replace

    def as_on_windows(draft, path):
        if left[path.name] > 0:
            left[path.name] -= 1
            raise PermissionError(EACCES, "Access is denied", str(draft), None, str(path))
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(files, "RETRY_PAUSES", [0] * len(files.RETRY_PAUSES))
    return left


def test_a_brief_reader_does_not_end_a_stored_run(tmp_path, refusals):
    refusals.update({"_manifest.json": 3, "part-000000000000000.parquet": 3})
    assert_same_rows(run(tmp_path), run())
    assert not refusals.total()


def test_a_lasting_reader_is_named_and_the_run_resumes(tmp_path, refusals):
    run(tmp_path, 100)
    refusals["_manifest.json"] = 1000
    with pytest.raises(simlib.InputError, match=r"_manifest\.json' is open in another program"):
        run(tmp_path)
    refusals.clear()
    assert_same_rows(run(tmp_path), run())


@pytest.mark.parametrize("name", ["results.csv", "report.pdf"])
def test_a_batch_names_the_open_file(tmp_path, refusals, name):
    refusals[name] = 1000
    with pytest.raises(simlib.InputError, match=f"{name}' is open in another program") as caught:
        batch(tmp_path, RECIPE)
    assert "writable folder" not in str(caught.value)
    assert not list(tmp_path.rglob("*.tmp"))


def test_the_tests_own_command_lines_keep_a_windows_path():
    assert command_line.split(r"batch C:\a\b.toml 'C:\a b' #") == [
        "batch",
        r"C:\a\b.toml",
        r"C:\a b",
        "#",
    ]

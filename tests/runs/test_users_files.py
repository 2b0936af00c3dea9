"""Stored runs and forks lose no file of the user's, and what they write is on the disk."""

import sys

import pandas as pd
import pytest

import simlib
from simlib.commands import fork
from tests.disk import watch_syncs
from tests.runs.kit import contents, run

syncs_folders = pytest.mark.skipif(sys.platform == "win32", reason="it cannot sync a folder")


@pytest.mark.parametrize("name", ["_draft-chapter.txt", "_lock"])
def test_a_file_named_like_simlibs_is_not_taken_for_litter(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(simlib.InputError, match=name):
        run(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_a_link_in_place_of_the_lock_is_not_followed(tmp_path):
    (tmp_path / "notes").write_text("mine")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "_lock").symlink_to(tmp_path / "notes")
    with pytest.raises(simlib.InputError, match="holds '_lock'"):
        run(tmp_path / "out")
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize("name", ["_draft-chapter.txt", "moves/part-000000000000300.parquet"])
def test_extending_a_run_keeps_other_files(tmp_path, name):
    run(tmp_path)
    (path := tmp_path / name).parent.mkdir(exist_ok=True)
    path.write_text("mine")
    assert run(tmp_path, 400).n == 400 and path.read_text() == "mine"


@pytest.mark.parametrize("first", [300, 350])
def test_a_users_table_with_the_name_of_a_part_is_kept(tmp_path, first):
    run(tmp_path)
    pd.DataFrame({"match": [1]}).to_parquet(tmp_path / "hands" / f"part-{first:015d}.parquet")
    before = contents(tmp_path)
    with pytest.raises(simlib.InputError, match="would be replaced"):
        run(tmp_path, 400)
    assert contents(tmp_path) == before


@syncs_folders
def test_a_run_and_its_new_folders_are_synced(tmp_path, monkeypatch):
    is_synced = watch_syncs(monkeypatch)
    run(tmp_path / "new" / "run")
    written = [path for path in tmp_path.rglob("*") if path.name != "_lock"]
    assert len(written) >= 5 and all(map(is_synced, written))


@syncs_folders
@pytest.mark.parametrize("exists", [False, True])
def test_a_fork_is_synced(tmp_path, monkeypatch, exists):
    folder, is_synced = tmp_path / "mine", watch_syncs(monkeypatch)
    if exists:
        folder.mkdir()
    simlib.fork("scribblage", folder)
    assert (folder / "__init__.py").exists() and all(map(is_synced, tmp_path.rglob("*")))


@pytest.mark.parametrize("exists", [False, True])
def test_a_fork_keeps_a_file_that_comes_meanwhile(tmp_path, monkeypatch, exists):
    folder, files_of = tmp_path / "mine", fork._fork_files
    if exists:
        folder.mkdir()

    def meanwhile(*arguments):
        folder.mkdir(exist_ok=True)
        (folder / "play.py").write_text("mine")
        return files_of(*arguments)

    monkeypatch.setattr(fork, "_fork_files", meanwhile)
    with pytest.raises(simlib.InputError, match="is there already"):
        simlib.fork("winnow", folder)
    assert contents(tmp_path) == {"mine/play.py": b"mine"}

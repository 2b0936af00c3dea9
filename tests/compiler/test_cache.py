"""Compiled code on disk, seen from new processes."""

import shutil
from pathlib import Path

import pytest

import simlib
from tests import command_line

pytestmark = pytest.mark.slow

SAMPLE = "odds vodka --hands 5000 --seed 1 --csv"


def test_a_second_process_and_a_changed_option_compile_nothing(tmp_path):
    first, second = (command_line.process(SAMPLE, SIMLIB_CACHE_DIR=tmp_path) for _ in range(2))
    changed = command_line.process(f"{SAMPLE} --rule flush_size=5", SIMLIB_CACHE_DIR=tmp_path)
    assert "compiling vodka" in first.err
    assert (second.err, changed.err) == ("", "")
    assert first.out == second.out != changed.out
    assert [folder.name for folder in tmp_path.iterdir()] == ["vodka"]


def test_an_edit_to_a_kernel_in_another_file_is_picked_up(tmp_path):
    shutil.copytree(Path(simlib.__file__).parent, tmp_path / "simlib")
    places = {"cwd": tmp_path, "SIMLIB_CACHE_DIR": tmp_path / "cache"}
    before = command_line.process(SAMPLE, **places)
    cards = tmp_path / "simlib" / "core" / "cards.py"
    cards.write_text(cards.read_text().replace("return CLUBS << suit", "return 0 * suit"))
    after = command_line.process(SAMPLE, **places)
    assert "compiling" in after.err
    assert after.code == 0 and after.out != before.out


def test_an_unwritable_or_damaged_cache_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    expected = command_line.process(SAMPLE, SIMLIB_CACHE_DIR=tmp_path / "cache").out
    assert (
        command_line.process(SAMPLE, SIMLIB_CACHE_DIR=tmp_path / "file" / "cache").out
        == expected
        != ""
    )
    for path in tmp_path.rglob("*.nbc"):
        path.write_bytes(path.read_bytes()[:100])
    assert command_line.process(SAMPLE, SIMLIB_CACHE_DIR=tmp_path / "cache").out == expected
    assert not list(Path(simlib.__file__).parent.rglob("*.nb[ic]"))


def test_games_cached_by_separate_processes_search_together(tmp_path):
    code = (
        "import simlib, sys; name = 'search:rollouts=9:policy=random'\n"
        "for game in sys.argv[1:]:\n"
        "    run = simlib.simulate(game, hands=20, seed=1, strategies=name)\n"
        "    print(run.table.to_csv())"
    )
    games = ["scribblage", "cribbage"]  # the two most alike, as they share their kernels
    apart = [command_line.python("-c", code, game, SIMLIB_CACHE_DIR=tmp_path).out for game in games]
    together = command_line.python("-c", code, *games, SIMLIB_CACHE_DIR=tmp_path)
    assert "compiling" not in together.err
    assert together.out == "".join(apart) and apart[0] != apart[1]

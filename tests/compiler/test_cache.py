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
    assert {folder.name for folder in tmp_path.iterdir()} == {"linked", "vodka"}


def test_an_edit_to_a_kernel_in_another_file_is_picked_up(tmp_path):
    shutil.copytree(Path(simlib.__file__).parent, tmp_path / "simlib")
    places = {"cwd": tmp_path, "SIMLIB_CACHE_DIR": tmp_path / "cache"}
    before = command_line.process(SAMPLE, **places)
    cards = tmp_path / "simlib" / "core" / "cards.py"
    cards.write_text(cards.read_text().replace("return CLUBS << suit", "return 0 * suit"))
    after = command_line.process(SAMPLE, **places)
    assert "compiling" in after.err
    assert after.code == 0 and after.out != before.out


TYPED = """
import simlib
from numba.core import event
with event.install_recorder("numba:compile") as compiled:
    %s
print(*{one.data["dispatcher"].py_func.__module__ for _, one in compiled.buffer})
"""


def test_a_later_command_links_the_kernels_of_an_earlier_one_until_they_are_edited(tmp_path):
    shutil.copytree(Path(simlib.__file__).parent, tmp_path / "simlib")
    places = {"cwd": tmp_path, "SIMLIB_CACHE_DIR": tmp_path / "cache"}
    simulate = "print(simlib.simulate('winnow', hands=9, strategies='random', seed=1).to_csv())"
    first = command_line.python("-c", TYPED % simulate, **places).out
    assert "winnow.play" in first and "core.chance" in first
    later = command_line.python("-c", TYPED % "simlib.table('winnow').moves", **places).out
    assert "engine.entry_points" in later and "winnow" not in later and "core.chance" not in later

    play, line = tmp_path / "simlib/rulebook/winnow/play.py", "wide.store(public.unspent, pack)"
    play.write_text(play.read_text().replace(line, f"{line}; public.score[1] = 77", 1))
    scores = command_line.python(
        "-c", "import simlib; print(simlib.table('winnow').scores)", **places
    )
    assert scores.out == "[0, 77]\n"
    again = command_line.python("-c", TYPED % simulate, **places).out
    assert again.splitlines()[:-1] != first.splitlines()[:-1] and "core.chance" not in again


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


@pytest.mark.long
def test_games_share_one_search_even_if_cached_by_separate_processes(tmp_path):
    code = (
        "import simlib, sys; name = 'search:rollouts=9:policy=random'\n"
        "for game in sys.argv[1:]:\n"
        "    run = simlib.simulate(game, hands=20, seed=1, strategies=name)\n"
        "    print(run.table.to_csv())"
    )
    games = ["scribblage", "cribbage"]  # the two most alike, as they share their kernels
    runs = [command_line.python("-c", code, game, SIMLIB_CACHE_DIR=tmp_path) for game in games]
    assert ["compiling engine" in run.err for run in runs] == [True, False]
    apart = [run.out for run in runs]
    together = command_line.python("-c", code, *games, SIMLIB_CACHE_DIR=tmp_path)
    assert "compiling" not in together.err
    assert together.out == "".join(apart) and apart[0] != apart[1]

"""No command hands back a result that other code or other data made."""

import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest

import simlib
from simlib import InputError
from tests import command_line
from tests.docs.test_docs import ROOT
from tests.recipes.kit import batch
from tests.runs.kit import assert_same_rows, manifest, refused, run, watching

pytestmark = pytest.mark.slow

AT_THE_TOP = """
import numpy as np
W = np.load("w.npy")
def weighted(public, private, moves, mind):
    return moves[np.argmax(W[moves])]
"""
AS_IT_PLAYS = AT_THE_TOP.replace('W = np.load("w.npy")\n', "").replace("W[", 'np.load("w.npy")[')
RECIPE = """
[[run]]
command = "simulate"
game = "winnow"
strategies = ["bot.py:weighted", "random"]
hands = 30
seed = 1
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("simlib.recipes.batch.write", lambda *_: None)


@pytest.mark.parametrize(("code", "kept"), [(AT_THE_TOP, 1), (AS_IT_PLAYS, 0)])
def test_a_batch_follows_a_strategys_weights(tmp_path, capsys, code, kept):
    Path("bot.py").write_text(code)
    found = []
    for weights in (np.arange(78), -np.arange(78)):
        np.save("w.npy", weights)
        found.append(list(batch(tmp_path, RECIPE).table["value"]))
        assert found[-1] == list(
            run(hands=30, strategies="bot.py:weighted,random", seed=1).table.value
        )
    assert found[0] != found[1]
    assert batch(tmp_path, RECIPE).kept == kept
    assert ("your code uses load from numpy" in capsys.readouterr().err) == (not kept)


def test_a_weight_that_the_first_deals_do_not_reach(tmp_path):
    Path("bot.py").write_text(
        "import numpy as np\nW = np.load('w.npy')\n"
        "def rare(public, private, moves, mind):\n    return moves[W[mind.stream % len(W)]]"
    )
    weights, settings = np.zeros(1000, int), {"strategies": "bot.py:rare", "seed": 1}
    np.save("w.npy", weights)
    run(out := tmp_path / "run", 2000, **settings)
    with watching() as played:
        run(out, 2000, **settings)
    assert not played
    weights[7] = 1
    np.save("w.npy", weights)
    with pytest.raises(InputError, match=r"plays differently from this \(hands \d+ to"):
        run(out, 4000, **settings)
    assert simlib.load(out).n == 2000


def test_a_function_is_known_by_its_text_and_checked_by_its_data(tmp_path):
    def made(text, place):
        Path("bot.py").write_text(text)
        return runpy.run_path("bot.py", {"PLACE": place})["f"]

    text = "def f(public, private, moves, mind):\n    return moves[PLACE]"
    run(out := tmp_path / "run", strategies=made(text, 0))
    with watching() as played:
        run(out, 400, strategies=made(f"# Moved down.\n{text}", 0))
    assert sorted(played) == list(range(300, 400))
    with refused(out, "plays differently"):
        run(out, 500, strategies=made(text, 1))
    with refused(out, "source.*not.*source"):
        run(out, 500, strategies=made(f"{text} + 0", 0))
    with manifest(out) as entries:  # not a hash of the function's text
        for stored in entries["strategies"]:
            stored["source"] = "0123456789abcdef"
        for chunk in entries["chunks"]:
            chunk["code"] = "earlier"
    function = made(text, 0)
    assert_same_rows(run(out, 500, strategies=function), run(hands=500, strategies=function))


def write_topper(folder):
    """The game of 0.2.0's manual, in which every function is written out."""
    shutil.copytree(ROOT / "tests" / "release" / "topper", folder / "topper")
    return folder / "topper" / "play.py"


def with_topper(program, cache):
    ran = command_line.python("-Bc", f"import simlib, topper\n{program}", SIMLIB_CACHE_DIR=cache)
    assert ran.code == 0, ran.err
    return ran


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


def test_a_study_follows_an_edit_to_an_outside_game(tmp_path, cache):
    play = write_topper(tmp_path)
    program = (
        "simlib.register(topper.GAME)\n"
        "print(simlib.study('topper', 'hand-odds', effort='quick').table.to_csv())"
    )
    first = with_topper(program, cache)
    (kept,) = (cache / "studies" / "topper").iterdir()
    written = kept.stat().st_mtime_ns
    again = with_topper(program, cache)
    assert (again.out, again.err, kept.stat().st_mtime_ns) == (first.out, "", written)
    play.write_text(play.read_text().replace(">> 48 == 0", ">> 44 == 0"))
    assert with_topper(program, cache).out != first.out


def test_two_games_that_share_a_layout(tmp_path, cache):
    """In the second, a trick counts 2: by a helper whose name and types are the first's."""
    play = write_topper(tmp_path)
    text = play.read_text().replace("[public.turn] += 1", "[public.turn] += value(1)")
    play.write_text(f"{text}\nEACH = 1\n@kernel\ndef value(tricks):\n    return tricks * EACH")
    points = "print(simlib.simulate('topper', hands=9, strategies='random').hands.score.sum())\n"
    first = "simlib.register(topper.GAME); simlib.odds('topper', hands=99)\n"
    second = "topper.play.EACH = 2; simlib.register(topper.GAME)\n"
    assert with_topper(first + points + second + points, cache).out.split() == ["45", "90"]
    later = with_topper(second + points + "topper.play.EACH = 1\n" + first + points, cache)
    assert (later.out.split(), later.err) == (["90", "45"], "")


def test_code_compiled_with_other_optimiser_settings_is_not_reused(tmp_path):
    line = "odds vodka --hands 5000 --seed 1"
    command_line.process(line, SIMLIB_CACHE_DIR=tmp_path, NUMBA_LOOP_VECTORIZE=0)
    assert "compiling" in command_line.process(line, SIMLIB_CACHE_DIR=tmp_path).err
    assert command_line.process(line, SIMLIB_CACHE_DIR=tmp_path, NUMBA_LOOP_VECTORIZE=0).err == ""

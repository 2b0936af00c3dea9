"""Each file of a user's gets the modules beside it, as they are now, and nobody else's."""

import pickle
import py_compile
import sys
from pathlib import Path

import pytest

import simlib
from benchmarks.store import dask
from simlib.inputs.user_code import load_function
from tests import command_line

BOT = "import helper\ndef bot(public, private, moves, mind):\n    return moves[helper.PLACE]\n"
JITTED = "import numba\n@numba.njit\ndef place():\n    return %d\n"
BOTS = {
    "constant": (BOT, "PLACE = %d"),
    "jitted": (BOT.replace("helper.PLACE", "helper.place()"), JITTED),
    "imported in play": (
        "def bot(public, private, moves, mind):\n"
        "    from helper import PLACE\n    return moves[PLACE]\n",
        "PLACE = %d",
    ),
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    sys.modules.pop("helper", None)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def load(path):
    return load_function(path, Path(path).read_text(), "f", "strategy").function


def first(public, private, moves, mind):
    return moves[0]


def last(public, private, moves, mind):
    return moves[-1]


def lead(*strategies, **options):
    table = simlib.compare("winnow", *strategies, hands=60, seed=1, **options).table
    return table["value"].tolist()


@pytest.mark.parametrize(("bot", "helper"), BOTS.values(), ids=BOTS)
def test_two_strategies_each_play_with_their_own_helper(bot, helper):
    write({"a/bot.py": bot, "a/helper.py": helper % 0, "b/bot.py": bot, "b/helper.py": helper % -1})
    assert lead("a/bot.py:bot", "b/bot.py:bot") == lead(first, last) != lead(first, first)


@pytest.mark.slow
def test_so_they_do_on_a_cluster(tmp_path):
    write({"a/bot.py": BOT, "a/helper.py": "PLACE = 0", "b/bot.py": BOT, "b/helper.py": "PLACE=-1"})
    with dask(tmp_path) as cluster:
        cluster.worker()
        assert lead("a/bot.py:bot", "b/bot.py:bot", scheduler=cluster.address) == lead(first, last)


def test_a_stored_run_of_two_files_with_one_text_replays():
    write({"a/bot.py": BOT, "a/helper.py": "PLACE = 0", "b/bot.py": BOT, "b/helper.py": "PLACE=-1"})
    both = ["a/bot.py:bot", "b/bot.py:bot"]
    run = simlib.simulate("winnow", hands=5, strategies=both, seed=1, out="run")
    assert simlib.replay("run", 2, strategies=both).transcript == run.replay(2).transcript


@pytest.mark.parametrize(
    ("code", "helper"),
    [
        ("import helper\ndef f(): return helper.N", "helper.py"),
        ("from helper import N\ndef f(): return N", "helper/__init__.py"),
        ("from helper.deep import N\ndef f(): return N", "helper/deep.py"),
        (
            "import importlib\nN = importlib.import_module('helper').N\ndef f(): return N",
            "helper.py",
        ),
        ("import go_between\ndef f(): return go_between.late()", "helper.py"),
        ("def f():\n import helper.deep\n return helper.deep.N", "helper/deep.py"),
    ],
)
def test_every_way_of_importing_finds_the_right_file_as_it_is_now(code, helper):
    for number, folder in enumerate("ab"):
        between = "def late():\n import helper\n return helper.N"
        write({f"{folder}/f.py": code, f"{folder}/go_between.py": between})
        write({f"{folder}/{helper}": f"N = {number}"})
    one, other = load("a/f.py"), load("b/f.py")
    assert [one(), other(), one()] == [0, 1, 0]
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(f"a/{helper}", invalidation_mode=unchecked)
    write({f"a/{helper}": "N = 7"})
    assert [load("a/f.py")(), one(), other()] == [7, 0, 1]


@pytest.mark.parametrize("code", ["import helper\ndef f(): pass", "def f():\n import helper"])
def test_a_missing_helper_is_not_borrowed_from_another_file(code):
    write({"a/f.py": "import helper\ndef f(): pass", "a/helper.py": "", "b/f.py": code})
    load("a/f.py")
    with pytest.raises((simlib.InputError, ImportError), match="No module named 'helper'"):
        load("b/f.py")()


def test_the_programs_own_module_of_that_name_is_neither_used_nor_disturbed(monkeypatch):
    write({"helper.py": "N = 0", "a/helper.py": "N = 1"})
    write({"a/f.py": "import helper\ndef f(): return helper.N"})
    monkeypatch.syspath_prepend(".")
    own = __import__("helper")
    assert load("a/f.py")() == 1
    assert __import__("helper") is own


def test_a_neighbour_cannot_stand_in_for_a_library():
    write({f"a/{name}.py": "raise SystemExit" for name in ("random", "numpy", "simlib")})
    write({"a/f.py": "import random, numpy, simlib\ndef f(): return numpy.pi"})
    assert load("a/f.py")() > 3


def test_a_pickle_of_a_helpers_class_loads(monkeypatch):
    code = "import pickle\nMODEL = pickle.loads(%r)\ndef f(): return MODEL.N"
    write({"a/helper.py": "class Model:\n N = 4"})
    with monkeypatch.context() as patch:
        patch.syspath_prepend("a")
        write({"a/f.py": code % pickle.dumps(__import__("helper").Model())})
    del sys.modules["helper"]
    assert load("a/f.py")() == 4


def test_what_a_strategys_file_prints_stays_out_of_the_json():
    write({"bot.py": "print('hello')\n" + BOT, "helper.py": "PLACE = 0"})
    assert command_line.run("simulate winnow --hands 5 --strategy bot.py:bot --json").json["n"] == 5

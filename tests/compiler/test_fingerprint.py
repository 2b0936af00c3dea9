"""A fingerprint changes with all that can change a result, and with nothing else."""

import itertools
import runpy

import pytest

from simlib import rulebook
from simlib.compiler.fingerprint import fingerprint, visible_digest
from simlib.studies.cache import reach_of
from simlib.studies.registry import studies_of

HEAD = """
import collections, dataclasses, enum, functools, math, types, typing
import numba, numpy as np
from numba.extending import overload
"""
NUMBERS = itertools.count()


@pytest.fixture
def taken(tmp_path):
    """The fingerprint of `f` in some text, saved under a new name each time."""

    def of(text):
        (path := tmp_path / f"file{next(NUMBERS)}.py").write_text(HEAD + text)
        return fingerprint(runpy.run_path(str(path))["f"])

    return of


@pytest.mark.parametrize(
    "text",
    [
        "f = lambda: %",
        "g, f = lambda: 0, lambda: %",
        "def f(x=%): return x",
        "def f(*, x=%): return x",
        "W = np.zeros(9000); W[4321] = %\ndef f(i): return W[i]",
        "W = [[0.5, %]]\ndef f(): return [row[1] for row in W]",
        "W = {'a': {%}}\ndef f(): return W",
        "W = collections.defaultdict(lambda: %)\ndef f(): return W[0]",
        "W = {0: %}.get\ndef f(): return W(0)",
        "def make(w): return lambda: w[0]\nf = make(np.array([%]))",
        "def g(): return %\ndef f(): return f() + math.sqrt(g())",
        "@numba.njit\ndef g(): return %\ndef f(): return g()",
        "@functools.cache\ndef g(): return %\ndef f(): return g()",
        "def g(): pass\noverload(g)(lambda: lambda: %)\ndef f(): return g()",
        "f = functools.partial(lambda w: w, [%])",
        "m = types.ModuleType('m'); m.W = %\ndef f(): return m.W",
        "def f(): return f.w\nf.w = %",
        "class E(enum.IntEnum):\n A = %\ndef f(): return E.A",
        "class P(typing.NamedTuple):\n w: int\nW = P(%)\ndef f(): return W.w",
        "@dataclasses.dataclass\nclass N:\n w: int\n def __call__(self): return self.w\nf = N(%)",
        "class N:\n __slots__ = ('w',)\n def go(self): return self.w\nn = N(); n.w = %; f = n.go",
        "class N:\n w: 'int' = %\n v: np.ndarray\ndef f(): return N.w",
        "from simlib.authoring import blank, copy\ndef f(r): return copy(blank(r), r), %",
        "@numba.extending.intrinsic\ndef g(context): return %\ndef f(): return g()",
        "class A:\n @property\n def w(self): return %\nclass B(A): pass\nf = B()",
    ],
)
def test_code_and_data_count_and_the_path_does_not(taken, text):
    one, same, other = (taken(text.replace("%", digit)) for digit in "112")
    assert not one.doubt
    assert one == same != other


def test_comments_layout_and_what_is_not_used_do_not_count(taken):
    plain = taken("def f(x):\n    return x + 1\n")
    assert taken('N = open\ndef f(x):  # b\n    """C."""\n    return (x\n + 1)') == plain


def test_it_holds_in_every_version_of_python(taken):
    """The digest is the same under 3.11 and 3.13, so a change here is a change of meaning."""
    text = "W = np.arange(3.0)\ndef f(x):\n"
    text += "    return [f'{w:{x}}' for w in W if math.sqrt(w) in {1, 2}]"
    assert taken(text) == ("f7ceaa7c84c6bde7", "")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("def f(): return np.load('w.npy')", "uses load from numpy"),
        ("from numpy import loadtxt\ndef f(): return loadtxt('w')", "uses loadtxt from numpy"),
        ("def g(): return open('w').read()\ndef f(): return g()", "uses open"),
        ("import os\ndef f(): return os.environ['W']", "uses environ from os"),
        ("def f():\n import json", "imports json"),
        ("import pathlib\nP = pathlib.Path('w')\ndef f(): return P.read_text()", "Path"),
        ("R = np.random.default_rng()\ndef f(): return R.random()", "holds a Generator"),
        ("def f(): return getattr(np, 'load')", "hands on the module numpy"),
        ("W = []\nfor _ in range(9999): W = [W]\ndef f(): return W", "nested too deeply"),
    ],
)
def test_a_doubt_matches_nothing(taken, text, reason):
    one, again = taken(text), taken(text)
    assert reason in one.doubt and one.digest != again.digest


@pytest.mark.parametrize(
    "text",
    [
        "def f(): return np.load('w.npy') + %",
        "import os\nW = %\ndef f():\n import json\n return os.environ, W",
        "R = np.random.default_rng()\ndef g(): return %\ndef f(): return R, g()",
    ],
)
def test_machines_can_tell_code_apart_though_it_is_in_doubt(tmp_path, text):
    digests = []
    for number, digit in enumerate("112"):
        (path := tmp_path / f"{number}.py").write_text(HEAD + text.replace("%", digit))
        digests.append(visible_digest(runpy.run_path(str(path))["f"]))
    assert digests[0] == digests[1] != digests[2]


def test_a_file_edited_since_it_was_run_is_not_taken_for_the_running_code(tmp_path):
    (path := tmp_path / "bot.py").write_text("def f(x): return x + 1")
    running = runpy.run_path(str(path))["f"]
    path.write_text("def f(x): return x  - 1")
    assert fingerprint(running) != fingerprint(runpy.run_path(str(path))["f"])


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_nothing_built_in_is_in_doubt(game):
    studies = [
        reach_of(study, rulebook.find(game)) for study in studies_of(rulebook.find(game)).values()
    ]
    assert fingerprint(rulebook.find(game), studies).doubt == ""

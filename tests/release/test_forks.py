"""The forks that release 0.2.0 wrote still run. They use most of `simlib.authoring`."""

import ast
import inspect
import re
import tarfile
from functools import reduce

import pytest

import simlib
from simlib import authoring, rulebook
from simlib.core.setup import Setup
from tests import command_line
from tests.release import cases
from tests.release.kit import LATEST
from tests.release.snapshot import arguments_of

SCORED = {
    "vodka": {"cards": "2c 2s 3d 5h 6s 9s Jh Kc Kd Ks"},
    "scribblage": {"cards": "7c 7d Jh", "up": "7h 4s"},
    "fizzbin": {"cards": "Ks 2h 7c 7d", "against": "Jc Js 4d"},
    "avinas": {"cards": "Qc As 10s 7h", "trump": "h"},
    "vodkapolis": {"cards": "3bh 3bs ?bc"},
    "winnow": {"cards": "8cu 9cu 10cu", "against": "Kco"},
    "cribbage": {"cards": "5c 5d 5h Js", "up": "5s"},
}

every_game = pytest.mark.parametrize("name", cases.GAMES)


@pytest.fixture
def fork(name, tmp_path, monkeypatch):
    monkeypatch.setattr(rulebook, "_registered", {})
    with tarfile.open(cases.HERE / "0.2.0" / "forks.tar.xz") as archive:
        for member in archive:
            if member.isfile() and member.name.startswith(f"my_{name}/"):
                (file := tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(archive.extractfile(member).read())
    return tmp_path / f"my_{name}"


def authoring_uses(file):
    """Each expression like `kernel` or `wide.lowest` that names a part of `authoring`, with it."""
    nodes = list(ast.walk(ast.parse(file.read_bytes())))
    imports = (n for n in nodes if isinstance(n, ast.ImportFrom) and n.module == authoring.__name__)
    names = {one.asname or one.name: one.name for node in imports for one in node.names}
    modules = {name for name in names if inspect.ismodule(getattr(authoring, names[name]))}
    for node in nodes:
        target = node.func if isinstance(node, ast.Call) else node
        if not isinstance(target, ast.Name | ast.Attribute):
            continue
        first, *rest = ast.unparse(target).split(".")
        if first in modules or (first in names and not rest):
            yield node, reduce(getattr, [names[first], *rest], authoring)


@every_game
def test_its_kernels_call_what_is_there(fork):
    """Python never runs a kernel's body, so importing it would not show a helper that has gone."""
    calls = 0
    for file in fork.rglob("*.py"):
        for node, value in authoring_uses(file):
            function = inspect.unwrap(getattr(value, "py_func", value))
            if not (isinstance(node, ast.Call) and inspect.isfunction(function)):
                continue
            keywords = {keyword.arg: None for keyword in node.keywords}
            if None not in keywords and not any(isinstance(a, ast.Starred) for a in node.args):
                inspect.Signature(arguments_of(function)).bind(*node.args, **keywords)
                calls += 1
    assert calls > 20


@every_game
def test_its_python_side_runs(name, fork):
    game = rulebook.find(fork)
    original = rulebook.find(name)
    assert game.name == f"my_{name}"
    assert game.layout.rules.options().keys() <= original.layout.rules.options().keys()
    page = str(simlib.rules(fork))
    assert all(word in page for word in [*game.layout.rules.options(), *game.strategies])
    assert f"my_{name}" in set(simlib.games().table["game"])
    ours, theirs = (simlib.score(one, **SCORED[name]) for one in (name, fork))
    assert (theirs.total, theirs.to_csv()) == (ours.total, ours.to_csv())

    public = Setup.of(game, None, None).blank_state().public
    assert simlib.toolkit(fork).move_name(public, 0) == simlib.toolkit(name).move_name(public, 0)


@pytest.mark.forks
@every_game
def test_it_plays_as_the_original_did(name, fork):
    for case in ("hands", "matches", "another table"):
        arguments = cases.simulations(name, "expert")[case] | {"game": fork}
        rows = cases.checksum(simlib.simulate(**arguments), LATEST["columns"][name], has_moves=True)
        assert rows == LATEST["rows"][f"{name} expert"][case]

    ours, theirs = (simlib.table(game, seed=3) for game in (name, fork))
    while not ours.over:
        assert theirs.moves == ours.moves
        ours.play(move := ours.choose())
        theirs.play(move)
    for player in (None, 0):
        old, new = theirs.record(player), ours.record(player) | {"game": f"my_{name}"}
        # A game now names all the cards that its score depends on, and the fork names fewer.
        for some, every in zip(old.pop("shown", []), new.pop("shown", []), strict=True):
            assert {*some.split()} <= {*every.split()}
        assert old == new
        told = theirs.transcript(player)
        if name in ("cribbage", "scribblage"):  # the fork keeps its own words for the count
            told = re.sub(r"(plays \w+): (\d+)", r"\1 (count \2)", told)
        assert told.splitlines()[1:] == ours.transcript(player).splitlines()[1:]


@pytest.mark.forks
@pytest.mark.parametrize("name", ["avinas", "winnow"])  # their solvers keep records of their own
def test_it_advises_and_reviews(name, fork):
    for line in ("advise {0} --position {1}", "replay --game {0} --position {2}"):
        paths = (f"'{path}'" for path in (fork, fork / "position.toml", fork / "deal.toml"))
        ran = command_line.run(line.format(*paths) + " --effort quick")
        assert ran.code == 0 and ran.out, ran.err

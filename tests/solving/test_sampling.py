"""Solving on sampled deals: judged exactly on Leduc poker, and then as a command."""

import shlex
from pathlib import Path

import numpy as np
import pytest

import simlib
from simlib import rulebook
from simlib.commands import conform
from simlib.core.journal import journal_dtype
from simlib.core.records import at, clone, new
from simlib.core.setup import Setup
from simlib.engine.entry_points import shared
from simlib.engine.stepper import Stepper
from simlib.inputs.archives import pack_archive, unpack_archive
from simlib.inputs.errors import InputError
from simlib.solving.lookup.keys import CHOICE, Keys, fields_seen
from simlib.solving.lookup.shipped import solution_of
from simlib.solving.lookup.solution_file import read_strategy_file
from simlib.solving.solver import course, sampling, tree
from simlib.strategies.spec import read_strategy
from tests import command_line
from tests.derived.kit import EXAMPLES, edited
from tests.solving.test_exact import solver_for

pytestmark = pytest.mark.slow
LEDUC = EXAMPLES["leduc"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rulebook, "_registered", {})


@pytest.fixture
def never_exact(monkeypatch):
    monkeypatch.setattr("simlib.commands.solve.solve_exactly", lambda *_: None)


def solve(out="a.npz", **changes):
    return simlib.solve(LEDUC, out=out, **{"hands": 20_000, "seed": 1, "workers": 1} | changes)


def source(path):
    return read_strategy_file(path).source


def exact_profile(path):
    """With even chances wherever the file leaves the move to `random`."""
    solver, solution = solver_for("leduc"), read_strategy_file(path)
    stored = dict(zip(solution.keys.tolist(), solution.chances / 65535, strict=True))
    profile = solver.uniform.copy()
    for one in solver.tree.sets:
        if (chances := stored.get(one.key, stored.get(one.view_key))) is not None:
            profile[one.first_slot :][: len(one.actions)] = chances[: len(one.actions)]
    return profile


def test_an_equilibrium_is_approached_and_its_figures_are_honest(never_exact, monkeypatch):
    for module in (sampling, course):  # so few hands would otherwise be only 73 iterations
        monkeypatch.setattr(module, "BATCH", 256)
    rows = solve(hands=150_000).table.set_index("seat")
    solver, profile = solver_for("leduc"), exact_profile("a.npz")
    exploitability = np.mean(solver.reply_values(profile))
    assert exploitability < 0.12 and not rows["exact"].any()  # random play's is 2.37
    assert rows.loc[0, "low"] < solver.value(profile, 0) < rows.loc[0, "high"]
    assert rows.loc["both", "low"] < exploitability


def test_passing_over_hopeless_actions_finds_as_good_play(never_exact, monkeypatch):
    for module in (sampling, course):
        monkeypatch.setattr(module, "BATCH", 256)
    monkeypatch.setattr(sampling, "_PRUNED_FROM", 0)
    solve(hands=150_000)
    assert np.mean(solver_for("leduc").reply_values(exact_profile("a.npz"))) < 0.12
    solve("b.npz", hands=150_000, workers=3)
    monkeypatch.setattr(sampling, "_PRUNED_FROM", 1000)
    solve("whole.npz", hands=150_000)
    assert source("a.npz") == source("b.npz") != source("whole.npz")


def test_a_sampled_reply_is_nearly_the_best(never_exact):
    gain = solve(against="random", hands=40_000).table.iloc[-1]
    assert gain["low"] < 2.3736 < gain["high"] + 0.02


def test_its_command_makes_it_again_with_any_workers(never_exact):
    first = solve(hands=None, minutes=0.002, workers=3)
    Path("a.npz").rename("first.npz")
    line = shlex.join(shlex.split(first.command)[1:]).replace("./leduc.py", LEDUC)
    again = command_line.run(f"{line} --workers 1 --json").json
    assert source("a.npz") == source("first.npz")
    assert [row["value"] for row in again["rows"]] == first.table["value"].tolist()


@pytest.mark.parametrize("stop", [3, 12])
def test_it_resumes_from_any_save_to_the_same_file(never_exact, monkeypatch, stop):
    unbroken, saves = solve("unbroken.npz"), []
    monkeypatch.setattr(course, "_SAVE_EVERY", -1)
    save = simlib.runs.strategy_files.StrategyFiles.save_partial

    def interrupted(*arguments):
        saves.append(save(*arguments))
        if len(saves) == stop:
            raise KeyboardInterrupt

    monkeypatch.setattr("simlib.runs.strategy_files.StrategyFiles.save_partial", interrupted)
    with pytest.raises(KeyboardInterrupt):
        solve()
    with pytest.raises(InputError, match="holds solving with seed 1, not 2"):
        solve(seed=2)
    assert solve(seed=None).table.equals(unbroken.table) and len(saves) == 15
    assert source("a.npz") == source("unbroken.npz") and not Path("a.npz.partial").exists()


def test_it_stays_within_free_memory_and_says_so(monkeypatch):
    monkeypatch.setattr(sampling, "free_memory", lambda: 0)
    result = simlib.solve("scribblage", against="expert", hands=20_000, out="a.npz", seed=1)
    assert "Memory ran out" in str(result) and len(read_strategy_file("a.npz").keys) < 4096


@pytest.mark.parametrize(
    ("game", "arguments", "message"),
    [
        ("fizzbin", {}, "two sides"),
        ("scribblage", {"against": "search"}, "too slow"),
        ("scribblage", {"hands": 10, "minutes": 1}, "not both"),
        ("scribblage", {"out": "a.txt"}, "like mine.npz"),
        ("vodka", {}, "too many ways"),
        (EXAMPLES["topper"], {}, "the same thing twice"),
    ],
)
def test_what_cannot_be_solved_is_refused_and_leaves_nothing(game, arguments, message):
    with pytest.raises(InputError, match=message):
        simlib.solve(game, **arguments)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda about, arrays: about.update(format=2), "upgrade simlib"),
        (lambda about, arrays: about.update(game="leduc"), "solved for leduc"),
        (lambda about, arrays: about.update(fields=["public.gone"]), "another version"),
        (lambda about, arrays: about.update(fallback="expert"), "another version"),
        (lambda about, arrays: about.pop("probe"), "damaged"),
        (lambda about, arrays: arrays.pop("gaps"), "missing"),
        (lambda about, arrays: arrays["gaps"].fill(0), "out of order"),
        (lambda about, arrays: arrays["chances"].fill(7), "add up"),
    ],
)
def test_a_bad_file_is_refused(change, message):
    simlib.solve(EXAMPLES["kuhn"], out="a.npz")
    about, arrays = unpack_archive("a", Path("a.npz").read_bytes())
    change(about, arrays)
    Path("b.npz").write_bytes(pack_archive(about, arrays))
    with pytest.raises(InputError, match=message):
        read_strategy(rulebook.find(EXAMPLES["kuhn"]), "b.npz")


def test_an_edit_to_the_game_outdates_its_solution(tmp_path):
    simlib.solve(EXAMPLES["kuhn"], out="a.npz")
    dearer = edited(tmp_path, "kuhn", ("chips[seat] += 1", "chips[seat] += 2"))
    with pytest.raises(InputError, match="solve it again"):
        simlib.simulate(dearer, strategies="a.npz", hands=1)


def key_of(setup, keys, cards, discards):
    """The dealer's key at his first card, by all that he has seen."""
    (table := Stepper(setup)).deal(setup.pack.read(cards))
    dealt, journal = clone(table.state), new(journal_dtype(setup.game.layout))
    moves = [*setup.pack.read(discards), 52, *setup.pack.read("9c")]
    for move in moves:
        table.play(move)
    tree.write_journal(journal, tree.Node(table.state, dealt, tuple(moves)))
    shared(setup.game, tree._read_choice)(
        keys.record, at(table.state), at(journal), choice := new(CHOICE)
    )
    return choice.key


def test_a_key_has_all_that_the_seat_saw_and_nothing_else():
    setup = Setup.of(rulebook.find("scribblage"))
    keys, theirs, own = Keys(setup, fields_seen(setup.game)), "Ac 2c 3c 9c", "4d 5d 6d 7d 10h Qs"
    usual = key_of(setup, keys, f"{theirs} {own}", "Ac 4d")
    assert key_of(setup, keys, f"{theirs} {own}", "2c 4d") == usual
    assert key_of(setup, keys, f"Kh 8s 3h 9c {own}", "8s 4d") == usual
    assert key_of(setup, keys, f"{theirs} {own}", "Ac 5d") != usual


def test_scribblages_shipped_solution_fits_the_game_and_sees_no_hidden_card():
    game = rulebook.find("scribblage")
    solution_of(game).check(game)
    mind = read_strategy(game, "master").mind(game)
    assert sum(conform.check_no_leak(Setup.of(game), seed, [mind]) for seed in range(30)) > 20


def test_under_other_rules_a_solution_plays_as_the_usual_strategy(capsys):
    path = rulebook.find("scribblage").page.with_name("solution.npz")

    def lead(**rules):
        table = simlib.compare(
            "scribblage", str(path), "expert", hands=20_000, seed=1, rules=rules
        ).table
        return table.set_index("metric").loc["score_difference"]

    assert lead().low > 0.1 and not capsys.readouterr().err.count("solved with")
    assert lead(courts="ten").value == 0 and "so here it plays as expert" in capsys.readouterr().err

"""Calls inside a user's study default to the table and seed that were asked for."""

import pytest

import simlib
from simlib.findings import Finding

ASKED = {"rules": {"pile": 4}, "players": 3, "seed": 7}
SMALL = {"hands": 20}


def inside(call, **asked):
    """What `call` gives in a study of Vodka."""
    results = []

    def question(context):
        results.append(call())
        return Finding("Done.")

    simlib.study("vodka", question, **ASKED | asked)
    return results[0]


@pytest.mark.parametrize(
    "call",
    [
        lambda **asked: simlib.simulate("vodka", **SMALL, **asked),
        lambda **asked: simlib.simulate(game="Vodka", **SMALL, **{"seed": None} | asked),
        lambda **asked: simlib.compare("vodka", "greedy", "random", **SMALL, **asked),
        lambda **asked: simlib.tournament("vodka", "greedy,random", **SMALL, **asked),
    ],
)
def test_a_bare_call_is_the_call_with_the_context_passed_on(call):
    bare, passed_on = inside(call), call(**ASKED)
    assert (bare.players, bare.seed, bare.rules["pile"]) == (3, 7, 4)
    assert bare.table.equals(passed_on.table)


def test_functions_that_take_only_some_of_them():
    assert inside(lambda: simlib.table("vodka")).record() == simlib.table("vodka", **ASKED).record()
    assert inside(lambda: simlib.rules("vodka")).rules["pile"] == 4
    assert inside(lambda: simlib.score("vodka", "3c 4d 5h 7s 9c")).rules["pile"] == 4
    assert inside(lambda: simlib.odds("vodka", hands=100)).seed == 7
    assert len(inside(lambda: simlib.env("vodka")).possible_agents) == 3


def test_what_the_study_gives_comes_first_rule_by_rule():
    given = {"players": 2, "seed": 0, "rules": {"Target": 50}}
    run = inside(lambda: simlib.simulate("vodka", **SMALL, **given))
    assert (run.players, run.seed, run.rules["pile"], run.rules["target"]) == (2, 0, 4, 50)
    assert inside(lambda: simlib.rules("vodka", rules={"pile": 2})).rules["pile"] == 2
    assert inside(lambda: simlib.table("vodka", seed=1)).seed == 1


def test_another_game_takes_only_the_seed():
    run = inside(lambda: simlib.simulate("winnow", **SMALL, strategies="greedy"))
    assert (run.players, run.seed) == (2, 7)


def test_a_position_keeps_what_it_states():
    record = simlib.table("vodka", rules={"pile": 2}).record()
    table = inside(lambda: simlib.table(position=record), rules={"pile": 4, "target": 50})
    assert (table.players, table.rules["pile"], table.rules["target"]) == (2, 2, 50)


def test_a_stored_run_keeps_its_own(tmp_path):
    stored = simlib.simulate("vodka", **SMALL, seed=1, out=tmp_path / "run")
    replayed = inside(lambda: simlib.replay(tmp_path / "run", 3))
    assert replayed.transcript == stored.replay(3).transcript


def test_they_end_with_the_study_even_if_it_fails():
    with pytest.raises(simlib.InputError, match="ZeroDivisionError"):
        inside(lambda: 1 / 0)
    assert simlib.simulate("vodka", **SMALL).players == 2

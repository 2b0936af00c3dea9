"""Small games, against known values and against OpenSpiel."""

from collections import Counter
from functools import cache

import numpy as np
import pytest

import simlib
from simlib import rulebook
from simlib.core.setup import Setup
from simlib.solving.lookup.keys import Keys, fields_seen
from simlib.solving.lookup.solution_file import read_strategy_file
from simlib.solving.solver.exact import ExactSolver
from simlib.solving.solver.tree import NotWalkableError, walk
from tests.derived.kit import EXAMPLES, edited

VALUES = {"kuhn": -1 / 18, "leduc": -0.0856}
THEIR_ACTIONS = {
    "kuhn": {"check": 0, "fold": 0, "bet": 1, "call": 1},
    "leduc": {"fold": 0, "check": 1, "call": 1, "bet": 2, "raise": 2},
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rulebook, "_registered", {})


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("solved")
    return cache(lambda name: simlib.solve(EXAMPLES[name], out=folder / f"{name}.npz"))


@cache
def solver_for(name):
    setup = Setup.of(rulebook.find(EXAMPLES[name]))
    return ExactSolver(walk(setup, Keys(setup, fields_seen(setup.game))))


def figure(result, metric, seat="both"):
    (row,) = result.table.query("metric == @metric and seat == @seat").itertuples()
    assert row.exact and row.low == row.value == row.high
    return row.value


def profile_in(name, path):
    solver, solution = solver_for(name), read_strategy_file(path)
    return solver.profile_of(solution.mind(solver.tree.setup.game), solution)


def their_exploitability(name, profile):
    pyspiel = pytest.importorskip("pyspiel")
    from open_spiel.python import policy
    from open_spiel.python.algorithms import exploitability

    game, tree = pyspiel.load_game(f"{name}_poker"), solver_for(name).tree
    table, setup = policy.TabularPolicy(game), tree.setup
    assert len(tree.sets) == len(table.state_lookup)
    for one in tree.sets:
        state, chance = game.new_initial_state(), one.example.state.hidden.chance
        cards, moves = chance.log[: chance.drawn].tolist(), list(one.example.moves)
        actions = {
            move: THEIR_ACTIONS[name][str(setup.move(one.example.state.public, move))]
            for move in (*moves, *one.actions)
        }
        while cards or moves:
            is_dealing = state.is_chance_node()
            state.apply_action(
                setup.pack.cards.index(cards.pop(0)) if is_dealing else actions[moves.pop(0)]
            )
        for slot, move in enumerate(one.actions, one.first_slot):
            table.policy_for_key(state.information_state_string())[actions[move]] = profile[slot]
    return exploitability.exploitability(game, table)


@pytest.mark.parametrize("name", VALUES)
def test_the_value_is_the_known_one_and_the_exploitability_openspiels(name, solved):
    result = solved(name)
    assert figure(result, "value", 0) == pytest.approx(VALUES[name], abs=5e-5)
    assert figure(result, "value", 1) == -figure(result, "value", 0)
    theirs = their_exploitability(name, profile_in(name, result.strategy))
    assert figure(result, "exploitability") == pytest.approx(theirs, abs=1e-12) and theirs < 1e-4
    reply = simlib.solve(EXAMPLES[name], against=result.strategy)
    assert figure(reply, "gain") == pytest.approx(theirs, abs=1e-12)


@pytest.mark.parametrize("name", VALUES)
def test_a_reply_to_random_play_wins_what_openspiel_says_and_does_so_at_the_table(name):
    gain = figure(simlib.solve(EXAMPLES[name], against="random", out="reply.npz"), "gain")
    assert gain == pytest.approx(their_exploitability(name, solver_for(name).uniform), abs=1e-12)
    played = simlib.compare(EXAMPLES[name], "reply.npz", "random", hands=300_000, seed=1).table
    row = played.set_index("metric").loc["first_score"]
    assert row.low < gain < row.high


def test_a_table_from_a_record_is_played_with_the_solutions_chances(solved):
    """Two ways to one pot are one view, and yet two information sets."""
    path, solver = solved("leduc").strategy, solver_for("leduc")
    profile, names = profile_in("leduc", path), solver.tree.setup.pack.names
    by_view = {}
    for one in solver.tree.sets:
        by_view.setdefault(one.view_key, []).append(one)
    spread = lambda sets: np.ptp([profile[one.first_slot] for one in sets])  # noqa: E731
    sets = max(by_view.values(), key=spread)
    assert spread(sets) > 0.3
    for one in sets:
        public, log = one.example.state.public, one.example.state.hidden.chance.log
        name = lambda move: str(solver.tree.setup.move(public, move))  # noqa: B023, E731
        deal = {"hands": [names[log[0]], names[log[1]]], "cards": names[log[2]]}
        record = {**deal, "moves": [name(move) for move in one.example.moves]}
        tables = (simlib.table(EXAMPLES["leduc"], position=record, seed=n) for n in range(80))
        chosen = Counter(table.choose(path) for table in tables)
        assert chosen[name(one.actions[0])] / 80 == pytest.approx(profile[one.first_slot], abs=0.15)


def test_roll_outs_that_know_no_past_still_play_the_solution(solved):
    """A jack that bets is called by a king always, and by a queen one time in three."""
    path = solved("kuhn").strategy
    table = simlib.advise(EXAMPLES["kuhn"], holding="Js", strategy=path, seed=1).table
    bet = table.set_index("move").loc["bet"]
    assert bet.low < (-2 + (-2 + 2) / 3) / 2 < bet.high < bet.low + 0.1


def test_chance_that_is_not_a_card_is_never_called_exact(tmp_path):
    coin = (
        "    state.public.chips[1] += below(state.hidden.chance, 1000) * 2\n\n\n@kernel\ndef legal"
    )
    changes = ("\n\n@kernel\ndef legal", coin), ("kernel, short_pack", "below, kernel, short_pack")
    setup = Setup.of(rulebook.find(edited(tmp_path, "kuhn", *changes)))
    with pytest.raises(NotWalkableError):
        walk(setup, Keys(setup, fields_seen(setup.game)))


def test_a_recipe_gives_each_seats_value(tmp_path):
    recipe = tmp_path / "kuhn.toml"
    recipe.write_text(f"[[run]]\ncommand = 'solve'\ngame = '{EXAMPLES['kuhn']}'\n")
    rows = simlib.batch(recipe, out=tmp_path / "out").table
    assert rows["subject"].tolist() == ["seat 0", "seat 1", ""]
    assert rows["value"].tolist() == pytest.approx([-1 / 18, 1 / 18, 0], abs=1e-4)

"""Every registered game, at each player count and under its options."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

import simlib
from simlib import rulebook
from simlib.advice.adviser import Adviser, read_policy
from simlib.advice.lines import LineFinder
from simlib.core.setup import Setup
from simlib.engine.positions import View
from simlib.lab import conform
from simlib.runs.pool import Pool


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_the_game_conforms(game):
    assert (simlib.conform(game).table["passed"] >= 2).all()


def advice_at(table):
    view = View(table.state.public, table.state.private[table.turn])
    policy = read_policy(table.setup, None)
    lines = LineFinder(table.setup, view, 5).candidates(policy, 200)
    return lines, Adviser(table.setup, view, policy, 1e-6, 5, Pool(1)).values(lines, 1).tolist()


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_advice_does_not_peek(game):
    setup = Setup.of(rulebook.find(game), {"draw": "dealt"} if game == "winnow" else {})
    pairs = [pair for seed in range(6) for pair in conform.twins(setup, seed)[:1]]
    assert any(table.state.tobytes() != other.state.tobytes() for table, other in pairs)
    for table, other in pairs:
        assert advice_at(table) == advice_at(other)


def test_a_planted_leak_is_caught():
    vodka = rulebook.find("vodka")

    def leaky_play(state, move):
        vodka.play.play(state, move)
        state.public.laid_off[3] = state.hidden.talon

    leaky = SimpleNamespace(**{**vars(vodka.play), "play": leaky_play})
    conform.check_play(Setup.of(vodka), 0)  # so that the engine compiles the honest game
    setup = Setup.of(replace(vodka, play=leaky))
    with pytest.raises(AssertionError, match="the view leaks"):
        for seed in range(20):
            conform.check_no_leak(setup, seed, [])

"""Every registered game, at each player count and under its options."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from simlib import rulebook
from simlib.engine.setup import Setup
from simlib.engine.transcript import transcribe
from tests import conformance


@pytest.fixture(params=rulebook.GAMES)
def game(request):
    return rulebook.find(request.param)


def test_cards_are_conserved_and_play_ends(game):
    for number, setup in enumerate(conformance.setups(game)):
        for seed in range(3):
            conformance.check_play(setup, 3 * number + seed)


def test_nothing_leaks(game):
    minds = conformance.minds_of(game)
    compared = [
        conformance.check_no_leak(setup, 3 * number + seed, minds)
        for number, setup in enumerate(conformance.setups(game))
        for seed in range(3)
    ]
    assert sum(compared) > len(compared) / 2


def test_imagined_deals_fit_the_view(game):
    for number, setup in enumerate(conformance.setups(game)):
        for seed in range(3):
            conformance.check_imagination(setup, 3 * number + seed)


def test_a_match_can_be_written_out(game):
    for seed, setup in enumerate(conformance.setups(game)):
        setup = Setup.of(game, {**setup.settings, "max_hands": 3}, setup.players)
        lines = transcribe(conformance.table_for(setup, seed, in_match=True)).lines
        assert lines[-1].startswith("Match: ")
        assert not [line for line in lines if "{" in line or "np." in line]


def test_a_planted_leak_is_caught():
    vodka = rulebook.find("vodka")

    def leaky_play(state, move):
        vodka.play.play(state, move)
        state.public.laid_off[3] = state.hidden.talon

    leaky = SimpleNamespace(**{**vars(vodka.play), "play": leaky_play})
    conformance.check_play(Setup.of(vodka), 0)  # so that the engine compiles the honest game
    setup = Setup.of(replace(vodka, play=leaky))
    with pytest.raises(AssertionError, match="the view leaks"):
        for seed in range(20):
            conformance.check_no_leak(setup, seed, [])

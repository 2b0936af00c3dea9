"""What all the games' folders have in common, and what `register` refuses."""

from dataclasses import replace

import pytest

from simlib import rulebook
from simlib.core.game import Parameter
from simlib.inputs.errors import InputError

SHAPE = {
    *("state.py", "scoring.py", "play.py", "outlook.py", "greedy.py", "expert.py", "odds.py"),
    *("valuation.py", "position.py", "narration.py", "helpers.py", "game.py"),
    *("keywords.py", "reminders.py", "scene.py", "studies"),
    *("rules.md", "position.toml", "deal.toml"),
}


@pytest.mark.parametrize("name", sorted({*rulebook.GAMES} - {"cribbage"}))
def test_every_folder_but_the_yardstick_has_the_same_shape(name):
    assert {path.name for path in rulebook.find(name).page.parent.iterdir()} >= SHAPE


def own_game(seats=4, **changes):
    vodka = rulebook.find("vodka")
    return replace(vodka, layout=replace(vodka.layout, name="own", seats=seats), **changes)


@pytest.mark.parametrize(("players", "seats"), [(5, 4), (9, 9)])
def test_a_game_with_more_players_than_its_records_hold_is_refused(players, seats):
    with pytest.raises(InputError, match=f"up to {players} players and a layout of {seats} seats"):
        rulebook.register(own_game(seats, players=range(2, players + 1)))
    assert "own" not in rulebook.names()


def test_a_strategy_with_more_parameters_than_a_mind_holds_is_refused():
    parameters = {f"weight_{n}": Parameter(0, 0, 1, "") for n in range(17)}
    fussy = replace(rulebook.find("vodka").strategies["expert"], parameters=parameters)
    with pytest.raises(InputError, match="'fussy' of own has 17 parameters"):
        rulebook.register(own_game(strategies={"fussy": fussy}))


def test_a_game_that_just_fits_is_accepted(monkeypatch):
    monkeypatch.setattr(rulebook, "_registered", {})
    game = rulebook.register(own_game(8, players=range(2, 9)))
    assert rulebook.find("own") is game

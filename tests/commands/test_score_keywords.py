"""The keywords of `score` belong to the games."""

from dataclasses import replace

import pytest

import simlib
from simlib import rulebook
from simlib.authoring import STANDARD, Valuation
from simlib.commands.score import keywords_of
from simlib.rulebook.keywords import SCORE_KEYWORDS
from tests import command_line
from tests.recipes.kit import batch


@pytest.mark.parametrize("game", [name for name in rulebook.GAMES if name != "cribbage"])
def test_a_game_declares_the_keywords_that_it_takes(game):
    declared = SCORE_KEYWORDS[game]
    assert [keyword.name for keyword in declared] == list(keywords_of(rulebook.find(game)))


def test_an_outside_games_own_score_keywords(tmp_path, monkeypatch):
    def score(rules, cards, *, each=1, doubled=False):
        return Valuation([], len(STANDARD.read(cards)) * int(each) * (2 if doubled else 1))

    vodka = rulebook.find("vodka")
    monkeypatch.setattr(rulebook, "_registered", {})
    simlib.register(replace(vodka, layout=replace(vodka.layout, name="mine"), score=score))
    assert simlib.score("mine", "2c 3d", each=5, crib=False).total == 10
    assert command_line.run("score mine --doubled '2c 3d' --each 5 --json").json["total"] == 20
    recipe = "[[run]]\ncommand = 'score'\ngame = 'mine'\ncards = '2c'\neach = 7"
    assert list(batch(tmp_path, recipe).table["value"]) == [7]
    assert "takes --each or --doubled" in command_line.run("score mine 2c --crib").err

"""The keywords of `score` belong to the games."""

from dataclasses import replace

import pytest

import simlib
from simlib import rulebook
from simlib.authoring import STANDARD, Valuation
from simlib.commands.score import keywords_of
from simlib.rulebook.keywords import read_keywords
from tests import command_line
from tests.recipes.kit import batch


@pytest.mark.parametrize("name", rulebook.GAMES)
def test_a_game_declares_the_keywords_that_it_takes_as_the_flags_have_them(name):
    game = rulebook.find(name)
    declared = {key: one.takes for key, one in read_keywords(game.score_keywords).items()}
    assert declared == keywords_of(game)
    assert declared == {key: rulebook.score_keywords()[key].takes for key in declared}


def register_scorer(monkeypatch, score, keywords):
    vodka = rulebook.find("vodka")
    monkeypatch.setattr(rulebook, "_registered", {})
    layout = replace(vodka.layout, name="mine")
    simlib.register(replace(vodka, layout=layout, score=score, score_keywords=keywords))


def test_an_outside_game_may_declare_keywords_or_take_the_built_in_games(monkeypatch):
    def score(rules, cards, *, rivals=None, spare=None, up=None, against=None):
        sizes = [[len(STANDARD.read(hand)) for hand in hands] for hands in (rivals, against)]
        return Valuation([], 0, note=f"{sizes} {len(STANDARD.read(spare))} {up}")

    declared = {"rivals": ("hands", ""), "spare": ("cards", ""), "up": ("nothing", "")}
    register_scorer(monkeypatch, score, declared)
    flags = "--rivals 2c --rivals 3c --spare '4c 5c' --spare 6c --up --against '7c 8c'"
    assert "[[1, 1], [2]] 3 True" in command_line.run(f"score mine {flags}").out


@pytest.mark.parametrize("declaration", [("hand", "A hand."), "hands", ("hands",)])
def test_a_bad_declaration_is_refused(monkeypatch, declaration):
    with pytest.raises(simlib.InputError, match="score keyword 'rivals' must be a pair"):
        register_scorer(monkeypatch, lambda rules, cards: None, {"rivals": declaration})


def test_an_outside_games_own_score_keywords(tmp_path, monkeypatch):
    def score(rules, cards, *, each=1, doubled=False):
        return Valuation([], len(STANDARD.read(cards)) * int(each) * (2 if doubled else 1))

    register_scorer(monkeypatch, score, {})
    assert simlib.score("mine", "2c 3d", each=5, crib=False).total == 10
    assert command_line.run("score mine --doubled '2c 3d' --each 5 --json").json["total"] == 20
    recipe = "[[run]]\ncommand = 'score'\ngame = 'mine'\ncards = '2c'\neach = 7"
    assert list(batch(tmp_path, recipe).table["value"]) == [7]
    assert "takes --each or --doubled" in command_line.run("score mine 2c --crib").err

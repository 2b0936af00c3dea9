"""The games: one folder and one line here for each. A game is imported when it is asked for."""

from importlib import import_module

from simlib.core.errors import unknown
from simlib.core.game import Game

GAMES = {
    "vodka": "simlib.rulebook.vodka.game",
    "scribblage": "simlib.rulebook.scribblage.game",
    "fizzbin": "simlib.rulebook.fizzbin.game",
    "avinas": "simlib.rulebook.avinas.game",
    "vodkapolis": "simlib.rulebook.vodkapolis.game",
    "winnow": "simlib.rulebook.winnow.game",
    "cribbage": "simlib.rulebook.cribbage.game",
}


def find(name: object) -> Game:
    key = str(name).strip().lower()
    if key not in GAMES:
        raise unknown("game", name, GAMES)
    game: Game = import_module(GAMES[key]).GAME
    return game

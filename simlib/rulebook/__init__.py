"""The games: one folder and one line here for each. A game is imported when it is asked for."""

import re
from functools import cache
from importlib import import_module
from typing import Any

from simlib.core.errors import InputError, unknown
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
ENTRY_POINTS = "simlib.games"  # where an installed package names its own games

_registered: dict[str, Game] = {}


@cache
def _installed() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=ENTRY_POINTS)}


def names() -> list[str]:
    return list(dict.fromkeys([*GAMES, *_registered, *_installed()]))


def register(game: Game) -> Game:
    """Give a game of your own every function of simlib, under its name."""
    if game.name in GAMES or not re.fullmatch(r"[a-z][a-z0-9_]*", game.name):
        raise InputError(
            f"a game cannot be named {game.name!r}: use small letters, digits and _, "
            "and not the name of one of simlib's own"
        )
    _registered[game.name] = game
    return game


def find(name: object) -> Game:
    key = str(name).strip().lower()
    if key in GAMES:
        game: Game = import_module(GAMES[key]).GAME
        return game
    if key not in _registered and key in _installed():
        register(_installed()[key].load())
    if key not in _registered:
        raise unknown("game", name, names())
    return _registered[key]

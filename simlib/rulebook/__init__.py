"""The games: one folder and one line here for each. A game is imported when it is asked for."""

import re
from functools import cache
from importlib import import_module
from typing import Any

from simlib.core.game import Game
from simlib.core.state import MOST_PARAMETERS, MOST_SEATS
from simlib.inputs.errors import InputError, unknown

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


def _check_room(game: Game) -> None:
    """Kernels check no bounds, so a game must fit the records that they index."""
    most, seats = game.players[-1], game.layout.seats
    if not most <= seats <= MOST_SEATS:
        raise InputError(
            f"{game.name} has up to {most} players and a layout of {seats} seats: the layout needs "
            f"a seat for each player, and can have at most {MOST_SEATS}"
        )
    for name, strategy in game.strategies.items():
        if len(strategy.parameters) > MOST_PARAMETERS:
            raise InputError(
                f"strategy {name!r} of {game.name} has {len(strategy.parameters)} parameters: "
                f"it can have at most {MOST_PARAMETERS}"
            )


def register(game: Game) -> Game:
    """Give a game of your own every function of simlib, under its name."""
    if game.name in GAMES or not re.fullmatch(r"[a-z][a-z0-9_]*", game.name):
        raise InputError(
            f"a game cannot be named {game.name!r}: use small letters, digits and _, "
            "and not the name of one of simlib's own"
        )
    _check_room(game)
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

"""The games: one folder and one line here for each. A game is imported when it is asked for."""

import re
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.keywords import Keyword

if TYPE_CHECKING:  # `simlib --help` comes here, and must not wait for numba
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

_registered: dict[str, "Game"] = {}


@cache
def _installed() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=ENTRY_POINTS)}


def names() -> list[str]:
    return list(dict.fromkeys([*GAMES, *_registered, *_installed()]))


@cache
def score_keywords() -> dict[str, Keyword]:
    """Those that the built-in games declare, each with what it means in every game that has it."""
    found: dict[str, Keyword] = {}
    for name in GAMES:
        for keyword in getattr(import_module(f"{__name__}.{name}"), "SCORE_KEYWORDS", ()):
            before = f"{found[keyword.name].doc} " if keyword.name in found else ""
            found[keyword.name] = keyword._replace(doc=f"{before}{name.title()}: {keyword.doc}")
    return found


def register(game: "Game") -> "Game":
    """Give a game of your own every function of simlib, under its name.

    After an edit to the game or to its data, register it again.
    """
    from simlib.rulebook.outside import admitted

    if game.name in GAMES or not re.fullmatch(r"[a-z][a-z0-9_]*", game.name):
        raise InputError(
            f"a game cannot be named {game.name!r}: use small letters, digits and _, "
            "and not the name of one of simlib's own"
        )
    _registered[game.name] = admitted(game)
    return game


def find(name: object) -> "Game":
    key = str(name).strip().lower()
    if key in GAMES:
        game: Game = import_module(GAMES[key]).GAME
        return game
    if key not in _registered and key in _installed():
        register(_installed()[key].load())
    if key not in _registered:
        with about("game"):
            raise unknown("game", name, names())
    return _registered[key]

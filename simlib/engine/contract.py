"""The contract's kernels as the engine calls them: the type of the record picks the game."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

import numpy as np

from simlib.compiler import kernels
from simlib.compiler.cache import dispatched
from simlib.compiler.calling import TWO_WORDS
from simlib.compiler.dispatch import blank_by_type, dispatch_by_type, record_at_by_type
from simlib.core.game import Game
from simlib.core.journal import journal_dtype
from simlib.core.state import MIND

_games: dict[str, Game] = {}  # by the field that marks their rules
_latest: dict[str, Game] = {}  # by name


def _game_of(record: np.dtype[Any]) -> Game:
    """The game that owns a state, public or rules type."""
    for part in ("public", "rules"):
        if part in (record.names or ()):
            record = record[part]
    return next(_games[name] for name in record.names or () if name in _games)


def _stub(path: str) -> Callable[..., Any]:
    return dispatch_by_type(path, lambda record: attrgetter(path)(_game_of(record)))


deal = _stub("play.deal")
legal = _stub("play.legal")
play = _stub("play.play")
held = _stub("play.held")
result = _stub("play.result")
settle = _stub("play.settle")
match_result = _stub("play.match_result")
imagine = _stub("outlook.imagine")
worth = _stub("outlook.worth")
prospects = _stub("outlook.prospects")
outcome = _stub("odds.kernels.outcome")

# Takes a `public`, and gives a zeroed record of its game that lives until the caller returns.
blank_match_facts = blank_by_type(
    "blank_match_facts", lambda public: _game_of(public).layout.match_facts.dtype()
)
# Takes a `public` and an address.
journal_at = record_at_by_type("journal_at", lambda public: journal_dtype(_game_of(public).layout))


def game_named(name: str) -> Game | None:
    """The latest game of this name for which a kernel has been asked for."""
    return _latest.get(name)


def entry_of(game: Game, function: Callable[..., Any]) -> Any:
    """One of a game's own kernels, such as a strategy, as Python calls it."""
    _latest[game.name] = game
    return kernels.entry(function, game.name)


def specialise(game: Game, function: Callable[..., Any]) -> Any:
    """An engine kernel for one game."""
    _games[game.layout.mark] = _latest[game.name] = game
    dispatched[game.layout.mark] = game._kernels
    return kernels.entry(function, game.name, game._kernels)


def strategy_arguments(game: Game) -> tuple[Any, ...]:
    """The types of (public, private, moves, mind), for `address_of`."""
    state = game.layout.state_dtype
    return state["public"], state["private"].base, TWO_WORDS, MIND

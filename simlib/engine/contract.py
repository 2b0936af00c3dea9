"""The contract's kernels as the engine calls them: the type of the record picks the game."""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from types import ModuleType
from typing import Any

import numba
from numba import types
from numba.extending import intrinsic, overload

from simlib.core import jit
from simlib.core.game import Game
from simlib.core.memory import on_stack
from simlib.core.state import MIND

_games: dict[Any, Game] = {}


def _game_of(record: Any) -> Game:
    """The game that owns a state, public or rules type."""
    for part in ("public", "rules"):
        if part in record.fields:
            record = record.typeof(part)
    return _games[record]


def _stub(path: str) -> Callable[..., Any]:
    def stub(*args: Any) -> Any:
        raise TypeError(f"{path} can only be called from a kernel")

    def choose(*args: Any) -> Any:
        return attrgetter(path)(_game_of(args[0])).function

    # Inlining lets LLVM keep the state in registers across the move loop, and vectorise samplers.
    options = {**jit.OPTIONS, "no_cpython_wrapper": True, "forceinline": True}
    del options["nopython"]
    overload(stub, jit_options=options, strict=False)(choose)
    return stub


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


@intrinsic
def blank_state(typing_context: Any, public: Any) -> Any:
    """A zeroed state of the game that `public` belongs to. It lives until the caller returns."""
    state = numba.from_dtype(_game_of(public).layout.state_dtype)
    return state(public), lambda context, builder, *_: on_stack(context, builder, state)


@intrinsic
def blank_match_facts(typing_context: Any, public: Any) -> Any:
    """Likewise, a row of that game's match facts."""
    facts = numba.from_dtype(_game_of(public).layout.match_facts.dtype())
    return facts(public), lambda context, builder, *_: on_stack(context, builder, facts)


@cache
def _register(game: Game) -> None:
    _games.setdefault(numba.from_dtype(game.layout.rules_dtype), game)


def bound(game: Game, function: Callable[..., Any], *modules: ModuleType) -> Any:
    """An engine kernel for one game. `modules` are those of the game's that it calls."""
    _register(game)
    return jit.entry(function, game.name, *modules)


@cache
def strategy_signature(game: Game) -> Any:
    state = game.layout.state_dtype
    public, private, mind = map(numba.from_dtype, (state["public"], state["private"].base, MIND))
    return types.int64(public, private, types.UniTuple(types.int64, 2), mind)

"""A game's `GameTable`. Each entry point is compiled when a shared kernel first needs it."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from simlib.compiler import kernels
from simlib.compiler.calling import TWO_WORDS, WORD, address_of, array_of
from simlib.compiler.kernels import SHARED, kernel
from simlib.compiler.memory import copy
from simlib.core import wide
from simlib.core.game import Game
from simlib.core.records import at, new
from simlib.core.state import MIND, AnyState
from simlib.core.wide import Wide
from simlib.engine import contract, opaque
from simlib.engine.control import CONTROL
from simlib.engine.hands import pass_the_deal, prepare_deal, record_hand
from simlib.engine.loop import play_hand
from simlib.engine.values import hand_value, match_lead, prospects, share_of_win, worth

_tables: dict[Game, Any] = {}


@kernel
def deal(state: AnyState) -> None:
    contract.deal(state)


@kernel
def legal(state: AnyState) -> Wide:
    moves = contract.legal(state.public, state.private[state.public.turn])
    return wide.union(moves, wide.EMPTY)  # as two whole words, whatever types the game used


@kernel
def play(state: AnyState, move: int) -> None:
    contract.play(state, move)


@kernel
def held(state: AnyState, seat: int) -> Wide:
    return wide.union(contract.held(state, seat), wide.EMPTY)


@kernel
def imagine(public: Any, private: Any, key: int, state: AnyState) -> bool:
    """Fill `state` with the deal that `key` names. The game gets no more than the seat's view."""
    prepare_deal(state, public, key)
    copy(state.private[private.seat], private)
    return bool(contract.imagine(state, private.seat))


@kernel
def settle(state: AnyState) -> bool:
    return bool(contract.settle(state))


class _EntryPoint(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    returns: object = None  # a value of that type


@cache
def _entry_points(game: Game) -> dict[Any, _EntryPoint]:
    """By the kernel in `opaque` that calls each."""
    state = game.layout.state_dtype
    public, private, facts = state["public"], state["private"].base, game.layout.facts.dtype()
    return {
        opaque.prepare_deal: _EntryPoint(prepare_deal, (state, public, WORD)),
        opaque.deal: _EntryPoint(deal, (state,)),
        opaque.legal: _EntryPoint(legal, (state,), wide.EMPTY),
        opaque.play: _EntryPoint(play, (state, WORD)),
        opaque.held: _EntryPoint(held, (state, WORD), wide.EMPTY),
        opaque.imagine: _EntryPoint(imagine, (public, private, WORD, state), False),
        opaque.play_hand: _EntryPoint(play_hand, (state, array_of(MIND), WORD, CONTROL)),
        opaque.record_hand: _EntryPoint(record_hand, (state, WORD, facts)),
        opaque.hand_value: _EntryPoint(hand_value, (state, WORD), 0.0),
        opaque.worth: _EntryPoint(worth, (state, WORD), 0.0),
        opaque.prospects: _EntryPoint(prospects, (state, WORD), 0.0),
        opaque.match_lead: _EntryPoint(match_lead, (state, WORD), 0.0),
        opaque.settle: _EntryPoint(settle, (state,), False),
        opaque.share_of_win: _EntryPoint(share_of_win, (state, WORD), 0.0),
        opaque.pass_the_deal: _EntryPoint(pass_the_deal, (public, public)),
    }


def _new_table(game: Game) -> Any:
    state: Any = game.layout.state_dtype
    table = new(opaque.GAME_TABLE)
    table.state_bytes = state.itemsize
    table.public_bytes = state["public"].itemsize
    table.private_bytes = state["private"].base.itemsize
    table.common_offset = state["public"].fields["players"][1]
    table.max_hands_offset = state["public"]["rules"].fields["max_hands"][1]
    table.hidden_offset = state.fields["hidden"][1]
    return table


@cache
def table_for(game: Game, function: Callable[..., Any]) -> Any:
    """The game's lasting table, with every entry point that the kernel `function` can call."""
    table = _tables.setdefault(game, _new_table(game))
    callers = kernels.reachable(function)
    for caller, (callee, arguments, returns) in _entry_points(game).items():
        if caller in callers:
            compiled = contract.specialise(game, callee)
            table[caller.__name__] = address_of(compiled, *arguments, returns=returns)
    return table


def shared(game: Game, function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that all games share, with its first argument given: this game's table."""
    return partial(kernels.entry(function, SHARED), table_for(game, function))


def shared_mind(game: Game, strategy: Callable[..., int]) -> Any:
    """A mind for a strategy that all games share. It gets its view as two addresses."""
    mind = new(MIND)
    mind.game = at(table_for(game, strategy))
    mind.address = address_of(kernels.entry(strategy, SHARED), WORD, WORD, TWO_WORDS, MIND)
    return mind

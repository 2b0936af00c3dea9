"""Where a line ends. A line is a compound move, such as taking the pile and then discarding.

This is the one rule for advice, for `what_if`, for reviews and for the table in the browser.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from simlib.compiler.kernels import expanded, inlined, kernel
from simlib.compiler.memory import stack_space
from simlib.core import wide
from simlib.core.game import Game
from simlib.core.records import Array, Record, array, clone, field, new
from simlib.core.setup import Setup
from simlib.core.state import MOST_PHASES
from simlib.core.streams import derive
from simlib.engine import opaque
from simlib.engine.opaque import GameTable, OpaqueState

WORLDS = 6  # imagined deals on which a line is tried
LONGEST = 60  # moves in a line


class LineContext(Record):
    """What `line_goes_on` needs beside the line."""

    passes: Array = array((MOST_PHASES, 2), "By phase, the moves that are passes, as a mask")
    worlds: int = field("The address of imagined deals, kept for the next line from the same view")


_LINE_CONTEXT = LineContext.dtype()


@lru_cache(32)
def _blank_context(game: Game) -> Any:
    context = new(_LINE_CONTEXT)
    context.passes = Setup.of(game).moves_by_phase(lambda move: move.is_pass)
    return context


def new_line_context(game: Game) -> tuple[Any, np.ndarray]:
    """A `LineContext`, and the deals that it points to, which the caller must keep alive."""
    context, worlds = clone(_blank_context(game)), np.zeros(WORLDS, game.layout.state_dtype)
    context.worlds = worlds.ctypes.data
    return context, worlds


@inlined
def _is_pass(context: LineContext, phase: int, move: int) -> bool:
    return phase < MOST_PHASES and wide.has(wide.load(context.passes[phase]), move)


@kernel
def _play_from(state: OpaqueState, start: OpaqueState, moves: Any, length: int) -> None:
    opaque.copy_state(state, start.address)
    for place in range(length):
        opaque.play(state, moves[place])


@inlined
def _is_same_turn(state: OpaqueState, start: OpaqueState) -> bool:
    """Whether the same seat is still in the same turn, with no card drawn."""
    return (
        state.public.turn == start.public.turn
        and state.public.turns == start.public.turns
        and opaque.chance_of(state).drawn == opaque.chance_of(start).drawn
    )


@expanded
def _world(game: GameTable, context: LineContext, number: int) -> OpaqueState:
    return opaque.state_at(game, context.worlds + number * game.state_bytes)


@kernel
def line_goes_on(
    game: GameTable, result: int, origin: int, moves: Any, length: int, context: LineContext
) -> bool:
    """Play `length` of `moves` from the state at `origin`, into `result`. Does the line go on?

    It ends with the mover's turn, with a pass, or as soon as the mover learns something. So that
    its end tells nothing of the hidden cards, it must leave the same view on imagined deals too.
    """
    state, start = opaque.state_at(game, result), opaque.state_at(game, origin)
    trial = opaque.state_at(game, stack_space(game.state_bytes))
    seat = start.public.turn
    last_move = moves[length - 1]
    _play_from(state, start, moves, length - 1)
    is_pass = _is_pass(context, state.public.phase, last_move)
    opaque.play(state, last_move)
    if is_pass or length == LONGEST or not _is_same_turn(state, start):
        return False
    key = opaque.hash_view(start, seat)
    if opaque.hash_view(_world(game, context, 0), seat) != key:
        for number in range(WORLDS):
            world = _world(game, context, number)
            opaque.imagine_with_retries(world, opaque.view_of(start, seat), derive(key, number))
    view = opaque.hash_view(state, seat)
    for number in range(WORLDS):
        world = _world(game, context, number)
        _play_from(trial, world, moves, length)
        if not _is_same_turn(trial, world) or opaque.hash_view(trial, seat) != view:
            return False
    return True

"""Where a line ends. A line is a compound move, such as taking the pile and then discarding.

This is the one rule for advice, for `what_if`, for reviews and for the table in the browser.
"""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import blank, copy
from simlib.core import wide
from simlib.core.game import Game
from simlib.core.records import Array, Record, array, clone, new
from simlib.core.setup import Setup
from simlib.core.state import MOST_PHASES, AnyState
from simlib.core.streams import derive
from simlib.engine import contract
from simlib.engine.hashing import hash_record
from simlib.engine.imagining import imagine_with_retries

WORLDS = 6  # imagined deals on which a line is tried
LONGEST = 60  # moves in a line


class LineContext(Record):
    """What `line_goes_on` needs beside the line."""

    worlds: Any  # the imagined deals, which are kept for the next line from the same view
    passes: Array = array((MOST_PHASES, 2), "By phase, the moves that are passes, as a mask")


@lru_cache(32)
def _blank_context(game: Game) -> Any:
    context = new(LineContext.dtype(worlds=(game.layout.state_dtype, (WORLDS,))))
    setup = Setup.of(game)
    public = setup.blank_state().public
    for phase in range(MOST_PHASES):
        public.phase = phase
        passes = []
        for number in range(128):
            with suppress(Exception):  # a game need not name a move that its phase never has
                if setup.move(public, number).is_pass:
                    passes.append(number)
        context.passes[phase] = wide.mask_of(passes)
    return context


def new_line_context(game: Game) -> Any:
    return clone(_blank_context(game))


@inlined
def _is_pass(context: LineContext, phase: int, move: int) -> bool:
    return phase < MOST_PHASES and wide.has(wide.load(context.passes[phase]), move)


@kernel
def _hash_view(state: AnyState, seat: int) -> int:
    return hash_record(state.private[seat], hash_record(state.public, 1))


@kernel
def _play_from(state: AnyState, start: AnyState, moves: Any, length: int) -> None:
    copy(state, start)
    for place in range(length):
        contract.play(state, moves[place])


@inlined
def _is_same_turn(state: AnyState, start: AnyState) -> bool:
    """Whether the same seat is still in the same turn, with no card drawn."""
    return (
        state.public.turn == start.public.turn
        and state.public.turns == start.public.turns
        and state.hidden.chance.drawn == start.hidden.chance.drawn
    )


@kernel
def line_goes_on(
    state: AnyState, start: AnyState, moves: Any, length: int, context: LineContext
) -> bool:
    """Play the first `length` of `moves` from `start`, into `state`. Does the line go on?

    It ends with the mover's turn, with a pass, or as soon as the mover learns something. So that
    its end tells nothing of the hidden cards, it must leave the same view on imagined deals too.
    """
    seat = start.public.turn
    last_move = moves[length - 1]
    _play_from(state, start, moves, length - 1)
    is_pass = _is_pass(context, state.public.phase, last_move)
    contract.play(state, last_move)
    if is_pass or length == LONGEST or not _is_same_turn(state, start):
        return False
    worlds = context.worlds
    key = _hash_view(start, seat)
    if _hash_view(worlds[0], seat) != key:
        for world in range(WORLDS):
            private = start.private[seat]
            imagine_with_retries(start.public, private, derive(key, world), worlds[world])
    view = _hash_view(state, seat)
    trial = blank(state)
    for world in range(WORLDS):
        _play_from(trial, worlds[world], moves, length)
        if not _is_same_turn(trial, worlds[world]) or _hash_view(trial, seat) != view:
            return False
    return True

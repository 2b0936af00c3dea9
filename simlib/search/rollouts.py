"""Playing an imagined deal to the end of the hand, to see what it is worth to one seat."""

from typing import Any

from simlib.compiler.calling import WORD, address_of, call_for
from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import blank, record_at
from simlib.core.game import Game
from simlib.core.records import Record
from simlib.core.state import MIND, MOST_SEATS, OVER, AnyState
from simlib.core.streams import derive
from simlib.engine import contract
from simlib.engine.control import CONTROL
from simlib.engine.hands import reset_mind
from simlib.engine.opaque import OpaqueState
from simlib.engine.step import check_move, choose_move, is_forced
from simlib.search.policy_cache import ANSWERS, STEPS, ask_cached, is_worth_caching

LINEUP = Record.dtype(minds=(MIND, (MOST_SEATS,)))  # who plays the seats of a roll-out


@kernel
def _roll_out(state: AnyState, move: int, lineup: Any, key: int, answers: int) -> None:
    """Make `move`, and let the `lineup` finish the hand. It is compiled for each game, for speed.

    `answers` is the address of the mover's ANSWERS from earlier roll-outs of this move, or 0.
    """
    public = state.public
    mover = public.turn
    control = blank(CONTROL)  # nobody reads it, so the compiler drops it
    step = 0 if answers else STEPS
    kept = record_at(ANSWERS, answers).by_step
    for seat in range(public.players):
        reset_mind(lineup.minds[seat], derive(key, -1 - seat))
    while True:
        contract.play(state, move)
        if public.turn == OVER:
            return
        seat = public.turn & (MOST_SEATS - 1)  # so that numba need not test for a minus sign
        private, mind = state.private[seat], lineup.minds[seat]
        moves = contract.legal(public, private)
        if step < STEPS and not is_forced(moves):
            if seat == mover and is_worth_caching(kept[step]):
                move = ask_cached(kept[step], mind, public, private, moves)
                check_move(control, moves, move)
                step += 1
                continue
            step = STEPS
        move = choose_move(control, mind, public, private, moves)


def address_of_roll_out(game: Game) -> int:
    arguments = game.layout.state_dtype, WORD, LINEUP, WORD, WORD
    return address_of(contract.specialise(game, _roll_out), *arguments, returns=None)


@inlined
def roll_out(code: int, state: OpaqueState, move: int, lineup: Any, key: int, answers: int) -> None:
    """`_roll_out`, for a kernel that all games share. `code` is from `address_of_roll_out`."""
    call_for(None, code, (state.address, move, lineup, key, answers))

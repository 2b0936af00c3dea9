"""Playing an imagined deal on, to see what it is worth to one seat."""

import math
from typing import Any

from simlib.compiler.calling import WORD, address_of, call_for
from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import blank, record_at
from simlib.core.game import Game
from simlib.core.records import Array, Record, field
from simlib.core.state import MIND, MOST_SEATS, OVER, AnyState
from simlib.core.streams import derive
from simlib.engine import contract, opaque
from simlib.engine.control import CONTROL
from simlib.engine.hands import reset_mind
from simlib.engine.opaque import OpaqueState
from simlib.engine.step import check_move, choose_move, is_forced
from simlib.search.policy_cache import ANSWERS, STEPS, ask_cached, is_worth_caching

MOST_DEPTH = 100
_SUREST = 0.999  # of a match that goes on


class RolloutLineup(Record):
    """Who plays the seats of a roll-out, and how far."""

    minds: Array
    depth: int = field("How often the turn comes back before the mover estimates the rest; or 0")


LINEUP = RolloutLineup.dtype(minds=(MIND, (MOST_SEATS,)))


@kernel
def _roll_out(state: AnyState, move: int, lineup: Any, key: int, answers: int) -> float:
    """Make `move`, and let the `lineup` play on. It is compiled for each game, for speed.

    Gives the mover's estimate where it stopped, or NaN if the hand was finished.
    `answers` is the address of the mover's ANSWERS from earlier roll-outs of this move, or 0.
    """
    public = state.public
    mover = public.turn
    control = blank(CONTROL)  # nobody reads it, so the compiler drops it
    step = 0 if answers else STEPS
    kept = record_at(ANSWERS, answers).by_step
    for seat in range(public.players):
        reset_mind(lineup.minds[seat], derive(key, -1 - seat))
    seat, returns = mover, 0
    while True:
        contract.play(state, move)
        if public.turn == OVER:
            return math.nan
        returns += (seat != mover) & (public.turn == mover)
        seat = public.turn & (MOST_SEATS - 1)  # so that numba need not test for a minus sign
        private, mind = state.private[seat], lineup.minds[seat]
        moves = contract.legal(public, private)
        if 0 < lineup.depth <= returns and seat == mover and not is_forced(moves):
            estimate = call_for(0.0, mind.estimate, (public, private, moves, mind))
            if not math.isnan(estimate):
                return estimate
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
    return address_of(contract.specialise(game, _roll_out), *arguments, returns=0.0)


@kernel
def log_odds_by_standings(state: OpaqueState, seat: int) -> float:
    """What a value is added to in a match, so that it has only the hand to learn."""
    chance = min(max(opaque.prospects(state, seat), 1 - _SUREST), _SUREST)
    return 0.0 if math.isnan(chance) else math.log(chance / (1 - chance))


@inlined
def chance_from(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@inlined
def roll_out(
    code: int, state: OpaqueState, seat: int, move: int, lineup: Any, key: int, answers: int
) -> float:
    """What `move` comes to for `seat`, who must be the mover if the `lineup` has a depth.

    `code` is from `address_of_roll_out`.
    """
    estimate = call_for(0.0, code, (state.address, move, lineup, key, answers))
    if math.isnan(estimate):
        return opaque.hand_value(state, seat)
    if state.public.in_match:
        return chance_from(log_odds_by_standings(state, seat) + estimate)
    return estimate

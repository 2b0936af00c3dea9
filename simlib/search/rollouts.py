"""Playing an imagined deal to the end of the hand, to see what it is worth to one seat."""

from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import blank, record_at
from simlib.core.records import Record
from simlib.core.state import MIND, MOST_SEATS, OVER, AnyState
from simlib.core.streams import derive
from simlib.engine import contract
from simlib.engine.control import CONTROL
from simlib.engine.hands import reset_mind
from simlib.engine.step import check_move, choose_move, is_forced
from simlib.search.policy_cache import ANSWERS, STEPS, ask_cached, is_worth_caching

LINEUP = Record.dtype(minds=(MIND, (MOST_SEATS,)))  # who plays the seats of a roll-out


@inlined
def is_last_hand(public: Any) -> bool:
    """Whether a match that this hand does not decide is capped."""
    return public.hand_number + 1 >= public.rules.max_hands


@inlined
def share_of_win(state: AnyState, seat: int) -> float:
    """The seat's share of the win, in a match that is over."""
    facts = contract.blank_match_facts(state.public)
    own = contract.match_result(state, seat, facts)
    sharing = 0
    for side in range(state.public.sides):
        merit = contract.match_result(state, side, facts)
        if merit > own:
            return 0.0
        sharing += merit == own
    return 1 / sharing


@kernel
def hand_value(state: AnyState, seat: int) -> float:
    """A finished hand's worth: in points, or in a match as the chance of winning it."""
    public = state.public
    if not public.in_match:
        return contract.worth(state, seat)
    if contract.settle(state):
        return share_of_win(state, seat)
    return 1 / public.sides if is_last_hand(public) else contract.prospects(state, seat)


@kernel
def roll_out(state: AnyState, move: int, lineup: Any, key: int, answers: int) -> None:
    """Make `move`, and let the `lineup` finish the hand.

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

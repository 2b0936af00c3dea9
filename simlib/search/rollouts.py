"""Playing an imagined deal to the end of the hand, to see what it is worth to one seat."""

from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import record_at
from simlib.core import wide
from simlib.core.records import Record
from simlib.core.state import MIND, MOST_SEATS, OVER, AnyState
from simlib.core.streams import derive
from simlib.engine import contract
from simlib.engine.hands import ask, is_forced, is_legal, reset_mind
from simlib.search.policy_cache import ANSWERS, STEPS, ask_once, is_worth_asking

LINEUP = Record.dtype(minds=(MIND, (MOST_SEATS,)))  # who plays the seats of a roll-out


@inlined
def is_last_hand(public: Any) -> bool:
    """Whether a match that this hand does not decide is capped."""
    return public.hand_number + 1 >= public.rules.max_hands


@inlined
def share_of_win(state: AnyState, seat: int) -> float:
    """In a match that is over."""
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
def outlook(state: AnyState, seat: int) -> float:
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
        if is_forced(moves):
            move = wide.lowest(moves)
            continue
        if step < STEPS and seat == mover and is_worth_asking(kept[step]):
            move = ask_once(kept[step], mind, public, private, moves)
            step = step + 1
        else:
            move = ask(mind, public, private, moves)
            step = STEPS
        if not is_legal(moves, move):
            raise RuntimeError("the policy of a roll-out made an illegal move")

"""Playing an imagined deal to the end of the hand, to see what it is worth to one seat."""

from typing import Any

from simlib.compiler.calling import call
from simlib.compiler.kernels import kernel
from simlib.compiler.memory import blank, copy
from simlib.core import wide
from simlib.core.records import Record
from simlib.core.state import MIND, MOST_SEATS, OVER, AnyState, Mind
from simlib.core.streams import derive
from simlib.engine import contract
from simlib.engine.hands import ask, is_forced, is_legal, reset_mind
from simlib.engine.imagining import imagine_surely

LINEUP = Record.dtype(minds=(MIND, (MOST_SEATS,)))  # who plays the seats of a roll-out
END_OF_LINE = -1


@kernel
def seat_policy(lineup: Any, mind: Mind, players: int) -> None:
    """Put the strategy that `mind` relies on in every seat."""
    for seat in range(players):
        copy(lineup.minds[seat], mind)
        lineup.minds[seat].address = mind.inner


@kernel
def outlook(state: AnyState, seat: int) -> float:
    """A finished hand's worth: in points, or in a match as the chance of winning it."""
    public = state.public
    if not public.in_match:
        return contract.worth(state, seat)
    if not contract.settle(state):
        capped = public.hand_number + 1 >= public.rules.max_hands
        return 1 / public.sides if capped else contract.prospects(state, seat)
    facts = contract.blank_match_facts(public)
    own, sharing = contract.match_result(state, seat, facts), 0
    for side in range(public.sides):
        merit = contract.match_result(state, side, facts)
        if merit > own:
            return 0.0
        sharing += merit == own
    return 1 / sharing


@kernel
def roll_out(state: AnyState, move: int, lineup: Any, key: int) -> None:
    """Make `move`, if there is one, and let the `lineup` finish the hand."""
    public = state.public
    for seat in range(public.players):
        reset_mind(lineup.minds[seat], derive(key, -1 - seat))
    while public.turn != OVER:
        if move == END_OF_LINE:
            private = state.private[public.turn]
            moves = contract.legal(public, private)
            if is_forced(moves):
                move = wide.lowest(moves)
            else:
                move = ask(lineup.minds[public.turn], public, private, moves)
                if not is_legal(moves, move):
                    raise RuntimeError("the policy of a roll-out made an illegal move")
        contract.play(state, move)
        move = END_OF_LINE


@kernel
def step(state: AnyState, move: int) -> None:
    contract.play(state, move)


@kernel
def appraise(
    public: Any, private: Any, lines: Any, mind: Mind, first: int, endgame: int, values: Any
) -> None:
    """Fill `values[deal, line]` for the deals numbered from `first` under `mind.stream`.

    `endgame` is the address of what finishes a hand in place of the policy, or 0.
    """
    world, trial = contract.blank_state(public), contract.blank_state(public)
    lineup, seat = blank(LINEUP), private.seat
    seat_policy(lineup, mind, public.players)
    for deal in range(len(values)):
        key = derive(mind.stream, first + deal)
        imagine_surely(public, private, key, world)
        for line in range(len(lines)):
            copy(trial, world)
            for place in range(lines.shape[1]):
                move = lines[line, place]
                if trial.public.turn != seat:
                    break
                if not is_legal(contract.legal(trial.public, trial.private[seat]), move):
                    break
                step(trial, move)
            if endgame:
                call(endgame, (trial,))
            roll_out(trial, END_OF_LINE, lineup, key)
            values[deal, line] = outlook(trial, seat)

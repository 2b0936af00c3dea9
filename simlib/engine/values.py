"""What a finished hand is worth to one seat."""

from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import clear
from simlib.core.state import AnyState
from simlib.engine import contract


@inlined
def is_last_hand(public: Any) -> bool:
    """Whether a match that this hand does not decide is capped."""
    return public.hand_number + 1 >= public.rules.max_hands


@kernel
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
def match_lead(state: AnyState, seat: int) -> float:
    """The seat's score in a match that is over, less the mean of the other sides'."""
    facts, sides = contract.blank_match_facts(state.public), state.public.sides
    lead = 0.0
    for side in range(sides):
        clear(facts)
        contract.match_result(state, side, facts)
        lead += facts.score if side == seat % sides else -facts.score / (sides - 1)
    return lead


@kernel
def worth(state: AnyState, seat: int) -> float:
    """A finished hand's worth in points, in a match or not."""
    return float(contract.worth(state, seat))


@kernel
def prospects(state: AnyState, seat: int) -> float:
    """The seat's chance of winning the match by its standings, with this hand still to play."""
    state.public.hand_number -= 1  # since a game gives it for a hand that has just been settled
    chance = float(contract.prospects(state, seat))
    state.public.hand_number += 1
    return chance


@kernel
def hand_value(state: AnyState, seat: int) -> float:
    """A finished hand's worth: in points, or in a match as the chance of winning it."""
    public = state.public
    if not public.in_match:
        return contract.worth(state, seat)
    if contract.settle(state):
        return share_of_win(state, seat)
    return 1 / public.sides if is_last_hand(public) else contract.prospects(state, seat)

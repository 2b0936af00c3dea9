"""A network's value: what it expects a hand to come to, so that a roll-out can stop early.

The value is a second network of the same shape. It is shown the view and the move that the first
would make, since most of what a game's features tell is about moves.
"""

import math

from simlib.compiler.calling import TWO_WORDS, WORD, address_of
from simlib.compiler.kernels import SHARED, entry, kernel
from simlib.compiler.memory import address, record_at, uninitialised_record
from simlib.core.state import MIND, Mind
from simlib.core.wide import Wide
from simlib.engine.opaque import GAME_TABLE, view_at
from simlib.learning.network.encoder import SPARSE_VECTOR
from simlib.learning.network.layers import MOVE_UNITS, VIEW_UNITS, forward_move, forward_view
from simlib.learning.network.policy import (
    NETWORK,
    NOTES,
    SCORES,
    encode_move,
    score_moves,
    solved_move,
    teachers_move,
)


@kernel
def estimate_value(public: int, private: int, moves: Wide, mind: Mind) -> float:
    """The hand's worth in points, or in a match what it adds to the log odds of winning.

    In place of a move's row of `direct` it takes row 0 for the one, and row 1 for the other. It is
    NaN where the game's solution plays, since nothing was learnt there.
    """
    view = view_at(record_at(GAME_TABLE, mind.game), public, private)
    net = record_at(NETWORK, mind.network)
    if solved_move(net, view, moves, mind) >= 0:
        return math.nan
    teacher_move = teachers_move(net, view, moves, mind)
    notes, inputs = uninitialised_record(NOTES), uninitialised_record(SPARSE_VECTOR)
    move = score_moves(net, view, moves, teacher_move, notes, inputs, uninitialised_record(SCORES))
    seen, units = uninitialised_record(VIEW_UNITS), uninitialised_record(MOVE_UNITS)
    places, amounts = address(inputs.places), address(inputs.amounts)
    forward_view(net.value_tables, places, amounts, inputs.length, seen)
    inputs.length = 0
    encode_move(net, view, notes, move, teacher_move, inputs)
    in_match = view.public.in_match
    output = forward_move(net.value_tables, seen, in_match, places, amounts, inputs.length, units)
    return output if in_match else output * net.value_scale


def address_of_estimate() -> int:
    """For `Mind.estimate`. It compiles, so only a search with a depth should ask."""
    return address_of(entry(estimate_value, SHARED), WORD, WORD, TWO_WORDS, MIND, returns=0.0)

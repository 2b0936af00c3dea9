"""The hand so far, for strategies that remember. Roll-outs copy the state, so it lies outside."""

from functools import cache
from typing import Any

import numpy as np

from simlib.core.records import Array, Record, array, field
from simlib.core.state import AnyState, Layout

MOST_MOVES = 600  # nothing is inferred from a longer hand
WORLDS = 128  # a world is a whole state that fits all that a seat has seen


class Journal(Record):
    """The deal and the moves of the hand in play, and room for the deals inferred from them."""

    worlds: Array  # inferred for the mover. They come first, where `search` looks for them
    opening: Any  # the public record before the deal
    dealt: AnyState
    from_position: int = field("Whether each unit's first hand begins in the middle")
    is_whole: int = field("Whether this hand began with a deal")
    length: int = field("Moves made")
    moves: Array = array(MOST_MOVES, "Those moves, as far as they fit", np.int8)


@cache
def journal_dtype(layout: Layout) -> np.dtype[Any]:
    state = layout.state_dtype
    return Journal.dtype(worlds=(state, (WORLDS,)), opening=state["public"], dealt=state)

"""What a call does to the chance of the match, from a score."""

import math
from collections.abc import Callable, Hashable
from typing import Any

from simlib import what_if
from simlib.authoring import RANKS
from simlib.findings import Context
from simlib.game_studies import Estimate, sample_size
from simlib.rulebook.scribblage.studies.helpers import board_position

UNKNOWN = Estimate(0.0, -math.inf, math.inf)

# No other deal can give a first call, and most of these do.
_CAN_CALL = " or ".join(f"(count({rank}) >= 1 and up({rank}) == 1)" for rank in RANKS)

View = dict[str, Any]


def _is_first_chance(view: View) -> bool:
    return view["public"]["hand_number"] == 0 and len(view["face_up"]) == 1


def call_gains(
    context: Context,
    own_needs: int,
    dealer_needs: int,
    quick: int,
    kind_of: Callable[[View], Hashable] = lambda view: "any",
) -> dict[Hashable, tuple[int, Estimate]]:
    """For each kind of chance to call on the dealer's left: their number, and the call's gain."""
    found = what_if(
        context.game,
        position=board_position(context, own_needs, dealer_needs),
        given=_CAN_CALL,
        matches=sample_size(context, quick),
        phase="call",
        first_moves=True,
        baseline="no call",
        where=_is_first_chance,
        by=lambda view, move: kind_of(view) if move == view["moves"][0] else None,
        strategies=context.strategy,
        **context.shared,
    ).table
    gains = found[["gain", "gain_low", "gain_high"]].to_numpy().tolist()
    return {
        kind: (n, Estimate(*gain))
        for kind, n, gain in zip(found["key"], found["n"], gains, strict=True)
    }

"""Matches decided by a running score: for games whose standing has a `total`."""

import math
from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.core.facts import BaseMatchFacts
from simlib.core.state import AnyState

_PROBIT = 1.7  # a logistic curve of this slope is within 0.01 of the normal one


@inlined
def add_to_totals(public: Any) -> None:
    """Add each seat's score in this hand to its `total`."""
    for seat in range(public.players):
        public.standing[seat].total += public.score[seat]


@inlined
def highest_total(public: Any) -> int:
    """The highest `total` of any seat."""
    best = public.standing[0].total
    for seat in range(1, public.players):
        best = max(best, public.standing[seat].total)
    return best


@kernel
def match_result(state: AnyState, seat: int, facts: BaseMatchFacts) -> int:
    """The contract's `match_result`, where the total is the score and the highest wins."""
    facts.score = state.public.standing[seat].total
    return facts.score


@kernel
def chance_from_totals(public: Any, seat: int, hands_left: float, spread: float) -> float:
    """Estimate a seat's chance of the highest `total` after about `hands_left` more hands.

    `spread` is the standard deviation of the difference between two sides' scores in one hand.
    """
    scale = _PROBIT / (spread * math.sqrt(hands_left))
    own, weight = public.standing[seat].total, 0.0
    for side in range(public.sides):
        weight += math.exp(min(scale * (public.standing[side].total - own), 50.0))
    return 1.0 / weight

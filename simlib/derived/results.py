"""The usual ends of a hand and of a match: points that add up, to a target or for so many hands."""

from collections.abc import Callable
from typing import Any

from simlib.compiler.kernels import kernel
from simlib.compiler.masks import two_words
from simlib.core import wide
from simlib.core.state import AnyState, Layout, lead
from simlib.core.totals import add_to_totals, highest_total, match_result
from simlib.core.wide import Wide


@kernel
def held(state: AnyState, seat: int) -> Wide:
    cards: Wide = two_words(state.private[seat].hand)
    return cards


@kernel
def held_without_hands(state: AnyState, seat: int) -> Wide:
    return wide.EMPTY


@kernel
def result(state: AnyState, seat: int, facts: Any) -> None:
    pass


@kernel
def settle_at_target(state: AnyState) -> bool:
    add_to_totals(state.public)
    return highest_total(state.public) >= state.public.rules.target


@kernel
def settle_after_hands(state: AnyState) -> bool:
    add_to_totals(state.public)
    return state.public.hand_number + 1 >= state.public.rules.match_hands


@kernel
def worth(state: AnyState, seat: int) -> float:
    return lead(state.public, seat)


def usual_results(layout: Layout) -> dict[str, Callable[..., Any]]:
    """Those of the contract's `Play` that the layout has the fields for."""
    found: dict[str, Callable[..., Any]] = {"result": result}
    found["held"] = held if "hand" in layout.private.fields() else held_without_hands
    if "total" in layout.standing.fields():
        found["match_result"] = match_result
        if "target" in layout.rules.fields():
            found["settle"] = settle_at_target
        elif "match_hands" in layout.rules.fields():
            found["settle"] = settle_after_hands
    return found

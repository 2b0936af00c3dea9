"""Whole states that fit what one seat knows."""

from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import copy
from simlib.core.state import AnyState
from simlib.core.streams import derive
from simlib.engine import contract
from simlib.engine.hands import prepare_deal

_TRIES = 100


@kernel
def imagine(public: Any, private: Any, key: int, state: AnyState) -> bool:
    """Fill `state` with the deal that `key` names. The game gets no more than the seat's view."""
    prepare_deal(state, public, key)
    copy(state.private[private.seat], private)
    return contract.imagine(state, private.seat)


@kernel
def imagine_with_retries(public: Any, private: Any, key: int, state: AnyState) -> None:
    """`imagine`, for a view that some deal is known to fit."""
    for attempt in range(_TRIES):
        if imagine(public, private, derive(key, attempt), state):
            return
    raise RuntimeError("no deal was found that fits the view")


@inlined
def reseed_chance(state: AnyState, key: int) -> None:
    """Let the cards still to come in an inferred deal come by the stream that `key` names."""
    chance = state.hidden.chance
    chance.stacked, chance.key, chance.stream = 0, key, key

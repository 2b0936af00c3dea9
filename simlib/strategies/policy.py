"""`policy`: a function of an observation and a mask, as a strategy."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from simlib.core.wide import Wide
from simlib.inputs.errors import InputError


@dataclass(frozen=True, eq=False)
class Policy:
    """A user's function, marked as one that takes what an environment gives."""

    function: Callable[[np.ndarray, np.ndarray], Any]

    @property
    def __name__(self) -> str:
        return str(getattr(self.function, "__name__", type(self.function).__name__))

    def __call__(self, observation: np.ndarray, action_mask: np.ndarray) -> Any:
        return self.function(observation, action_mask)


def written_part(strategy: Callable[..., Any]) -> Callable[..., Any]:
    """The function that the user wrote."""
    return strategy.function if isinstance(strategy, Policy) else strategy


def action_mask(moves: Wide) -> np.ndarray:
    return np.unpackbits(np.array(moves, "<i8").view(np.uint8), bitorder="little").view(np.int8)


def policy(function: Callable[[np.ndarray, np.ndarray], Any]) -> Policy:
    """Make `function(observation, action_mask) -> action` a strategy, wherever one is taken.

    It gets one row of each, just as the environments give them, wherever there is a choice.

    >>> import simlib
    >>> lowest = policy(lambda observation, action_mask: action_mask.argmax())
    >>> table = simlib.table("cribbage")
    >>> table.choose(lowest) == table.moves[0]
    True
    """
    try:
        with suppress(ValueError):  # a library's compiled function may have no signature
            inspect.signature(function).bind("observation", "action_mask")
    except TypeError:
        raise InputError(
            "policy takes a function of (observation, action_mask) that returns an action, not "
            f"{repr(function)[:60]}"
        ) from None
    return Policy(written_part(function))

"""A user's Python function of the hand, as an event."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from simlib.inputs.errors import InputError


@dataclass(frozen=True)
class HandFunction:
    argument: str  # "event" or "given"
    function: Callable[[list[str]], Any]

    @property
    def name(self) -> str:
        name = getattr(self.function, "__name__", type(self.function).__name__)
        return f"{str(name).strip('<>')}(hand)"

    def holds(self, cards: list[str]) -> bool:
        try:
            answer = self.function(cards.copy())
        except (Exception, SystemExit) as error:
            inside = traceback.extract_tb(error.__traceback__)[1:2]
            where = "".join(f" at line {one.lineno} of {one.filename}" for one in inside)
            raise self._refusal(f"raised {type(error).__name__}{where} ({error})", cards) from error
        if not isinstance(answer, bool | np.bool_):
            raise self._refusal(f"returned {repr(answer)[:60]}", cards)
        return bool(answer)

    def _refusal(self, fault: str, cards: list[str]) -> InputError:
        return InputError(
            f"{self.argument} {self.name} {fault} for the hand {cards}: it must take a list of "
            "cards as text, and return True or False"
        )

"""Strategies made ready for the engine to call."""

from collections.abc import Mapping
from typing import Any, cast

import numpy as np

from simlib.compiler.calling import address_of
from simlib.core.game import Game, Strategy
from simlib.core.journal import journal_dtype
from simlib.core.records import new
from simlib.core.state import MIND, Mind
from simlib.engine.contract import entry_of, strategy_arguments
from simlib.engine.control import Control
from simlib.engine.step import AT_RANDOM, random_move

RANDOM = Strategy(random_move, "Picks any legal move, all equally likely.")


def mind_for(game: Game, strategy: Strategy, values: Mapping[str, float] | None = None) -> Any:
    """A mind that plays `strategy`, with `values` over its parameters' defaults."""
    mind = new(MIND)
    if strategy is RANDOM:
        mind.address = AT_RANDOM
        return mind
    mind.address = address_of(entry_of(game, strategy.choose), *strategy_arguments(game))
    for place, (name, parameter) in enumerate(strategy.parameters.items()):
        mind.parameters[place] = (values or {}).get(name, parameter.default)
    return mind


_lasting: dict[bytes, np.ndarray] = {}


def address_of_mind(mind: Mind) -> int:
    """The address of a lasting copy of `mind`, for another mind to point to."""
    written = cast(Any, mind).tobytes()
    return int(_lasting.setdefault(written, np.frombuffer(written, MIND)).ctypes.data)


def journal_for(game: Game, minds: np.ndarray, control: Control) -> np.ndarray | None:
    """Have the engine keep a journal if any of `minds` wants one. The caller must keep it alive."""
    if not minds["remembers"].any():
        return None
    journal = np.zeros(1, journal_dtype(game.layout))
    control.journal = journal.ctypes.data
    minds["journal"] = np.where(minds["remembers"], control.journal, 0)
    return journal

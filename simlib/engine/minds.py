"""Strategies made ready for the engine to call."""

from collections.abc import Mapping
from typing import Any

from simlib.compiler import kernels
from simlib.compiler.calling import address_of
from simlib.core.game import Game, Strategy
from simlib.core.records import new
from simlib.core.state import MIND
from simlib.engine.contract import strategy_arguments
from simlib.engine.hands import AT_RANDOM, at_random

RANDOM = Strategy(at_random, "Picks any legal move, all equally likely.")


def mind_for(game: Game, strategy: Strategy, values: Mapping[str, float] | None = None) -> Any:
    """A mind that plays `strategy`, with `values` over its parameters' defaults."""
    mind = new(MIND)
    if strategy is RANDOM:
        mind.address = AT_RANDOM
        return mind
    mind.address = address_of(kernels.entry(strategy.choose, game.name), *strategy_arguments(game))
    for place, (name, parameter) in enumerate(strategy.parameters.items()):
        mind.parameters[place] = (values or {}).get(name, parameter.default)
    return mind

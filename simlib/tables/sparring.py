"""A hand in which a Python function, such as a solver, plays against a strategy."""

from collections.abc import Callable
from typing import Any

from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.strategies.spec import StrategySpec


def scores_against(
    setup: Setup, choose: Callable[[Any], int], rival: StrategySpec, seed: int, unit: int
) -> list[int]:
    """By seat, when `choose(public)` has the first seat and `rival` the rest."""
    hand = Stepper(setup, [rival.mind(setup.game)] * setup.players, seed, unit)
    hand.deal()
    while not hand.over:
        hand.play(hand.choose() if hand.turn else choose(hand.state.public))
    return list(hand.state.public.score[: setup.players].tolist())

"""`toolkit`: what a user's strategy can call."""

from typing import Any

from simlib import rulebook
from simlib.strategies.toolkit import toolkit_of


def toolkit(game: str) -> Any:
    """The helpers for writing a strategy, as a module: `vodka = simlib.toolkit("vodka")`."""
    return toolkit_of(rulebook.find(game))

"""Helpers in the toolkit of every game with the standard pack. They take any integer."""

from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.core import cards


@inlined
def is_card(card: int) -> bool:
    """Whether a number is that of a card of the standard pack."""
    return 0 <= card < 52


@kernel
def rank_of(card: int) -> int:
    """A card's rank, from 0 for an ace to 12 for a king; -1 if it is not a card."""
    return cards.rank_of(card) if is_card(card) else -1


@kernel
def suit_of(card: int) -> int:
    """A card's suit, from 0 to 3 for clubs, diamonds, hearts and spades; -1 if it is not a card."""
    return cards.suit_of(card) if is_card(card) else -1


def by_name(*helpers: Any) -> dict[str, object]:
    """Key enums and kernels by their names, for `Game.helpers`."""
    return {helper.__name__: helper for helper in helpers}

"""Kernels that users' strategies may call. They accept any integer."""

from simlib.authoring import helpers
from simlib.rulebook.vodka.greedy import top_of_pile
from simlib.rulebook.vodka.largest_subset import shortfall, vodka_in
from simlib.rulebook.vodka.scoring import is_vodka, offending, value
from simlib.rulebook.vodka.state import Move, Phase

HELPERS = helpers.by_name(
    Move,
    Phase,
    helpers.rank_of,
    helpers.suit_of,
    top_of_pile,
    is_vodka,
    offending,
    value,
    shortfall,
    vodka_in,
)

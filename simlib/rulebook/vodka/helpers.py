"""For users' strategies. All accept any integer."""

from simlib.core.helpers import by_name, rank_of, suit_of
from simlib.rulebook.vodka.greedy import top_of_pile
from simlib.rulebook.vodka.scoring import is_vodka, offending, value
from simlib.rulebook.vodka.sifting import shortfall, vodka_in
from simlib.rulebook.vodka.state import Move, Phase

HELPERS = by_name(
    Move, Phase, rank_of, suit_of, top_of_pile, is_vodka, offending, value, shortfall, vodka_in
)

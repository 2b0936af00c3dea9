"""For users' strategies. All accept any integer."""

from simlib.core import cards
from simlib.core.jit import kernel
from simlib.rulebook.vodka.greedy import top_of_pile
from simlib.rulebook.vodka.scoring import is_vodka, offending, value
from simlib.rulebook.vodka.sifting import shortfall, vodka_in
from simlib.rulebook.vodka.state import Move, Phase


@kernel
def rank_of(card: int) -> int:
    """0 for an ace to 12 for a king; -1 for what is not a card."""
    return cards.rank_of(card) if 0 <= card < 52 else -1


@kernel
def suit_of(card: int) -> int:
    """0 to 3 for clubs, diamonds, hearts and spades; -1 for what is not a card."""
    return cards.suit_of(card) if 0 <= card < 52 else -1


_KERNELS = rank_of, suit_of, top_of_pile, is_vodka, offending, value, shortfall, vodka_in
HELPERS: dict[str, object] = {one.__name__: one for one in (Move, Phase, *_KERNELS)}

"""Kernels that users' strategies may call. Unlike the game's own, they accept any integer."""

from simlib.authoring import bits, helpers, inlined, kernel
from simlib.rulebook.avinas import greedy, scoring
from simlib.rulebook.avinas.scoring import CARDS
from simlib.rulebook.avinas.state import Move, Phase, Private, Public


@inlined
def _is_card(card: int) -> bool:
    return 0 <= card < 52 and bits.has(CARDS, card)


@kernel
def rank_of(card: int) -> int:
    """A card's printed rank: 0 for an ace, 6 to 12 for seven to king; -1 if it is not a card."""
    return helpers.rank_of(card) if _is_card(card) else -1


@kernel
def suit_of(card: int) -> int:
    """A card's printed suit, 0 to 3 for clubs, diamonds, hearts, spades; -1 if it is not a card."""
    return helpers.suit_of(card) if _is_card(card) else -1


@kernel
def points_in(mask: int) -> int:
    """The card points in a mask, such as `public.trick`, or `1 << card` for one card."""
    return scoring.card_points(mask)


@kernel
def trumps_of(suit: int) -> int:
    """The mask of the fourteen trumps when `suit` is named; no cards if it is not a suit."""
    return scoring.trumps_of(suit) if 0 <= suit < 4 else 0


@kernel
def beaters_of(card: int, trump: int) -> int:
    """The mask of the cards that would take a trick from `card`, with the suit `trump` as trumps;
    no cards if either is not what it should be."""
    return scoring.beaters_of(card, trump) if _is_card(card) and 0 <= trump < 4 else 0


@kernel
def outstanding(public: Public, private: Private) -> int:
    """The mask of the cards that the other three may still play."""
    return greedy.outstanding(public, private.hand | private.face_down)


HELPERS = helpers.by_name(
    Move, Phase, rank_of, suit_of, points_in, trumps_of, beaters_of, outstanding
)

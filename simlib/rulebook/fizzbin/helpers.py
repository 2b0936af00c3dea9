"""Kernels that users' strategies may call. Unlike the game's own, they accept any integer."""

from simlib.authoring import FULL_PACK, NO_CARD, bits, helpers, kernel, of_rank
from simlib.rulebook.fizzbin import play, scoring
from simlib.rulebook.fizzbin.state import Class, Move, Phase, Public, Rules


@kernel
def top_card(public: Public, pile: int) -> int:
    """The top card of a pile, numbered from 0; -1 if it is empty or there is no such pile. The
    move that takes from it, or puts a card on it, is `Move.PILE + pile`."""
    return play.top_card(public, pile) if 0 <= pile < public.players else NO_CARD


@kernel
def is_lucky(card: int, rules: Rules) -> bool:
    """Whether a card is lucky at this time of day."""
    return helpers.is_card(card) and bits.has(scoring.lucky_cards(rules), card)


@kernel
def is_unlucky(card: int, rules: Rules) -> bool:
    """Whether a card is unlucky at this time of day."""
    return helpers.is_card(card) and bits.has(scoring.unlucky_cards(rules), card)


@kernel
def is_good(card: int) -> bool:
    """Whether a card is a seven, an ace or a jack."""
    return helpers.is_card(card) and bits.has(scoring.GOOD_CARDS, card)


@kernel
def same_rank(hand: int, card: int) -> int:
    """How many cards of the mask `hand` have the rank of `card`; 0 if it is not a card."""
    return bits.size(hand & of_rank(helpers.rank_of(card))) if helpers.is_card(card) else 0


@kernel
def class_of(hand: int, rules: Rules) -> int:
    """The `Class` of the mask `hand`. The best class has the lowest number."""
    return scoring.class_of(hand & FULL_PACK, rules)


@kernel
def strength(hand: int, rules: Rules) -> int:
    """A number for comparing hands: the higher wins a showdown, and equals tie."""
    return scoring.strength(hand & FULL_PACK, rules)


HELPERS = helpers.by_name(
    Move,
    Phase,
    Class,
    helpers.rank_of,
    helpers.suit_of,
    top_card,
    is_lucky,
    is_unlucky,
    is_good,
    same_rank,
    class_of,
    strength,
)

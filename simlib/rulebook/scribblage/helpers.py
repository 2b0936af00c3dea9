"""Kernels that users' strategies may call. Unlike the game's own, they accept any integer."""

from simlib.authoring import FULL_PACK, bits, helpers, inlined, kernel
from simlib.rulebook.scribblage import greedy, scoring
from simlib.rulebook.scribblage.state import LIMIT, Move, Phase, Rules

_TRAIL = (1 << 52) - 1  # thirteen cards, the longest count


@inlined
def _is_show(hand: int, up: int, rules: Rules) -> bool:
    sizes_fit = bits.size(hand) <= rules.kept and bits.size(up) <= 1 + rules.max_calls
    return sizes_fit and (hand | up) & ~FULL_PACK == 0 and hand & up == 0


@kernel
def card_value(card: int, rules: Rules) -> int:
    """What a card adds to a sum or to the count; -1 if it is not a card."""
    return scoring.card_value(card, rules) if helpers.is_card(card) else -1


@kernel
def show(hand: int, up: int, crib: int, rules: Rules) -> int:
    """What the mask `hand` scores with the mask `up`, which may be 0. `crib` is 1 for the dealer's
    extra hand, and otherwise 0. Gives -1 if there are more cards than a show can have, or if the
    masks share one."""
    if not _is_show(hand, up, rules):
        return -1
    if bits.size(hand) < rules.kept:  # too few for a flush
        return scoring.rank_points(hand | up, rules) + bits.size(scoring.matching_jacks(hand, up))
    return scoring.show(hand, up, crib, rules)


@kernel
def best_keep(hand: int, rules: Rules) -> int:
    """The mask of the cards to keep that show the most with no up card; 0 if `hand` has too few
    cards, or more than are dealt."""
    if hand & ~FULL_PACK or bits.size(hand) > rules.dealt:
        return 0
    return greedy.best_keep(hand, rules)


@kernel
def points_for(card: int, trail: int, count: int, rules: Rules) -> int:
    """What a card would peg if played on `public.trail` and `public.count`, without any go; -1 if
    it does not fit."""
    if not (helpers.is_card(card) and 0 <= count <= LIMIT - scoring.card_value(card, rules)):
        return -1
    return greedy.points_for(card, trail & _TRAIL, count, rules)


HELPERS = helpers.by_name(
    Move, Phase, helpers.rank_of, helpers.suit_of, card_value, show, best_keep, points_for
)

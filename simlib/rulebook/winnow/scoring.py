"""Hefts, pockets and Winnow's three tricks."""

from simlib.authoring import NO_CARD, inlined
from simlib.rulebook.winnow.state import Rules, Runs

Pocket = tuple[int, int, int]  # the latest card last; -1 on the left while there are fewer

KING = 14  # the greatest heft, and the cards in a suit
FIRST_TRUMP = 4 * KING
ONE_SUIT = 2**KING - 1  # as a mask
TORO_HEFT = 27
TORO_POINTS = 2
MOST_POINTS = 4  # in one play


@inlined
def is_suited(card: int) -> bool:
    return (card >= 0) & (card < FIRST_TRUMP)


@inlined
def suit_of(card: int) -> int:
    """The suit of a suited card: `card // 14`, in a form that vectorises."""
    return card * 37 >> 9


@inlined
def heft(card: int) -> int:
    """From 1 for an ace to 14 for a King. A trump, or no card, weighs nothing."""
    return card - KING * suit_of(card) + 1 if is_suited(card) else 0


@inlined
def pocket_heft(pocket: Pocket) -> int:
    """The hefts of three cards, added up."""
    return heft(pocket[0]) + heft(pocket[1]) + heft(pocket[2])


@inlined
def share_a_suit(card: int, other: int) -> bool:
    return is_suited(card) & is_suited(other) & (suit_of(card) == suit_of(other))


@inlined
def is_run(pocket: Pocket, rules: Rules) -> bool:
    hefts = 1 << heft(pocket[0]) | 1 << heft(pocket[1]) | 1 << heft(pocket[2])
    consecutive = hefts & hefts >> 1 & hefts >> 2 != 0
    return (pocket[0] != NO_CARD) & (consecutive | (rules.runs == Runs.ANY))


@inlined
def is_toro(pocket: Pocket, rules: Rules) -> bool:
    return is_run(pocket, rules) & (pocket_heft(pocket) == TORO_HEFT)


@inlined
def is_propore(pocket: Pocket, rules: Rules) -> bool:
    first, second, third = pocket
    return is_run(pocket, rules) & share_a_suit(first, second) & share_a_suit(second, third)


@inlined
def trick_points(pocket: Pocket, rival: Pocket, rules: Rules) -> tuple[int, int, int]:
    """The points that a play scores for each `Trick`."""
    aria = pocket_heft(pocket) > pocket_heft(rival)
    return TORO_POINTS * is_toro(pocket, rules), int(is_propore(pocket, rules)), int(aria)


@inlined
def points(pocket: Pocket, rival: Pocket, rules: Rules) -> int:
    toro, propore, aria = trick_points(pocket, rival, rules)
    return toro + propore + aria

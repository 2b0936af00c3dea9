"""Kernels that users' strategies may call. Any integer that is no card gives 0 or -1."""

from simlib.authoring import helpers, inlined, kernel, wide
from simlib.rulebook.vodkapolis.melds import is_meld, is_on_lines, lines_through
from simlib.rulebook.vodkapolis.scoring import penalty, reward
from simlib.rulebook.vodkapolis.state import CARDS, MOST_MELDS, Move, Phase, Public, Rules


@inlined
def _is_card(card: int) -> bool:
    return 0 <= card < CARDS


@kernel
def number_of(card: int) -> int:
    """A card's number, from 0 to 4 for 1, 2, 3, 4 and ?; -1 if it is no card."""
    return card // 25 if _is_card(card) else -1


@kernel
def colour_of(card: int) -> int:
    """A card's colour, from 0 to 4 for red, yellow, green, blue and black; -1 if it is no card."""
    return card // 5 % 5 if _is_card(card) else -1


@kernel
def suit_of(card: int) -> int:
    """A card's suit, from 0 to 4 for circle, heart, triangle, square and blob; -1 if no card."""
    return card % 5 if _is_card(card) else -1


@kernel
def is_pair(first: int, second: int, rules: Rules) -> bool:
    """Whether two different cards match in two variables, so that a third could make a meld."""
    if not (_is_card(first) and _is_card(second)) or first == second:
        return False
    return is_on_lines(first, lines_through(second, rules), rules)


@kernel
def penalty_of(card: int, rules: Rules) -> int:
    """What a card costs if it is left in the hand."""
    return penalty(wide.single(card), rules) if _is_card(card) else 0


@kernel
def meld_reward(first: int, second: int, third: int, rules: Rules) -> int:
    """What three cards earn as a new meld; 0 if they are not one."""
    if not (_is_card(first) and _is_card(second) and _is_card(third)):
        return 0
    meld = wide.add(wide.add(wide.single(first), second), third)
    return reward(meld, meld, rules) if is_meld(meld, rules) else 0


@kernel
def add_reward(public: Public, card: int, place: int) -> int:
    """What a card earns on the meld at `place` in `public.melds`; 0 if it does not fit there."""
    if not (_is_card(card) and 0 <= place < MOST_MELDS):
        return 0
    if not wide.has(wide.load(public.fits[place]), card):
        return 0
    return reward(wide.single(card), wide.add(wide.load(public.melds[place]), card), public.rules)


HELPERS = helpers.by_name(
    Move, Phase, number_of, colour_of, suit_of, is_pair, penalty_of, meld_reward, add_reward
)

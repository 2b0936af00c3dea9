"""The strategy `greedy`, which plays Fizzbin as a beginner does."""

from simlib.authoring import (
    NO_CARD,
    Mind,
    Wide,
    below,
    bits,
    inlined,
    kernel,
    of_ranks,
    ranks_held,
    ranks_with,
)
from simlib.rulebook.fizzbin.play import top_card
from simlib.rulebook.fizzbin.scoring import (
    GOOD_RANKS,
    THREE_QUARTER_RANKS,
    good_pairs,
    lucky_cards,
    lucky_ranks,
    strength,
    three_quarter_cards,
    unlucky_cards,
)
from simlib.rulebook.fizzbin.state import Move, Phase, Private, Public, Rules


@inlined
def royal_cards(rules: Rules) -> int:
    """The cards that a royal can be made of."""
    return of_ranks(GOOD_RANKS | lucky_ranks(rules))


@kernel
def hand_merit(hand: int, rules: Rules) -> int:
    """A number that orders hands by their strength, and then by their steps towards a royal."""
    surplus = bits.size(ranks_with(hand, 3)) + bits.size(ranks_with(hand, 4))
    ranks = ranks_held(hand)
    steps = bits.size(ranks & GOOD_RANKS)
    steps += 2 * bits.size(ranks & lucky_ranks(rules) | good_pairs(hand))
    return 16 * (strength(hand, rules) - surplus) + steps


@kernel
def worst_card(hand: int, choices: int, rules: Rules) -> int:
    """The card of `choices` to discard.

    In order: a card of a Shralk, of a useless pair, of no use, or else the one least missed.
    """
    useful = royal_cards(rules)
    if ranks_held(hand & three_quarter_cards(rules)) == THREE_QUARTER_RANKS:
        useful |= three_quarter_cards(rules)
    sets, pairs = of_ranks(ranks_with(hand, 3)), of_ranks(ranks_with(hand, 2))
    for cards in (sets & ~useful, sets, pairs & ~useful, pairs & lucky_cards(rules), ~useful):
        if cards & choices:
            return bits.highest(cards & choices)
    worst = bits.lowest(choices)
    rest = bits.without_lowest(choices)
    while rest:
        card = bits.lowest(rest)
        rest = bits.without_lowest(rest)
        if hand_merit(hand ^ 1 << card, rules) > hand_merit(hand ^ 1 << worst, rules):
            worst = card
    return worst


@inlined
def after_taking(hand: int, card: int, taken: int, rules: Rules) -> int:
    """The hand after taking `card` from a pile, and discarding if that ends the drawing."""
    choices = hand & ~taken
    hand |= 1 << card & ~unlucky_cards(rules)
    if bits.has(lucky_cards(rules), card) or not choices:
        return hand
    return hand ^ 1 << worst_card(hand, choices, rules)


@inlined
def best_draw(public: Public, hand: int) -> int:
    """The pile whose top card most improves the hand, or else the stack.

    A pile is taken only for a strict gain, so players cannot pass cards round for ever.
    """
    rules = public.rules
    best = Move.STACK.value
    now = hand_merit(hand, rules)
    most = now
    for pile in range(public.players):
        card = top_card(public, pile)
        if card != NO_CARD:
            then = hand_merit(after_taking(hand, card, public.taken, rules), rules)
            if then > now and bits.has(lucky_cards(rules), card):
                return Move.PILE + pile  # it costs no turn
            if then > most:
                best, most = Move.PILE + pile, then
    return best


@inlined
def best_pile(public: Public, mind: Mind) -> int:
    """The pile to put a card on: one whose top card others may want, or else a random one."""
    for pile in range(public.players):
        card = top_card(public, pile)
        if card != NO_CARD and bits.has(royal_cards(public.rules), card):
            return Move.PILE + pile
    return Move.PILE + below(mind, public.players)


@kernel
def greedy(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    if public.phase == Phase.DRAW:
        return best_draw(public, private.hand)
    if public.phase == Phase.DISCARD:
        return worst_card(private.hand, moves[0], public.rules)
    return best_pile(public, mind)

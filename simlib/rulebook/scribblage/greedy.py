"""The strategy `greedy`, which plays Scribblage and cribbage as a beginner does."""

from simlib.authoring import Mind, Wide, bits, inlined, kernel, left_of
from simlib.rulebook.scribblage.scoring import (
    card_value,
    extend_trail,
    fitting_cards,
    pegging_points,
    show,
)
from simlib.rulebook.scribblage.state import PASS, Phase, Private, Public, Rules


@kernel
def best_keep(hand: int, rules: Rules) -> int:
    """The cards to keep that show the most with no up card; of equals, the lowest."""
    best, most = 0, -1
    for places in range(1 << bits.size(hand)):
        if bits.size(places) == rules.kept:
            keep = bits.deposit(places, hand)
            points = show(keep, 0, 0, rules)
            if points > most:
                best, most = keep, points
    return best


@inlined
def points_for(card: int, trail: int, count: int, rules: Rules) -> int:
    """What a card would peg if it were played next, without any go."""
    return pegging_points(extend_trail(trail, card), count + card_value(card, rules), rules)


@kernel
def best_peg(cards: int, trail: int, count: int, rules: Rules) -> tuple[int, int]:
    """The most that one of `cards` would peg, and the highest card that does; (0, -1) if none."""
    best = (0, -1)
    cards &= fitting_cards(count, rules)
    while cards:
        card = bits.lowest(cards)
        cards = bits.without_lowest(cards)
        points = points_for(card, trail, count, rules)
        if points >= best[0]:
            best = (points, card)
    return best


@kernel
def demand_cost(public: Public, private: Private, card: int) -> int:
    """What a card would peg the caller, less the dealer's reply if he plays next."""
    rules = public.rules
    replies = private.hand if left_of(public, public.caller) == private.seat else 0
    trail = extend_trail(public.trail, card)
    count = public.count + card_value(card, rules)
    return pegging_points(trail, count, rules) - best_peg(replies, trail, count, rules)[0]


@kernel
def best_demand(public: Public, private: Private, cards: int) -> int:
    """The card of `cards` that costs the dealer least to demand, or PASS."""
    caller = public.caller
    if caller % public.sides == private.seat % public.sides or public.hand_size[caller] == 1:
        return PASS
    best, least = PASS, 1000
    while cards:
        card = bits.lowest(cards)
        cards = bits.without_lowest(cards)
        cost = demand_cost(public, private, card)
        if cost < least:
            best, least = card, cost
    return best


@kernel
def greedy(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    if public.phase == Phase.DISCARD:
        return bits.highest(private.hand ^ best_keep(private.hand, public.rules))
    if public.phase == Phase.CALL:
        return bits.lowest(moves[0])  # a pass is the highest move
    if public.phase == Phase.DEMAND:
        return best_demand(public, private, moves[0] & ~(1 << PASS))
    return best_peg(moves[0], public.trail, public.count, public.rules)[1]

"""The strategy `expert`, which plays Vodka by rules of thumb.

A hand is so many cards *short* if it needs that many new ones.
"""

import numpy as np

from simlib.authoring import (
    Array,
    Mind,
    Parameter,
    Record,
    Strategy,
    Wide,
    array,
    bits,
    blank,
    inlined,
    kernel,
    left_of,
    of_rank,
    of_suit,
    rank_of,
    suit_of,
    wide,
)
from simlib.rulebook.vodka.greedy import top_of_pile
from simlib.rulebook.vodka.largest_subset import holds_vodka, shortfall, vodka_in
from simlib.rulebook.vodka.scoring import fitting_cards, largest_vodka, offending, value
from simlib.rulebook.vodka.state import Counting, Layoff, Move, Phase, Private, Public, WholePile

PARAMETERS = {
    "sweep": Parameter(1, 0, 1, "From 0.5, take the whole pile when it holds a Vodka; else never"),
    "grab": Parameter(1, 0, 1, "From 0.5, also take it when that leaves you fewer cards short"),
    "blind": Parameter(0.25, 0, 1, "How many cards nearer each face-down card of the pile counts"),
    "draw": Parameter(0.6, 0, 1, "The share of your shortfall that the pile's top must make up"),
    "core": Parameter(1, 0, 1, "From 0.5, never discard from the largest Vodka in your hand"),
    "shed": Parameter(0.6, 0, 2, "A discard's merit for each point that it takes off your count"),
    "suits": Parameter(3, 0, 8, "Its merit for each card that you hold of its suit"),
    "poison": Parameter(
        5, 0, 8, "Its merit for each card of its rank or suit that the next player has or can take"
    ),
    "shut": Parameter(1, 0, 1, "From 0.5, declare the Vodka that leaves the least to lay off"),
}
SWEEP, GRAB, BLIND, DRAW, CORE, SHED, SUITS, POISON, SHUT = range(len(PARAMETERS))


class _Merits(Record):
    of: Array = array(52, "Each card, as a discard", np.float64)


_MERITS = _Merits.dtype()


@inlined
def _is_enabled(mind: Mind, rule: int) -> bool:
    return mind.parameters[rule] >= 0.5


@kernel
def _best_take(public: Public, hand: int, moves: Wide, mind: Mind) -> int:
    rules = public.rules
    size = bits.size(hand)
    may_grow = wide.has(moves, Move.WHOLE_PILE) and size < largest_vodka(rules)
    may_grow &= _is_enabled(mind, SWEEP)
    pile = top_of_pile(public, public.pile_size) if may_grow else 0
    if may_grow and holds_vodka(hand | pile, size + 1, rules):
        return Move.WHOLE_PILE.value
    short = shortfall(hand, size, rules)
    best = Move.TALON_TWO.value if public.talon_size >= 2 else wide.lowest(moves)
    nearest = short * (1 - mind.parameters[DRAW])
    for cards in range(1, min(public.pile_size, 2) + 1):
        left = shortfall(hand | top_of_pile(public, cards), size, rules)
        if left == 0:
            return Move.PILE_ONE + cards - 1
        if left < nearest:
            best, nearest = Move.PILE_ONE + cards - 1, left
    if may_grow and short and _is_enabled(mind, GRAB):
        hope = mind.parameters[BLIND] * (public.pile_size - bits.size(pile))
        if shortfall(hand | pile, size + 1, rules) - hope < short:
            return Move.WHOLE_PILE.value
    return best


@kernel
def _minimise_layoffs(public: Public, hand: int, vodka: int) -> int:
    """Improve `vodka` by swapping cards with the hand while that leaves others less to lay off."""
    rules = public.rules
    theirs = ~(hand | top_of_pile(public, public.pile_size))
    least = value(fitting_cards(vodka, rules) & theirs)
    untried = vodka
    while untried and least:
        rest = vodka ^ 1 << bits.lowest(untried)
        untried = bits.without_lowest(untried)
        swaps = fitting_cards(rest, rules) & hand & ~vodka
        while swaps:
            other = rest | 1 << bits.lowest(swaps)
            swaps = bits.without_lowest(swaps)
            opening = value(fitting_cards(other, rules) & theirs)
            if opening < least:
                vodka = untried = other
                least = opening
    return vodka


@inlined
def _discard_merit(public: Public, hand: int, card: int, offered: int, mind: Mind) -> float:
    rest = hand ^ 1 << card
    rank = of_rank(rank_of(card))
    suit = of_suit(suit_of(card))
    paid = rest if public.rules.counting == Counting.ALL else offending(rest, public.rules)
    return (
        mind.parameters[SUITS] * bits.size(rest & suit)
        - mind.parameters[SHED] * value(paid)
        + mind.parameters[POISON] * bits.size(offered & (rank | suit))
    )


@inlined
def _best_by_merit(cards: int, merits: Array) -> int:
    """The highest card of those with the most merit."""
    best, most = 0, -np.inf
    while cards:
        card = bits.lowest(cards)
        cards = bits.without_lowest(cards)
        best = card if merits[card] >= most else best
        most = max(most, merits[card])
    return best


@kernel
def _best_discard(public: Public, hand: int, size: int, mind: Mind) -> int:
    rules = public.rules
    core = size - shortfall(hand, size, rules)
    offered = public.known[left_of(public, public.turn)] | top_of_pile(public, public.pile_size)
    offered *= rules.whole_pile != WholePile.NEVER
    merits = blank(_MERITS).of
    untried = hand
    while untried:
        card = bits.lowest(untried)
        untried = bits.without_lowest(untried)
        merits[card] = _discard_merit(public, hand, card, offered, mind)
    untried = hand
    while untried:  # the best first, since the test is dear
        card = _best_by_merit(untried, merits)
        if not _is_enabled(mind, CORE) or holds_vodka(hand ^ 1 << card, core, rules):
            return card
        untried ^= 1 << card
    return -1


@kernel
def expert(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    hand, rules = private.hand, public.rules
    if public.phase == Phase.TAKE:
        return _best_take(public, hand, moves, mind)
    size = bits.size(hand) - public.owed
    vodka = mind.plan[0]
    if vodka & ~hand or bits.size(vodka) != size:
        vodka = vodka_in(hand, size, rules)
        if vodka and _is_enabled(mind, SHUT) and rules.layoff != Layoff.NONE:
            vodka = _minimise_layoffs(public, hand, vodka)
        mind.plan[0] = vodka
    return bits.highest(hand ^ vodka) if vodka else _best_discard(public, hand, size, mind)


EXPERT = Strategy(
    expert,
    "Counts how many cards *short* of a Vodka it is. Takes the whole pile whenever a Vodka can be "
    "picked from it and the hand, and also when it would leave the hand fewer cards short, unless "
    "the hand would grow too big to win. Takes one or two from the pile only if they make a Vodka "
    "or make up most of the shortfall, and otherwise draws two. Keeps the largest Vodka in its "
    "hand; of the other cards it throws those that cost the most, from its long suits, and, where "
    "the whole pile can be taken, of ranks and suits that the next player has plenty of. With a "
    "choice of Vodkas, it swaps cards for as long as that leaves less to lay off.",
    PARAMETERS,
)

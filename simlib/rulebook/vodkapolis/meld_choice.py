"""Choosing the best meld or addition, by what it would leave in the hand."""

from simlib.authoring import Wide, inlined, kernel, wide
from simlib.rulebook.vodkapolis.melds import (
    Tally,
    cards_on,
    lines_through,
    makes_triple,
    shared_lines,
    tally,
    tally_with,
    thrice_without,
)
from simlib.rulebook.vodkapolis.scoring import count_wilds, earnings
from simlib.rulebook.vodkapolis.state import FULL_MELD, NEW_MELD, Private, Public, Rules

Weights = tuple[float, float, float]  # of a card stranded, a wild spent, and a card in a triple

MOST_TRIED = 200  # a huge hand holds thousands of melds, and can spare any of them
_NONE = (wide.EMPTY, wide.EMPTY, wide.EMPTY)
_WORST = -1e9
_TIE_BREAK = 0.001  # for each point earned


@inlined
def count_stranded(hand: Wide, thrice: Wide, wanted: Wide, rules: Rules) -> int:
    """How many cards are neither `wanted` nor on a line that the hand holds `thrice`."""
    if wide.size(hand) > NEW_MELD:
        wanted = wide.union(wanted, cards_on(thrice, rules))
    return wide.size(wide.minus(hand, wanted))


@inlined
def _lay_merit(
    laid: Wide,
    gone: Tally,
    meld: Wide,
    shared: Wide,
    private: Private,
    wanted: Wide,
    rules: Rules,
    weights: Weights,
) -> float:
    """The merit of laying `laid` to make `meld`, while the other melds would take `wanted`.

    `gone` counts those of them that are still in the hand.
    """
    rest = wide.minus(wide.load(private.hand), laid)
    room, many = -int(wide.size(meld) < FULL_MELD), -int(wide.size(rest) > NEW_MELD)
    kept = wide.common(thrice_without(private, gone), (many, many))
    layable = cards_on(wide.union(kept, wide.common(shared, (room, room))), rules)
    stuck = max(wide.size(wide.minus(rest, wide.union(wanted, layable))), 1)  # one is thrown
    planning, thrift, triples = weights
    triple = makes_triple(shared)
    gain = triples * triple * wide.size(laid) + _TIE_BREAK * earnings(laid, meld, triple, rules)
    return gain - planning * stuck - thrift * count_wilds(laid, rules)


@inlined
def _tally_if_held(gone: Tally, card: int, private: Private, rules: Rules) -> Tally:
    """`gone` with `card` added, unless it is already being laid and so has left the hand."""
    return tally_with(gone, card, rules) if wide.has(wide.load(private.hand), card) else gone


@inlined
def _next_cards(given: Wide, free: Wide, lines: Wide, rules: Rules) -> Wide:
    """The lowest of the cards that must be used; failing those, the free cards on the lines."""
    if wide.is_empty(given):
        return wide.common(free, cards_on(lines, rules))
    return wide.single(wide.lowest(given))


@kernel
def best_meld(public: Public, private: Private, weights: Weights) -> Wide:
    """The best new meld that includes the cards already being laid."""
    rules = public.rules
    laying = wide.load(public.laying)
    wanted = wide.load(public.wanted)
    best, most, tried = wide.EMPTY, _WORST, 0
    free = wide.load(private.hand)
    firsts = _next_cards(laying, free, tally(private)[2], rules)
    while not wide.is_empty(firsts) and tried < MOST_TRIED:
        first = wide.lowest(firsts)
        firsts = wide.without_lowest(firsts)
        free = later = wide.remove(free, first)
        seconds = _next_cards(wide.without_lowest(laying), free, lines_through(first, rules), rules)
        while not wide.is_empty(seconds) and tried < MOST_TRIED:
            second = wide.lowest(seconds)
            seconds = wide.without_lowest(seconds)
            later = wide.remove(later, second)
            lines = wide.common(lines_through(first, rules), lines_through(second, rules))
            thirds = wide.common(later, cards_on(lines, rules))
            pair = _tally_if_held(
                _tally_if_held(_NONE, first, private, rules), second, private, rules
            )
            while not wide.is_empty(thirds):
                third = wide.lowest(thirds)
                thirds = wide.without_lowest(thirds)
                meld = wide.add(wide.add(wide.single(first), second), third)
                shared = wide.common(lines, lines_through(third, rules))
                gone = tally_with(pair, third, rules)
                merit = _lay_merit(meld, gone, meld, shared, private, wanted, rules, weights)
                if merit > most:
                    best, most = meld, merit
                tried += 1
    return best


@kernel
def best_addition(
    public: Public, private: Private, cards: Wide, weights: Weights
) -> tuple[int, int]:
    """The best of `cards` to add to a meld, and that meld's place."""
    rules, best, most = public.rules, (0, 0), _WORST
    for place in range(public.meld_count):
        fits = wide.common(cards, wide.load(public.fits[place]))
        if wide.is_empty(fits):
            continue
        meld = wide.load(public.melds[place])
        wanted = wide.EMPTY
        for other in range(public.meld_count):
            if other != place:
                wanted = wide.union(wanted, wide.load(public.fits[other]))
        lines = shared_lines(meld, FULL_MELD - 1, rules)
        while not wide.is_empty(fits):
            card = wide.lowest(fits)
            fits = wide.without_lowest(fits)
            grown = wide.add(meld, card)
            shared = wide.common(lines, lines_through(card, rules))
            gone = _tally_if_held(_NONE, card, private, rules)
            merit = _lay_merit(
                wide.single(card), gone, grown, shared, private, wanted, rules, weights
            )
            if merit > most:
                best, most = (card, place), merit
    return best

"""The strategy `greedy`, which plays Vodka as a beginner does."""

from simlib.authoring import NO_CARD, Mind, Wide, bits, inlined, kernel, of_ranks, ranks_with, wide
from simlib.rulebook.vodka.scoring import in_flushes, in_runs, in_sets, is_vodka, offending
from simlib.rulebook.vodka.state import Move, Phase, Private, Public, Rules


@kernel
def worst_card(hand: int, rules: Rules) -> int:
    """The highest of the cards whose loss would do the most to break up combinations."""
    runs = in_runs(hand, rules)
    sets = in_sets(hand)
    flushes = in_flushes(hand, rules)
    breaks = runs & ~of_ranks(ranks_with(hand, 2))  # a run outlives one card of a pair
    middles = breaks & of_ranks(ranks_with(runs, 1) << 4 & ranks_with(runs, 1) >> 4)
    for cards in (flushes & (middles | sets), flushes & runs, middles | sets, flushes, runs):
        if cards:
            return bits.highest(cards)
    return bits.highest(hand)


@kernel
def after_discards(hand: int, discards: int, rules: Rules) -> int:
    """The hand after discarding its worst card so many times."""
    for _ in range(discards):
        hand ^= 1 << worst_card(hand, rules)
    return hand


@inlined
def top_of_pile(public: Public, cards: int) -> int:
    """The mask of those of the pile's top so many cards that are face up."""
    seen = 0
    for place in range(public.pile_size - min(max(cards, 0), public.pile_size), public.pile_size):
        if public.pile[place] != NO_CARD:
            seen |= 1 << public.pile[place]
    return seen


@kernel
def greedy(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    hand, rules = private.hand, public.rules
    if public.phase == Phase.DISCARD:
        return worst_card(hand, rules)
    best = Move.TALON_TWO.value if public.talon_size >= 2 else wide.lowest(moves)
    spoilt = bits.size(offending(hand, rules))
    for cards in range(1, min(public.pile_size, 2) + 1):
        seen = top_of_pile(public, cards)
        left = bits.size(offending(after_discards(hand | seen, bits.size(seen), rules), rules))
        if left < spoilt or left == 0:
            best, spoilt = Move.PILE_ONE + cards - 1, left
        if left == 0:
            return best
    if wide.has(moves, Move.WHOLE_PILE):
        seen = top_of_pile(public, public.pile_size)
        if seen and is_vodka(after_discards(hand | seen, bits.size(seen) - 1, rules), rules):
            return Move.WHOLE_PILE.value
    return best

"""The strategy `greedy`, which plays Vodkapolis as a beginner does."""

from simlib.authoring import Mind, Wide, inlined, kernel, wide
from simlib.rulebook.vodkapolis.melds import cards_on, tally
from simlib.rulebook.vodkapolis.scoring import penalty, reward
from simlib.rulebook.vodkapolis.state import Move, Phase, Private, Public, Rules

DEEPEST = 5  # the most cards that it will take from the chain


@inlined
def nearest_take(public: Public, moves: Wide, deepest: int) -> int:
    """The latest card of the chain that can be taken, if it is not too deep; else the stock."""
    for depth in range(1, min(deepest, public.chain_size) + 1):
        if wide.has(moves, public.chain[public.chain_size - depth]):
            return public.chain[public.chain_size - depth]
    return Move.STOCK.value


@kernel
def costliest_card(cards: Wide, rules: Rules) -> int:
    """The card with the highest penalty, and the lowest of equals."""
    best, most = 0, 0
    while not wide.is_empty(cards):
        card = wide.lowest(cards)
        cards = wide.without_lowest(cards)
        cost = penalty(wide.single(card), rules)
        if cost > most:
            best, most = card, cost
    return best


@kernel
def loose_cards(private: Private, rules: Rules) -> Wide:
    """The cards that match no other in the hand in two variables."""
    return wide.minus(wide.load(private.hand), cards_on(tally(private)[1], rules))


@kernel
def best_meld_card(laying: Wide, cards: Wide, rules: Rules) -> int:
    """The card that makes a new meld, as far as it goes, worth the most."""
    best, most = 0, 0
    while not wide.is_empty(cards):
        card = wide.lowest(cards)
        cards = wide.without_lowest(cards)
        meld = wide.add(laying, card)
        earned = reward(meld, meld, rules)
        if earned > most:
            best, most = card, earned
    return best


@kernel
def best_place(public: Public, card: int, places: Wide) -> int:
    """The meld on which a card earns the most."""
    best, most = 0, 0
    while not wide.is_empty(places):
        place = wide.lowest(places)
        places = wide.without_lowest(places)
        meld = wide.add(wide.load(public.melds[place]), card)
        earned = reward(wide.single(card), meld, public.rules)
        if earned > most:
            best, most = place, earned
    return best


@kernel
def greedy(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    rules = public.rules
    if public.phase == Phase.DRAW:
        return nearest_take(public, moves, DEEPEST)
    if public.phase == Phase.MELD:
        return best_meld_card(wide.load(public.laying), moves, rules)
    if public.phase == Phase.ADD:
        return costliest_card(moves, rules)
    if public.phase == Phase.PLACE:
        return best_place(public, public.card, moves)
    if wide.has(moves, Move.MELD):
        return Move.MELD.value
    if wide.has(moves, Move.ADD):
        return Move.ADD.value
    loose = loose_cards(private, rules)
    return costliest_card(moves if wide.is_empty(loose) else loose, rules)

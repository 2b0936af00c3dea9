"""The strategy `expert`, which plays Winnow by rules of thumb."""

from simlib.authoring import Mind, Parameter, Strategy, Wide, bits, inlined, kernel, pick, wide
from simlib.rulebook.winnow.greedy import (
    Levels,
    cards_by_points,
    highest_level,
    of_hefts,
    scoring_cards,
)
from simlib.rulebook.winnow.play import pocket_of
from simlib.rulebook.winnow.scoring import FIRST_TRUMP, KING, TORO_POINTS, heft, is_suited, suit_of
from simlib.rulebook.winnow.state import PLAYS, SEATS, Draw, Private, Public

PARAMETERS = {
    "toro": Parameter(0.6, 0, 2, "What each point of an Il Toro set up for your next play counts"),
    "suit": Parameter(0.4, 0, 2, "What an Il Propore set up for your next play counts"),
    "block": Parameter(0.75, 0, 2, "What each point of those two that you deny him counts"),
    "outweigh": Parameter(0.75, 0, 2, "What it counts to keep L'Aria out of his best reply"),
}
TORO, SUIT, BLOCK, OUTWEIGH = range(len(PARAMETERS))

_SUITED = 2**FIRST_TRUMP - 1
_HEAVIEST = (KING - 1,) * 3  # three kings, which nothing outweighs


@inlined
def _setup_value(toro: Wide, propore: Wide, cards: Wide, mind: Mind) -> float:
    """The value of having set up Il Toro or Il Propore for the next play.

    `toro` and `propore` are the cards that would make each trick, and `cards` those still playable.
    """
    toro, propore = wide.common(toro, cards), wide.common(propore, cards)
    promise = 0.0
    if mind.parameters[TORO] and not wide.is_empty(toro):
        promise = mind.parameters[TORO] * TORO_POINTS
        propore = wide.common(propore, toro)
    return promise + mind.parameters[SUIT] * (not wide.is_empty(propore))


@inlined
def _reply_value(without_aria: Levels, with_aria: Levels, replies: Wide, mind: Mind) -> float:
    """The weighted points of the opponent's best reply."""
    runs = highest_level(without_aria, replies)
    aria = highest_level(with_aria, replies) - runs
    return mind.parameters[BLOCK] * runs + mind.parameters[OUTWEIGH] * aria


@inlined
def _sole_card(cards: Wide) -> int:
    """The mask of `cards` if they are just one suited card, and otherwise 0."""
    return cards[0] & -int(wide.size(cards) == 1)


@inlined
def _with_two_trumps(cards: Wide) -> Wide:
    """`cards` with at most two trumps, so that they fit one word and mask work is halved.

    Trumps are all alike, so two can stand for many.
    """
    suited = cards[0] & _SUITED
    trumps = min(wide.size(cards) - bits.size(suited), 2)
    return suited | (1 << trumps) - 1 << FIRST_TRUMP, 0


@kernel
def expert(public: Public, private: Private, legal: Wide, mind: Mind) -> int:
    """Play the card with the best sum of points now, tricks set up and replies denied.

    Cards of one heft are valued together, unless their suit or their scarcity sets them apart.
    """
    rules, to_come = public.rules, SEATS * PLAYS - public.turns - 1
    held, rival = pocket_of(public, private.seat), pocket_of(public, 1 - private.seat)
    moves = _with_two_trumps(legal)
    replies = _with_two_trumps(wide.minus(wide.load(public.unspent), wide.load(private.hand)))
    now = cards_by_points(held, rival, rules)
    without_aria = cards_by_points(rival, _HEAVIEST, rules)
    own_suit = KING * suit_of(held[2]) if is_suited(held[2]) else 0
    scarce = 0
    for level in without_aria:
        scarce |= _sole_card(wide.common(level, replies))
    best, best_merit, rest = wide.EMPTY, -1e9, moves
    while not wide.is_empty(rest):
        weight = heft(wide.lowest(rest))
        untried = wide.common(rest, of_hefts(1 << weight))
        rest = wide.minus(rest, untried)
        in_suit = own_suit + weight - 1 if weight else FIRST_TRUMP
        pocket = held[1], held[2], in_suit
        with_aria = cards_by_points(rival, pocket, rules)
        toro, propore, _ = scoring_cards(pocket, pocket, rules)
        apart = 1 << in_suit | scarce | _sole_card(wide.common(toro, moves))
        for level in with_aria:
            apart |= _sole_card(wide.common(level, replies))
        while not wide.is_empty(untried):
            card = wide.lowest(untried)
            alike = untried
            if weight:
                alike = (1 << card if bits.has(apart, card) else untried[0] & ~apart), 0
            untried = wide.minus(untried, alike)
            spent = wide.EMPTY if rules.draw == Draw.REUSABLE else wide.single(card)
            merit = float(highest_level(now, wide.single(card)))
            if to_come >= 1:
                merit -= _reply_value(without_aria, with_aria, wide.minus(replies, spent), mind)
            if to_come >= 2:
                suited = propore if card == in_suit else wide.EMPTY
                merit += _setup_value(toro, suited, wide.minus(moves, spent), mind)
            if merit > best_merit:
                best, best_merit = alike, merit
            elif merit == best_merit:
                best = wide.union(best, alike)
    return pick(mind, wide.common(legal, wide.union(best, of_hefts(best[0] >> FIRST_TRUMP & 1))))


EXPERT = Strategy(
    expert,
    "Plays the card that scores the most, with an eye on the next round too. It sets up "
    "Il Toro for its next play. It follows its own suit, to set up Il Propore. And it spoils the "
    "opponent's best reply, by taking the card that he needs or by making a pocket too heavy for "
    "him to beat. It breaks ties at random.",
    PARAMETERS,
)

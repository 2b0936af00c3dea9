"""Winnow by rules of thumb."""

from simlib.authoring import Mind, Parameter, Strategy, Wide, inlined, kernel, pick, wide
from simlib.rulebook.winnow.greedy import most_points, scoring_cards
from simlib.rulebook.winnow.play import pocket_of
from simlib.rulebook.winnow.scoring import FIRST_TRUMP, KING, TORO_POINTS, Pocket, points
from simlib.rulebook.winnow.state import PLAYS, SEATS, Draw, Private, Public

PARAMETERS = {
    "toro": Parameter(0.6, 0, 2, "What each point of an Il Toro set up for your next play counts"),
    "suit": Parameter(0.4, 0, 2, "What an Il Propore set up for your next play counts"),
    "block": Parameter(0.75, 0, 2, "What each point of those two that you deny him counts"),
    "outweigh": Parameter(0.75, 0, 2, "What it counts to keep L'Aria out of his best reply"),
}
TORO, SUIT, BLOCK, OUTWEIGH = range(len(PARAMETERS))

_HEAVIEST = (KING - 1,) * 3  # three kings, which nothing outweighs


@inlined
def _promise(public: Public, pocket: Pocket, cards: Wide, mind: Mind) -> float:
    """What `pocket` sets up for the next play, which will be one of `cards`."""
    toro, propore, _ = scoring_cards(pocket, pocket, public.rules)
    toro, propore = wide.common(toro, cards), wide.common(propore, cards)
    promise = 0.0
    if mind.parameters[TORO] and not wide.is_empty(toro):
        promise, propore = mind.parameters[TORO] * TORO_POINTS, wide.common(propore, toro)
    return promise + mind.parameters[SUIT] * (not wide.is_empty(propore))


@inlined
def _threat(public: Public, pocket: Pocket, rival: Pocket, replies: Wide, mind: Mind) -> float:
    """What the opponent's best reply to `pocket` counts."""
    runs = most_points(rival, _HEAVIEST, replies, public.rules)
    aria = most_points(rival, pocket, replies, public.rules) - runs
    return mind.parameters[BLOCK] * runs + mind.parameters[OUTWEIGH] * aria


@kernel
def expert(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    rules, to_come = public.rules, SEATS * PLAYS - public.turns - 1
    held, rival = pocket_of(public, private.seat), pocket_of(public, 1 - private.seat)
    replies = wide.minus(wide.load(public.unspent), wide.load(private.hand))
    best, best_merit, untried = wide.EMPTY, 0.0, moves
    while not wide.is_empty(untried):
        card = wide.lowest(untried)
        alike = wide.single(card) if card < FIRST_TRUMP else untried  # the trumps come last
        untried = wide.minus(untried, alike)
        spent = wide.EMPTY if rules.draw == Draw.REUSABLE else wide.single(card)
        pocket = held[1], held[2], card
        merit = float(points(pocket, rival, rules))
        if to_come >= 1:
            merit -= _threat(public, pocket, rival, wide.minus(replies, spent), mind)
        if to_come >= 2:
            merit += _promise(public, pocket, wide.minus(moves, spent), mind)
        if wide.is_empty(best) or merit > best_merit:
            best, best_merit = alike, merit
        elif merit == best_merit:
            best = wide.union(best, alike)
    return pick(mind, best)


EXPERT = Strategy(
    expert,
    "Plays the card that scores the most, with an eye on the next round too. It sets up "
    "Il Toro for its next play. It follows its own suit, to set up Il Propore. And it spoils the "
    "opponent's best reply, by taking the card that he needs or by making a pocket too heavy for "
    "him to beat. It breaks ties at random.",
    PARAMETERS,
)

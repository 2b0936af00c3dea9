"""The strategy `greedy`, which plays the card that scores the most at once.

A mask of hefts has bit h for heft h.
"""

from simlib.authoring import NO_CARD, TAROT, Mind, Wide, bits, inlined, kernel, pick, wide
from simlib.rulebook.winnow.play import pocket_of
from simlib.rulebook.winnow.scoring import (
    FIRST_TRUMP,
    KING,
    ONE_SUIT,
    TORO_HEFT,
    Pocket,
    heft,
    pocket_heft,
    share_a_suit,
    suit_of,
)
from simlib.rulebook.winnow.state import Private, Public, Rules, Runs

_ACES = bits.mask_of(range(0, FIRST_TRUMP, KING))
_TRUMPS = wide.mask_of(TAROT.cards[FIRST_TRUMP:])

Levels = tuple[Wide, Wide, Wide, Wide]


@inlined
def of_hefts(hefts: int) -> Wide:
    """Every card whose heft is in the mask."""
    suited = (hefts >> 1 & ONE_SUIT) * _ACES, 0
    return wide.union(suited, _TRUMPS) if hefts & 1 else suited


@inlined
def _run_hefts(pocket: Pocket, rules: Rules) -> int:
    """The hefts that would make the next pocket a run."""
    if pocket[1] == NO_CARD:
        return 0
    if rules.runs == Runs.ANY:
        return -1
    held = 1 << heft(pocket[1]) | 1 << heft(pocket[2])
    return held >> 1 & held >> 2 | held >> 1 & held << 1 | held << 1 & held << 2


@inlined
def scoring_cards(pocket: Pocket, rival: Pocket, rules: Rules) -> tuple[Wide, Wide, Wide]:
    """The cards that would make each `Trick` if played next."""
    kept = heft(pocket[1]) + heft(pocket[2])
    run = _run_hefts(pocket, rules)
    toro = of_hefts(run & 1 << TORO_HEFT >> kept)
    suit = ONE_SUIT << KING * suit_of(pocket[2]) if share_a_suit(pocket[1], pocket[2]) else 0
    aria = of_hefts(-2 << pocket_heft(rival) >> kept)
    return toro, wide.common(of_hefts(run), (suit, 0)), aria


@inlined
def cards_by_points(pocket: Pocket, rival: Pocket, rules: Rules) -> Levels:
    """The cards that would score at least 1, 2, 3 and 4 if played next."""
    toro, propore, aria = scoring_cards(pocket, rival, rules)
    one = wide.union(propore, aria)
    two = wide.common(propore, aria)
    return (
        wide.union(toro, one),
        wide.union(toro, two),
        wide.common(toro, one),
        wide.common(toro, two),
    )


@inlined
def _overlaps(some: Wide, others: Wide) -> int:
    return int(not wide.is_empty(wide.common(some, others)))


@inlined
def most_points(pocket: Pocket, rival: Pocket, cards: Wide, rules: Rules) -> int:
    """The most that any of `cards` would score if played next."""
    return highest_level(cards_by_points(pocket, rival, rules), cards)


@inlined
def highest_level(levels: Levels, cards: Wide) -> int:
    """The most points that any of `cards` would score, given `cards_by_points`."""
    one, two, three, four = levels
    return (
        _overlaps(one, cards)
        + _overlaps(two, cards)
        + _overlaps(three, cards)
        + _overlaps(four, cards)
    )


@inlined
def top_scoring_moves(public: Public, seat: int, moves: Wide) -> Wide:
    """Those of `moves` that score the most at once."""
    pocket, rival = pocket_of(public, seat), pocket_of(public, 1 - seat)
    for scoring in cards_by_points(pocket, rival, public.rules):
        if not wide.is_empty(wide.common(scoring, moves)):
            moves = wide.common(scoring, moves)
    return moves


@kernel
def greedy(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    return pick(mind, top_scoring_moves(public, private.seat, moves))

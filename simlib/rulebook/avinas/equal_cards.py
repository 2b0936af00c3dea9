"""Cards in one hand between which there is nothing to choose."""

from simlib.authoring import Wide, bits, kernel, wide
from simlib.rulebook.avinas.greedy import outstanding
from simlib.rulebook.avinas.scoring import CARDS, beaters_of, points_of, suit_cards_of
from simlib.rulebook.avinas.state import Phase, Private, Public


@kernel
def alike_cards(public: Public, private: Private, moves: Wide, move: int) -> Wide:
    """Those of one suit and worth, with no card between them that is out or in this trick."""
    if public.phase > Phase.FACE_DOWN or not wide.has((CARDS, 0), move):
        return wide.single(move)
    live = outstanding(public, private.hand) | public.trick
    rest = moves[0] & suit_cards_of(move, public.trump)
    alike = 0
    while rest:
        card = bits.lowest(rest)
        rest = bits.without_lowest(rest)
        between = beaters_of(card, public.trump) ^ beaters_of(move, public.trump)
        alike |= int(points_of(card) == points_of(move) and not between & live) << card
    return alike, 0

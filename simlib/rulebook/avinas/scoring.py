"""The order and worth of the cards, and the penalties for a hand and a match."""

import numpy as np

from simlib.authoring import CLUBS, STANDARD, Rank, bits, inlined, kernel, of_suit
from simlib.rulebook.avinas.state import Bid, Decider, Rules, Shutout

ALL_POINTS, ENOUGH_POINTS, LAST_PIP, FALSE_BID_PIPS = 120, 61, 12, 6

ACES, SEVENS, TENS, JACKS, QUEENS, KINGS = (
    15 << 4 * rank for rank in (Rank.ACE, Rank.SEVEN, Rank.TEN, Rank.JACK, Rank.QUEEN, Rank.KING)
)
HONOURS = QUEENS | JACKS  # trumps whatever suit is named
_WORTHS = ((ACES, 11), (TENS, 10), (KINGS, 4), (QUEENS, 3), (JACKS, 2))
_POINTS = sum(cards // 15 * points for cards, points in _WORTHS)  # a nibble for each rank
PACK = STANDARD.only([*range(4), *range(4 * Rank.SEVEN, 52)], "32 cards from seven to ace")
CARDS = bits.mask_of(PACK.cards)


def suits_in_order(trump: int) -> list[list[int]]:
    """The trumps and then each plain suit, from the highest card down."""
    sign = "cdhs"[trump]
    suits = [f"Qc 7{sign} Qs Qh Qd Jc Js Jh Jd A{sign} 10{sign} K{sign} 9{sign} 8{sign}"]
    suits += [f"A{s} 10{s} K{s} 9{s} 8{s} 7{s}" for s in "cdhs" if s != sign]
    return [PACK.read(suit) for suit in suits]


def _suit_and_beater_tables() -> tuple[np.ndarray, np.ndarray]:
    fellows, beaters = np.zeros((2, 4, 52), np.int64)
    for trump in range(4):
        suits = suits_in_order(trump)
        for suit in suits:
            ruffs = [] if suit is suits[0] else suits[0]
            for place, card in enumerate(suit):
                fellows[trump, card] = bits.mask_of(suit)
                beaters[trump, card] = bits.mask_of(suit[:place] + ruffs)
    return fellows, beaters


def _beaten_table(beaters: np.ndarray) -> np.ndarray:
    """A table of the cards that a mask beats, by trump, byte of the mask and that byte's value."""
    eights = np.arange(256) << 8 * np.arange(7)[:, None]
    return (eights[..., None] & beaters[:, None, None] != 0) @ (1 << np.arange(52))


_FELLOWS, _BEATERS = _suit_and_beater_tables()
_VICTIMS = _beaten_table(_BEATERS)


@inlined
def trumps_of(trump: int) -> int:
    return (CLUBS << trump | HONOURS) & CARDS


@inlined
def suit_cards_of(card: int, trump: int) -> int:
    """The cards that follow suit to `card`."""
    return _FELLOWS[trump & 3, card]


@inlined
def beaters_of(card: int, trump: int) -> int:
    """The cards that take a trick from `card`."""
    return _BEATERS[trump & 3, card]


@inlined
def cards_beaten_by(cards: int, trump: int) -> int:
    """The cards that any of `cards` takes a trick from."""
    found = 0
    for byte in (0, 3, 4, 5, 6):  # the others have no card of this pack
        found |= _VICTIMS[trump & 3, byte, cards >> 8 * byte & 255]
    return found


@inlined
def points_of(card: int) -> int:
    return _POINTS >> (card & 60) & 15


@inlined
def card_points(cards: int) -> int:
    total = 0
    for rank, points in _WORTHS:
        total += points * bits.size(cards & rank)
    return total


@inlined
def biddable_cards(suit: int, rules: Rules) -> int:
    """The cards that count towards a bid in a suit."""
    return trumps_of(suit) if rules.bid == Bid.TRUMPS else of_suit(suit) & CARDS


@inlined
def highest_true_bid(hand: int, rules: Rules) -> int:
    """The most cards that the hand can count towards a bid in any one suit."""
    most = 0
    for suit in range(4):
        most = max(most, bits.size(hand & biddable_cards(suit, rules)))
    return most


@inlined
def rams_for(made: bool, sevens: int, knocks: int) -> int:
    """The rams that the losers of a sevens game take."""
    return (sevens if made else 2 * sevens) << knocks


@inlined
def pips_for(made: bool, losers_points: int) -> int:
    """The pips that the losers of a no-sevens game take."""
    steps = 1 + int(losers_points <= 30) + int(losers_points == 0)
    return steps if made else 2 * steps


@kernel
def verdict(pips: int, other_pips: int, rams_ahead: int, shutout: int) -> tuple[int, bool]:
    """What decides the match, and whether a side wins. `rams_ahead` is the other's less its own."""
    if max(pips, other_pips) < LAST_PIP:
        return Decider.NOTHING.value, False
    if min(pips, other_pips) == 0:
        return Decider.SHUTOUT.value, (pips == 0) == (shutout == Shutout.TWELVE_LOSES)
    if rams_ahead:
        return Decider.RAMS.value, rams_ahead > 0
    return Decider.PIPS.value, pips < other_pips

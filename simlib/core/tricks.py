"""Tricks with the standard pack, aces high. A trick is an array of each seat's card, or NO_CARD."""

from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.core.cards import NO_CARD, of_suit, rank_of, suit_of

NO_TRUMP = -1


@inlined
def high_rank_of(card: int) -> int:
    """A card's rank with aces high, from 1 for a two to 13 for an ace."""
    return rank_of(card) or 13


@inlined
def follow_suit(hand: int, led: int) -> int:
    """The cards of the suit led, or the whole hand if it has none or `led` is NO_CARD."""
    return hand if led == NO_CARD else hand & of_suit(suit_of(led)) or hand


@inlined
def beats(card: int, best: int, trump: int) -> bool:
    """Whether a card beats the best of a trick so far. `trump` is a suit, or NO_TRUMP."""
    if suit_of(card) == suit_of(best):
        return high_rank_of(card) > high_rank_of(best)
    return suit_of(card) == trump


@kernel
def trick_winner(trick: Any, leader: int, trump: int) -> int:
    """The seat with the highest trump, or else the highest card of the leader's suit."""
    winner = leader
    for seat in range(len(trick)):
        if trick[seat] != NO_CARD and beats(trick[seat], trick[winner], trump):
            winner = seat
    return winner


@kernel
def clear_trick(trick: Any) -> int:
    """Empty a trick, and give its cards as a mask."""
    cards = 0
    for seat in range(len(trick)):
        if trick[seat] != NO_CARD:
            cards |= 1 << trick[seat]
            trick[seat] = NO_CARD
    return cards

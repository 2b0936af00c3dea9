"""What `solve` keeps of a two-player position: the ranks, and the suits where they make a flush.

Shipped solutions are stored by these keys, so a change here needs them solved again.
"""

from simlib.authoring import (
    Abstraction,
    bits,
    derive,
    highest_total,
    inlined,
    kernel,
    of_suit,
    rank_counts,
    rank_of,
    ranks_held,
)
from simlib.rulebook.scribblage.state import PASS, Phase, Private, Public

_NO_KEY = 0
_PASSING = 127
_HOME_STRAIGHT = 30  # holes. Nearer the target, a point is no longer worth a point
_REMEMBERED = 3  # cards. Once more have been played, cribbage would have too many keys


@inlined
def _flush_cards(public: Public, cards: int) -> int:
    """Those of a suit that is long enough for a flush."""
    for suit in range(4):
        if bits.size(cards & of_suit(suit)) >= public.rules.kept:
            return cards & of_suit(suit)
    return 0


@inlined
def _discard_action(public: Public, private: Private, card: int) -> int:
    return 2 * rank_of(card) + bits.has(_flush_cards(public, private.hand | private.discards), card)


@kernel
def action(public: Public, private: Private, move: int) -> int:
    """Cards of a rank are alike, but for one that is of a flush, or that has been revealed."""
    if move == PASS:
        return _PASSING
    if public.phase != Phase.DISCARD:
        return 2 * rank_of(move) + bits.has(public.revealed[private.seat], move)
    own = _discard_action(public, private, move)
    # Two discards are tried in one order only: the lower first.
    if private.discards:
        return own if own >= _discard_action(public, private, bits.lowest(private.discards)) else -1
    if bits.size(private.hand) == public.rules.kept + 1:
        return own
    for other in bits.members(private.hand ^ 1 << move):
        if _discard_action(public, private, other) >= own:
            return own
    return -1


@inlined
def _play_key(public: Public, private: Private, key: int) -> int:
    seat, other = private.seat, 1 - private.seat
    unplayed = ~(public.played[0] | public.played[1])
    key = derive(key, rank_counts(public.revealed[0] & unplayed))
    key = derive(key, bits.size(public.lacks[other]) + 64 * public.hand_size[other])
    if public.turns > _REMEMBERED:
        return derive(derive(key, public.count), public.trail & (1 << 4 * _REMEMBERED) - 1)
    key = derive(derive(key, rank_counts(public.played[seat])), rank_counts(public.played[other]))
    return derive(key, public.trail)


@kernel
def key(public: Public, private: Private) -> int:
    """In the play, the up cards and the seat's own discard are forgotten."""
    is_ending = public.in_match and highest_total(public) >= public.rules.target - _HOME_STRAIGHT
    if public.players != 2 or is_ending:
        return _NO_KEY
    found = derive(2 * public.phase + private.seat, rank_counts(private.hand))
    if public.phase > Phase.CALL:
        return _play_key(public, private, found)
    found = derive(found, rank_counts(private.discards))
    if public.phase == Phase.DISCARD:
        flush = _flush_cards(public, private.hand | private.discards)
        return derive(derive(found, ranks_held(flush)), ranks_held(flush & private.discards))
    found = derive(derive(found, rank_counts(public.face_up[0])), rank_counts(public.revealed[0]))
    return derive(found, _flush_cards(public, private.hand) != 0)


ABSTRACTION = Abstraction(key, action)

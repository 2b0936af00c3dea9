"""The deal of Avinas, which shows some cards and may name trumps."""

from simlib.authoring import Chance, bits, inlined, kernel, logged, next_word, suit_of
from simlib.rulebook.avinas.scoring import (
    CARDS,
    SEVENS,
    trumps_of,
)
from simlib.rulebook.avinas.state import (
    DEALER,
    DEALERS_PARTNER,
    HAND_SIZE,
    NO_TRUMP,
    NOBODY,
    NOT_YET,
    SEATS,
    Phase,
    Public,
    State,
    side_of,
)

_BITS = 58  # of a random fraction, so that 32 times it fits in a word
_PACK_SIZE = SEATS * HAND_SIZE


@inlined
def _packet(chance: Chance, pack: int, size: int, stacked: bool) -> tuple[int, int]:
    """Deal four cards from a pack of `size`. Return the rest, and the fourth card as a mask.

    This is `chance.draw` four times, but faster: from one random word (bias: 2**-38), and with
    no draw waiting for the pack to be counted again, or for the card before it to be logged.
    """
    fraction = bits.shift_down(next_word(chance), 64 - _BITS)
    for dealt in range(4):
        fraction = (fraction & (1 << _BITS) - 1) * (size - dealt)
        card = bits.deposit(1 << (fraction >> _BITS), pack)
        if stacked:
            card = 1 << logged(chance, (pack, 0), bits.lowest(card))
        else:
            chance.log[_PACK_SIZE - size + dealt & _PACK_SIZE - 1] = bits.lowest(card)
        pack ^= card
    return pack, card


@inlined
def _deal_hands(state: State, stacked: bool) -> int:
    """Deal all four hands, and return the last seven shown, or -1.

    Its round, seat and suit are packed in one number, so that the latest is the highest.
    """
    public, chance = state.public, state.hidden.chance
    pack, last_seven = CARDS, -1
    for seat in range(SEATS):
        before, looked_at = pack, 0
        for packet in range(2):
            pack, card = _packet(chance, pack, _PACK_SIZE - HAND_SIZE * seat - 4 * packet, stacked)
            looked_at |= card
            place = packet << 4 | seat << 2 | suit_of(bits.lowest(card))
            last_seven = max(last_seven, place | -int(card & SEVENS == 0))
        state.private[seat].hand = before ^ pack
        public.shown[seat] = looked_at & SEVENS if side_of(seat) == side_of(DEALER) else looked_at
        if seat == DEALERS_PARTNER:
            state.private[DEALER].glimpsed = looked_at & ~SEVENS
    chance.drawn = _PACK_SIZE
    return last_seven


@kernel
def deal(state: State) -> None:
    # Two copies, so that the usual one has no test for a stacked pack.
    stacked = state.hidden.chance.stacked
    last_seven = _deal_hands(state, True) if stacked else _deal_hands(state, False)
    begin_hand(state.public, last_seven >> 2 & 3, last_seven & 3)


@inlined
def begin_hand(public: Public, holder: int, suit: int) -> None:
    """Start the knocks or the bidding, given `public.shown`.

    If a seven was shown, `holder` has the last one and `suit` is its suit.
    """
    for seat in range(SEATS):
        public.face_up[0] |= public.shown[seat]
        public.bids[seat] = NOT_YET
    public.sevens = bits.size(public.face_up[0] & SEVENS)
    public.hider = NOBODY
    if public.sevens:
        name_trumps(public, suit)
        public.declarer = public.turn = holder
        public.phase = Phase.KNOCK
    else:
        public.declarer, public.trump, public.phase = NOBODY, NO_TRUMP, Phase.BID


@inlined
def name_trumps(public: Public, suit: int) -> None:
    public.trump, public.trumps = suit, trumps_of(suit)

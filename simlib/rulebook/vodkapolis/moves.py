"""Which moves are legal in Vodkapolis."""

from simlib.authoring import Wide, inlined, kernel, wide
from simlib.rulebook.vodkapolis.melds import (
    continuations,
    is_on_lines,
    tally,
    tally_with,
)
from simlib.rulebook.vodkapolis.state import (
    NEW_MELD,
    Move,
    Phase,
    Private,
    Public,
)


@inlined
def takeable_cards(public: Public, private: Private) -> Wide:
    """The cards of the chain that could go down at once, with a card left to discard."""
    counted = tally(private)
    size = wide.size(wide.load(private.hand))
    wanted = wide.load(public.wanted)
    usable = wide.EMPTY
    for place in range(public.chain_size - 1, -1, -1):
        card = public.chain[place & 127] & 127  # so that numba need not test for a minus sign
        melds = -int(is_on_lines(card, counted[1], public.rules) & (size >= NEW_MELD))
        found = wide.common(wide.single(card), wide.union(wanted, (melds, melds)))
        usable = wide.union(usable, found)
        counted = tally_with(counted, card, public.rules)
        size = size + 1
    return usable


@inlined
def _ways_to_lay(may_meld: bool, may_add: bool) -> Wide:
    return 0, may_meld << (Move.MELD - 64) | may_add << (Move.ADD - 64)


@inlined
def _melds_that_take(public: Public, card: int) -> int:
    """The places of the melds that `card` fits, as a mask."""
    melds = 0
    for meld in range(public.meld_count):
        melds |= (public.fits[meld, card >> 6] >> (card & 63) & 1) << meld
    return melds


@kernel
def legal(public: Public, private: Private) -> Wide:
    hand = wide.load(private.hand)
    rules = public.rules
    if public.phase == Phase.DRAW:
        return wide.add(takeable_cards(public, private), Move.STOCK)
    addable = wide.common(hand, wide.load(public.wanted))
    spare = wide.size(hand) - 1
    if public.phase == Phase.ACT:
        may_meld = (spare >= NEW_MELD) & (tally(private)[2] != wide.EMPTY)
        return wide.union(hand, _ways_to_lay(may_meld, (spare >= 1) & (addable != wide.EMPTY)))
    if public.phase == Phase.USE:
        melds = is_on_lines(public.card, tally(private)[2], rules)
        return _ways_to_lay((spare >= NEW_MELD) & melds, wide.has(addable, public.card))
    if public.phase == Phase.MELD:
        return continuations(wide.load(public.laying), private, rules)
    if public.phase == Phase.ADD:
        return addable
    return _melds_that_take(public, public.card & 127), 0

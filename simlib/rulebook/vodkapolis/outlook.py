"""Vodkapolis as one seat can picture it."""

from simlib.core import wide
from simlib.core.chance import draw_many_wide
from simlib.core.jit import kernel
from simlib.core.state import OVER, lead
from simlib.core.wide import Wide
from simlib.engine.race import chance_from_totals
from simlib.rulebook.vodkapolis.melds import set_hand
from simlib.rulebook.vodkapolis.play import highest_total, legal
from simlib.rulebook.vodkapolis.scoring import pack_mask
from simlib.rulebook.vodkapolis.state import Length, Private, Public, State

# The first deal always fits, unless another seat is halfway through laying cards and must finish.
_TRIES = 100_000

# Rough figures for one hand between greedy players.
_QUICK_GAIN, _LONG_GAIN, _SPREAD = 70, 55, 80


@kernel
def unseen(public: Public, private: Private) -> Wide:
    """The cards that, for all this seat knows, may be in the stock."""
    seen = wide.union(wide.load(private.hand), wide.load(public.laying))
    for place in range(public.chain_size):
        seen = wide.add(seen, public.chain[place])
    for meld in range(public.meld_count):
        seen = wide.union(seen, wide.load(public.melds[meld]))
    for seat in range(public.players):
        seen = wide.union(seen, wide.load(public.known[seat]))
    return wide.minus(pack_mask(public.rules), seen)


@kernel
def _deal_unseen(state: State, seat: int, stock: Wide) -> None:
    public = state.public
    for other in range(public.players):
        if other != seat:
            known = wide.load(public.known[other])
            blind = public.hand_size[other] - wide.size(known)
            cards = draw_many_wide(state.hidden.chance, stock, blind)
            set_hand(state.private[other], wide.union(known, cards), public.rules)
            stock = wide.minus(stock, cards)
    wide.store(state.hidden.stock, stock)


@kernel
def imagine(state: State, seat: int) -> bool:
    public = state.public
    cards = unseen(public, state.private[seat])
    blind = 0
    for other in range(public.players):
        if other != seat:
            blind += public.hand_size[other] - wide.size(wide.load(public.known[other]))
    if blind + public.stock_size != wide.size(cards):
        return False
    for _ in range(_TRIES):
        _deal_unseen(state, seat, cards)
        if public.turn in (seat, OVER):
            return True
        if not wide.is_empty(legal(public, state.private[public.turn])):
            return True
    return False


@kernel
def worth(state: State, seat: int) -> float:
    return lead(state.public, seat)


@kernel
def prospects(state: State, seat: int) -> float:
    public = state.public
    gain = _QUICK_GAIN if public.rules.length == Length.QUICK else _LONG_GAIN
    hands_left = 1 + max(public.rules.target - highest_total(public), 0) / gain
    return chance_from_totals(public, seat, hands_left, _SPREAD)

"""What `search` needs: a deal of the unseen cards, and the value of a result."""

from simlib.authoring import (
    OVER,
    Wide,
    chance_from_totals,
    draw_many_wide,
    highest_total,
    inlined,
    kernel,
    wide,
)
from simlib.rulebook.vodkapolis.melds import set_hand
from simlib.rulebook.vodkapolis.play import legal
from simlib.rulebook.vodkapolis.scoring import pack_mask
from simlib.rulebook.vodkapolis.state import Length, Private, Public, Rules, State, Variant

# The first deal always fits, unless another seat is halfway through laying cards and must finish.
_TRIES = 100_000

# Rough figures for one hand between experts. A gain is the leader's, times the number of players.
_RACE_GAIN, _HARVEST_GAIN, _SPREAD = 90, 290, 100


@inlined
def is_race(rules: Rules) -> bool:
    """Whether going out counts for more than gathering cards to lay."""
    return rules.variant == Variant.WILD or rules.length == Length.LONG


@kernel
def unseen_cards(public: Public, private: Private) -> Wide:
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
    cards = unseen_cards(public, state.private[seat])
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
def prospects(state: State, seat: int) -> float:
    public = state.public
    gain = (_RACE_GAIN if is_race(public.rules) else _HARVEST_GAIN) / public.players
    hands_left = 1 + max(public.rules.target - highest_total(public), 0) / gain
    return chance_from_totals(public, seat, hands_left, _SPREAD)

"""What `search` needs: a deal of the unseen cards, and the value of a result."""

from simlib.authoring import (
    NO_CARD,
    bits,
    chance_from_totals,
    draw,
    draw_many,
    highest_total,
    kernel,
)
from simlib.rulebook.vodka.scoring import is_vodka
from simlib.rulebook.vodka.state import LOTS, State

_TRIES = 200
_PATIENT_TRIES = 5
_TYPICAL_COUNT = 45


@kernel
def _deal_hand(state: State, seat: int, unseen: int, tries: int) -> bool:
    """Deal a seat's unseen cards, and say whether a possible hand came up within `tries`.

    Whoever has had a turn and not declared cannot hold a Vodka.
    """
    public = state.public
    may_be_vodka = public.turns <= seat or (seat == public.turn and public.owed > 0)
    for _ in range(tries):
        hand = public.known[seat]
        for lot in range(LOTS):
            cards = public.lots[lot] & unseen
            hand |= draw_many(state.hidden.chance, cards, public.blind[seat, lot])
        state.private[seat].hand = hand
        if may_be_vodka or not is_vodka(hand, public.rules):
            return True
    return False


@kernel
def _deal_unseen(state: State, seat: int, tries: int) -> bool:
    public, hidden = state.public, state.hidden
    unseen = ~state.private[seat].hand
    for other in range(public.players):
        if other != seat:
            if not _deal_hand(state, other, unseen, tries):
                return False
            unseen &= ~state.private[other].hand
    hidden.talon = public.lots[0] & unseen
    for place in range(min(public.pile_size, len(hidden.pile))):
        if public.pile[place] == NO_CARD:
            hidden.pile[place] = draw(hidden.chance, hidden.talon)
            hidden.talon ^= 1 << hidden.pile[place]
    return bits.size(hidden.talon) == public.talon_size


@kernel
def imagine(state: State, seat: int) -> bool:
    # Dealing all afresh makes every fitting deal equally likely. Under rules that make nearly
    # every hand a Vodka it may never succeed, and then each hand is redealt alone.
    for attempt in range(_TRIES + _PATIENT_TRIES):
        if _deal_unseen(state, seat, 1 if attempt < _TRIES else _TRIES):
            return True
    return False


@kernel
def prospects(state: State, seat: int) -> float:
    public = state.public
    best = highest_total(public)
    prize = public.rules.bonus + _TYPICAL_COUNT * (public.players - 1)
    return chance_from_totals(public, seat, 1 + (public.rules.target - best) / prize, prize)

"""Vodka as one seat can picture it."""

from simlib.core import bits
from simlib.core.cards import NO_CARD
from simlib.core.chance import draw, draw_many
from simlib.core.jit import kernel
from simlib.core.state import lead
from simlib.engine.race import chance_from_totals
from simlib.rulebook.vodka.scoring import is_vodka
from simlib.rulebook.vodka.state import LOTS, State

# Whoever has had a turn and not declared holds no Vodka. Few hands are one, so a redeal is rare.
_TRIES = 200
_TYPICAL_COUNT = 45


@kernel
def _deal_unseen(state: State, seat: int) -> None:
    public, hidden = state.public, state.hidden
    for other in range(public.players):
        if other != seat:
            state.private[other].hand = public.known[other]
    for lot in range(LOTS - 1, -1, -1):
        hidden.talon = public.lots[lot] & ~state.private[seat].hand
        for other in range(public.players):
            if other != seat:
                cards = draw_many(hidden.chance, hidden.talon, public.blind[other, lot])
                state.private[other].hand |= cards
                hidden.talon ^= cards
    for place in range(min(public.pile_size, len(hidden.pile))):
        if public.pile[place] == NO_CARD:
            hidden.pile[place] = draw(hidden.chance, hidden.talon)
            hidden.talon ^= 1 << hidden.pile[place]


@kernel
def imagine(state: State, seat: int) -> bool:
    public = state.public
    for _ in range(_TRIES):
        _deal_unseen(state, seat)
        fits = bits.size(state.hidden.talon) == public.talon_size
        for other in range(min(public.players, public.turns)):
            if other != seat and other != public.turn:
                fits &= not is_vodka(state.private[other].hand, public.rules)
        if fits:
            return True
    return False


@kernel
def worth(state: State, seat: int) -> float:
    return lead(state.public, seat)


@kernel
def prospects(state: State, seat: int) -> float:
    public = state.public
    best = 0
    for other in range(public.players):
        best = max(best, public.standing[other].total)
    prize = public.rules.bonus + _TYPICAL_COUNT * (public.players - 1)
    return chance_from_totals(public, seat, 1 + (public.rules.target - best) / prize, prize)

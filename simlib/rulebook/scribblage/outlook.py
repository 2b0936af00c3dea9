"""Scribblage and cribbage as one seat can picture them."""

import math
from typing import NamedTuple

import numpy as np

from simlib.core import bits
from simlib.core.cards import FULL_PACK
from simlib.core.chance import draw_many
from simlib.core.jit import inlined, kernel
from simlib.core.memory import blank
from simlib.core.records import Array, Record, array
from simlib.core.state import lead
from simlib.rulebook.scribblage.play import make_scribble
from simlib.rulebook.scribblage.scoring import fitting
from simlib.rulebook.scribblage.state import SEATS, Call, Phase, Private, Public, State

# Only a seat that pictures another's turn to follow can need a second deal: that player holds a
# card that fits. At worst one card in 45 does, and then all these tries fail once in 10**19.
_TRIES = 2000


class Pace(NamedTuple):
    """Typical points in a hand between `greedy` players."""

    play: float  # a non-dealer's
    dealers_play: float  # with the cut
    show: float
    scribble: float
    variance: float  # for each point expected, fitted to who wins matches


_CRIBBAGE = Pace(2.3, 4.1, 8.2, 4.5, 1.8)
_WITHOUT_CALLS = (  # for two, three and four players
    Pace(2.3, 4.0, 7.2, 5.7, 1.9),
    Pace(3.2, 3.2, 7.2, 5.8, 1.8),
    Pace(3.2, 3.0, 7.2, 5.8, 1.8),
)
# Each up card doubles the sums. These shows are below the means, which rare vast hands inflate.
_WITH_CALLS = (
    Pace(2.3, 4.0, 8.8, 7.4, 2.8),
    Pace(3.1, 3.2, 11.0, 10.0, 4.0),
    Pace(3.1, 3.1, 14.0, 13.0, 6.0),
)


class _Race(Record):
    gain: Array = array(SEATS, "Each side's mean points in the next stage", np.float64)
    expected: Array = array(SEATS, "Its mean points in the stages so far", np.float64)
    out: Array = array(SEATS, "The chance that those have taken it to the target", np.float64)
    step: Array = array(SEATS, "How much of that chance came in the latest stage", np.float64)
    first: Array = array(SEATS, "The chance that it got there first", np.float64)


_RACE = _Race.dtype()


@kernel
def seen_cards(public: Public, private: Private) -> int:
    cards = private.hand | private.discards | public.face_up[0]
    for seat in range(public.players):
        cards |= public.played[seat] | public.revealed[seat]
    return cards


@kernel
def _deal_hands(state: State, seat: int) -> bool:
    """Each go rules out the lowest cards, so the seats' choices are nested. Dealing the narrowest
    first leaves the next as many ways whatever was dealt, and so every deal is equally likely."""
    public, hidden = state.public, state.hidden
    hidden.pack = FULL_PACK ^ seen_cards(public, state.private[seat])
    waiting = (1 << public.players) - 1 ^ 1 << seat
    while waiting:
        other = bits.lowest(waiting)
        for rival in range(public.players):
            if bits.has(waiting, rival) and public.lacks[rival] > public.lacks[other]:
                other = rival
        waiting ^= 1 << other
        known = public.revealed[other] & ~public.played[other]
        choices = hidden.pack & ~public.lacks[other]
        unknown = public.hand_size[other] - bits.size(known)
        if unknown > bits.size(choices):
            return False
        state.private[other].hand = known | draw_many(hidden.chance, choices, unknown)
        hidden.pack &= ~state.private[other].hand
    return True


@kernel
def _deal_discards(state: State, seat: int) -> None:
    public, hidden = state.public, state.hidden
    for other in range(public.players):
        if other != seat:
            gone = public.rules.dealt - public.hand_size[other] - bits.size(public.played[other])
            state.private[other].discards = draw_many(hidden.chance, hidden.pack, gone)
            hidden.pack ^= state.private[other].discards
    if public.phase != Phase.DISCARD:
        make_scribble(state)


@kernel
def imagine(state: State, seat: int) -> bool:
    public = state.public
    for _ in range(_TRIES):
        if not _deal_hands(state, seat):
            return False
        following = public.phase == Phase.FOLLOW and public.turn >= 0
        if not following or state.private[public.turn].hand & fitting(public.count, public.rules):
            _deal_discards(state, seat)
            return True
    return False


@kernel
def worth(state: State, seat: int) -> float:
    return lead(state.public, seat)


@inlined
def _pace(public: Public) -> Pace:
    if public.rules.fifteens:
        return _CRIBBAGE
    return (_WITHOUT_CALLS if public.rules.call == Call.NONE else _WITH_CALLS)[public.players - 2]


@kernel
def _run_stage(public: Public, race: _Race, variance: float) -> float:
    """Let each side score its `gain`, all at once. Gives the chance that the match goes on."""
    for side in range(public.sides):
        race.step[side] = 0.0
        if race.gain[side]:
            race.expected[side] += race.gain[side]
            race.gain[side] = 0.0
            spare = race.expected[side] + public.standing[side].total + 0.5 - public.rules.target
            odds = 1.7 * spare / math.sqrt(variance * race.expected[side])  # a normal curve, nearly
            if odds > -10:
                race.step[side] = max(1 / (1 + math.exp(-odds)) - race.out[side], 0.0)
                race.out[side] += race.step[side]
    going = 1.0
    for side in range(public.sides):
        going *= 1 - race.out[side]
        chance = race.step[side]
        for other in range(public.sides):
            if other != side:
                chance *= 1 - race.out[other] + race.step[other] / 2
        race.first[side] += chance
    return going


@kernel
def prospects(state: State, seat: int) -> float:
    """Runs the race on, stage by stage, so that who deals and who shows first both count."""
    public, race, pace = state.public, blank(_RACE), _pace(state.public)
    players, sides = public.players, public.sides
    dealer, going = 0, 1.0
    while going > 0.002:
        for player in range(players):
            race.gain[player % sides] += pace.dealers_play if player == dealer else pace.play
        _run_stage(public, race, pace.variance)
        for place in range(1, players + 1):
            race.gain[(dealer + place) % sides] = pace.show + pace.scribble * (place == players)
            going = _run_stage(public, race, pace.variance)
        dealer = (dealer + 1) % players
    everybody = 0.0
    for side in range(sides):
        everybody += race.first[side]
    return race.first[seat % sides] / everybody

"""What `search` needs: a deal of the unseen cards, and the value of a result."""

import math
from typing import NamedTuple

import numpy as np

from simlib.authoring import (
    FULL_PACK,
    Array,
    Record,
    array,
    bits,
    blank,
    draw_many,
    inlined,
    kernel,
)
from simlib.rulebook.scribblage.play import make_scribble
from simlib.rulebook.scribblage.scoring import fitting_cards
from simlib.rulebook.scribblage.state import SEATS, Call, Phase, Private, Public, State

# Only a seat that pictures another's turn to follow can need a second deal: that player holds a
# card that fits. At worst one card in 45 does, and then all these tries fail once in 10**19.
_TRIES = 2000


class Pace(NamedTuple):
    """Typical points in a hand: not means, but a least-squares fit of `chance_at_pace` to matches
    between experts. `python -m tests.rulebook.scribblage.pace` makes it."""

    leaders_play: float
    play: float  # that of anybody else but the dealer
    dealers_play: float  # with the cut
    show: float
    scribble: float
    steepness: float  # how surely a side that expects more points than it needs gets them


PACES = (
    Pace(1.8, 0.0, 3.5, 8.5, 4.3, 2.7),  # cribbage
    # Scribblage without calls, for two, three, four, and four in partnerships:
    Pace(1.7, 0.0, 3.5, 7.2, 5.1, 2.6),
    Pace(1.3, 3.0, 2.8, 7.8, 4.4, 2.5),
    Pace(1.6, 3.2, 3.1, 7.6, 4.2, 2.6),
    Pace(0.9, 1.2, 3.7, 8.8, 3.5, 2.5),
    # And with them:
    Pace(1.2, 0.0, 3.5, 8.3, 4.4, 2.4),
    Pace(1.7, 3.5, 2.5, 8.5, 5.0, 2.2),
    Pace(1.1, 3.2, 2.4, 9.2, 4.4, 2.1),
    Pace(2.6, 0.3, 4.3, 9.5, 5.0, 2.1),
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
    """Deal the other seats' unknown cards, and say whether that was possible.

    Each go rules out the lowest cards, so the seats' choices are nested. Dealing the narrowest
    first leaves the next as many ways whatever was dealt, and so every deal is equally likely.
    """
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
def _deal_discards(state: State) -> None:
    """Deal every seat's unknown discards, since a position need not give even its own."""
    public, hidden = state.public, state.hidden
    for seat in range(public.players):
        private = state.private[seat]
        known = public.hand_size[seat] + bits.size(public.played[seat] | private.discards)
        private.discards |= draw_many(hidden.chance, hidden.pack, public.rules.dealt - known)
        hidden.pack &= ~private.discards
    if public.phase != Phase.DISCARD:
        make_scribble(state)


@kernel
def imagine(state: State, seat: int) -> bool:
    public = state.public
    for _ in range(_TRIES):
        if not _deal_hands(state, seat):
            return False
        following = public.phase == Phase.FOLLOW and public.turn >= 0
        if not following or state.private[public.turn].hand & fitting_cards(
            public.count, public.rules
        ):
            _deal_discards(state)
            return True
    return False


@inlined
def _pace(public: Public) -> Pace:
    if public.rules.fifteens:
        return PACES[0]
    first = 1 if public.rules.call == Call.NONE else 5
    return PACES[first + public.players - 2 + public.rules.partners]


@kernel
def _run_stage(public: Public, race: _Race, steepness: float) -> float:
    """Let each side score its `gain` at once, and return the chance that the match goes on."""
    for side in range(public.sides):
        race.step[side] = 0.0
        if race.gain[side]:
            race.expected[side] += race.gain[side]
            race.gain[side] = 0.0
            needed = max(public.rules.target - public.standing[side].total - 0.5, 0.0)
            # Scores are skewed, but their square roots are nearly normal.
            odds = steepness * (math.sqrt(race.expected[side]) - math.sqrt(needed))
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
def chance_at_pace(public: Public, seat: int, pace: Pace) -> float:
    """A seat's chance of the match if every hand scores at `pace`.

    The race is run stage by stage, so that who deals and who shows first both count.
    """
    race = blank(_RACE)
    players = public.players
    sides = public.sides
    dealer, going = 0, 1.0
    while going > 0.002:
        race.gain[dealer % sides] = pace.dealers_play
        for place in range(1, players):
            play = pace.leaders_play if place == players - 1 else pace.play
            race.gain[(dealer + place) % sides] += play
        _run_stage(public, race, pace.steepness)
        for place in range(1, players + 1):
            race.gain[(dealer + place) % sides] = pace.show + pace.scribble * (place == players)
            going = _run_stage(public, race, pace.steepness)
        dealer = (dealer + 1) % players
    everybody = 0.0
    for side in range(sides):
        everybody += race.first[side]
    return race.first[seat % sides] / everybody


@kernel
def prospects(state: State, seat: int) -> float:
    return chance_at_pace(state.public, seat, _pace(state.public))

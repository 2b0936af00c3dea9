"""Which hands are shown at the end: those that the result depends on."""

from functools import lru_cache
from random import Random

import numpy as np

from simlib.core.game import Game
from simlib.core.records import clone
from simlib.core.state import AnyState
from simlib.derived.places import Place, face_down_places

_SHUFFLES, _REDEALS = 24, 8  # trials on shuffled deals, and on the true one


def _shuffle(state: AnyState, places: list[Place], pinned: set[int], dice: Random) -> AnyState:
    """A copy with the cards of these places dealt among them afresh."""
    other: AnyState = clone(state)
    contents = [place.cards(state) for place in places]
    pack = sorted(card for cards in contents for card in cards if card not in pinned)
    dice.shuffle(pack)
    for place, cards in zip(places, contents, strict=True):
        place.fill(place.record(other), [card if card in pinned else pack.pop() for card in cards])
    return other


def _result(game: Game, state: AnyState, move: int) -> tuple[int, bytes]:
    after = clone(state)
    game.play.play(after, move)
    return int(after.public.turn), after.public.score.tobytes()


@lru_cache(256)
def _seats_that_show(game: Game, before: bytes, move: int) -> frozenset[int]:
    state = np.frombuffer(bytearray(before), game.layout.state_dtype)[0]
    after = clone(state)
    game.play.play(after, move)
    # Whatever chance gave in the last move comes again, so that only the hands differ.
    chance, first = state.hidden.chance, int(state.hidden.chance.drawn)
    chance.log, chance.stacked = after.hidden.chance.log, after.hidden.chance.drawn
    pinned = {move, *chance.log[first : chance.stacked].tolist()}
    places = face_down_places(game.layout, int(state.public.players))
    holders = {one.holder for one in places if one.holder is not None and one.cards(after)}
    spare = [one for one in places if one.holder is None and {*one.cards(state)} - pinned]
    dice, shown = Random(0), set[int]()
    for trial in range(_SHUFFLES + _REDEALS):
        if shown == holders:
            break
        deal = _shuffle(state, places, pinned, dice) if trial < _SHUFFLES else state
        result = _result(game, deal, move)
        for seat in sorted(holders - shown):
            own = [one for one in places if one.holder == seat]
            other = _shuffle(deal, own + spare if spare else places, pinned, dice)
            if _result(game, other, move) != result:
                shown.add(seat)
    return frozenset(shown)


def seats_that_show(game: Game, before: AnyState, move: int) -> frozenset[int]:
    """For a hand's last move: the seats for which other cards could have given another result."""
    return _seats_that_show(game, np.asarray(before).tobytes(), int(move))

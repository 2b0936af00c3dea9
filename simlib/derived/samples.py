"""Sample hands of a game, from which simlib reads what its fields do not say."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import numpy as np

from simlib.core import wide
from simlib.core.game import Game
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.state import OVER, AnyState

HANDS = 300
MOST_MOVES = 200  # in each hand
_ALL_MOVES = 12_000  # so that a game of long hands has fewer
_FADS = 2.0  # how far a sample player's likes differ, as the spread of their logarithms


class SampleHand(NamedTuple):
    states: list[AnyState]  # as dealt, and after each move
    moves: list[int]


def deal(setup: Setup, key: int, opening: Any = None) -> AnyState:
    """The deal that `key` names. `opening` is the public record before it."""
    state: AnyState = setup.blank_state()
    if opening is not None:
        state.public = opening
    state.hidden.chance.key = state.hidden.chance.stream = key
    setup.game.play.deal(state)
    return state


def play_out(game: Game, state: AnyState, dice: Random, likes: list[float]) -> Iterator[int]:
    """Make moves at random, each as often as it is liked, and give each once it is made."""
    public = state.public
    for _ in range(MOST_MOVES):
        if not 0 <= public.turn < public.players:
            return
        if not (moves := wide.members(game.play.legal(public, state.private[public.turn]))):
            return
        move = dice.choices(moves, [likes[one] for one in moves])[0]
        game.play.play(state, move)
        yield move


def is_over(state: AnyState) -> bool:
    return bool(state.public.turn == OVER)


def _sample_hand(setup: Setup, dice: Random) -> SampleHand:
    """Players who all moved evenly at random would knock at once, and no pile would grow."""
    state = deal(setup, dice.getrandbits(62))
    hand = SampleHand([clone(state)], [])
    likes = [dice.lognormvariate(0, _FADS) for _ in range(128)]
    for move in play_out(setup.game, state, dice, likes):
        hand.states.append(clone(state))
        hand.moves.append(move)
    return hand


@lru_cache(8)
def _sample_hands(game: Game, rules: bytes, players: int) -> list[SampleHand]:
    setup, dice = setup_from(game, rules, players), Random(0)
    hands: list[SampleHand] = []
    moves = 0
    while len(hands) < HANDS and moves < _ALL_MOVES:
        hands.append(_sample_hand(setup, dice))
        moves += len(hands[-1].moves)
    return hands


def setup_from(game: Game, rules: bytes, players: int) -> Setup:
    return Setup(game, np.frombuffer(bytearray(rules), game.layout.rules_dtype)[0], players)


def sample_hands(game: Game, rules: Any, players: int) -> list[SampleHand]:
    """The same hands every time. They are shared, so change none."""
    return _sample_hands(game, rules.tobytes(), int(players))


class Observed:
    """The contract's `hand_sizes` and `is_secret`, as they are seen in sample hands."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._open_phases: dict[tuple[bytes, int], set[int]] = {}
        self._sizes: dict[tuple[bytes, int], list[int]] = {}

    def _fingerprint_parts(self) -> tuple[object, ...]:
        return ()  # they follow from the rest of the game

    def hand_sizes(self, rules: Any, players: int) -> list[int]:
        if (key := (rules.tobytes(), players)) not in self._sizes:
            state = deal(setup_from(self._game, *key), 0)
            hands = (self._game.play.held(state, seat) for seat in range(players))
            self._sizes[key] = [len(wide.members(hand)) for hand in hands]
        return list(self._sizes[key])

    def _find_open_phases(self, rules: Any, players: int) -> set[int]:
        phases, seen = set(), self._game.narration.seen
        for hand in sample_hands(self._game, rules, players):
            for before, move, after in zip(hand.states, hand.moves, hand.states[1:], strict=False):
                phase, mover = int(before.public.phase), before.public.turn
                if phase not in phases and all(
                    any(move in seen(one.public, one.private[seat]) for one in (before, after))
                    for seat in range(players)
                    if seat != mover
                ):
                    phases.add(phase)
        return phases

    def is_secret(self, public: Any, move: int) -> bool:
        """A card is secret unless some that were played in the same phase were seen by all."""
        if move >= len(self._game.pack(public.rules).names):
            return False
        if (key := (public.rules.tobytes(), int(public.players))) not in self._open_phases:
            self._open_phases[key] = self._find_open_phases(public.rules, key[1])
        return int(public.phase) not in self._open_phases[key]

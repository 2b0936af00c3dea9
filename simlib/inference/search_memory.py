"""The inferred deals that `search` keeps through a hand, and updates at each of its choices."""

import ctypes
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from simlib.compiler.calling import address_of
from simlib.compiler.python_callbacks import compiled_caller
from simlib.core import wide
from simlib.core.game import Game
from simlib.core.journal import MOST_MOVES, WORLDS, journal_dtype
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.state import MIND
from simlib.engine.contract import strategy_arguments
from simlib.engine.hands import hand_key
from simlib.engine.strategy_errors import python_errors
from simlib.history.hand import History
from simlib.history.observer import Observer
from simlib.inference.assumed_play import AssumedPlay
from simlib.inference.chains import INFERRING
from simlib.inference.deal_sampler import DealSampler

Model = Callable[[Setup], AssumedPlay]

_CHAINS_OF_SEARCH = 8
_PROPOSALS_A_ROLLOUT = 4


def _record_at(address: int, dtype: np.dtype[Any]) -> Any:
    memory = (ctypes.c_char * dtype.itemsize).from_address(int(address))
    return np.frombuffer(memoryview(memory), dtype)[0]


def _base_policy_mind(address: int) -> Any:
    mind = _record_at(address, MIND)
    return _base_policy_mind(mind.policy) if mind.policy else mind


@dataclass
class _SeatChains:
    """The chains of one seat in one hand. At each choice they go on from where they stopped."""

    hand: bytes
    observer: Observer
    moves: list[int] = field(default_factory=list)
    guesses: dict[int, np.ndarray] = field(default_factory=dict)
    worlds: np.ndarray | None = None
    has_news: bool = False  # whether others have moved since the last burn-in

    def _infer(self, assumed: AssumedPlay, proposals: int) -> None:
        sampler = DealSampler.of_observer(self.observer)
        self.worlds = None
        if sampler is None or not sampler.tells_anything:
            return
        each = max(proposals // _CHAINS_OF_SEARCH, 1)
        kept = WORLDS // _CHAINS_OF_SEARCH
        burn_in = each * 2 // 3 if self.has_news else 0
        thinning = max(each // 3 // kept, 1)
        found, self.has_news = [], False
        for chain in range(_CHAINS_OF_SEARCH):
            key = hand_key(len(self.moves), chain, INFERRING) >> 1
            if start := sampler.start(key, self.guesses.get(chain)):
                found.append(sampler.walk(start, assumed, key, burn_in, thinning, kept)[0])
                self.guesses[chain] = start.guess
        if found:
            self.worlds = np.stack(found, axis=1).ravel()

    def catch_up(self, moves: list[int], assumed: AssumedPlay, proposals: int) -> None:
        """Follow the new moves, inferring at each of the seat's choices.

        So the result depends on the moves alone, and not on when this is called.
        """
        game, seat = self.observer.game, self.observer.seat
        for move in moves[len(self.moves) :]:
            self.has_news |= self.observer.state.public.turn != seat
            self.observer.follow(move)
            self.moves.append(move)
            state = self.observer.state
            if state.public.turn == seat:
                choices = wide.members(game.play.legal(state.public, state.private[seat]))
                if len(choices) > 1:
                    self._infer(assumed, proposals)


class _InferenceCallback(threading.local):
    """Fills the journal with inferred deals for `search`, from only what the mover has seen."""

    def __init__(self, game: Game, model: Model | None) -> None:
        self.game, self._model = game, model
        self.memories = dict[tuple[int, int, int, int], _SeatChains]()

    def _memory(self, journal: Any, seat: int, mind: Any, moves: list[int]) -> _SeatChains:
        key = (seat, mind.policy, mind.opponents, mind.rollouts)
        hand = journal.dealt.tobytes()
        if any(memory.hand != hand for memory in self.memories.values()):
            self.memories.clear()
        memory = self.memories.get(key)
        if memory is None or memory.moves != moves[: len(memory.moves)]:
            opening = clone(journal.opening)
            setup = Setup(self.game, opening.rules, int(opening.players))
            observer = Observer(History(setup, opening, clone(journal.dealt)), seat)
            memory = self.memories[key] = _SeatChains(hand, observer)
        return memory

    def _fill(self, private: Any, mind: Any) -> int:
        journal = _record_at(mind.journal, journal_dtype(self.game.layout))
        seat = int(private.seat)
        if not journal.is_whole or journal.length > MOST_MOVES:
            return 0
        moves = journal.moves[: journal.length].tolist()
        memory = self._memory(journal, seat, mind, moves)
        if self._model:
            assumed = self._model(memory.observer.setup)
        else:
            assumed = AssumedPlay(np.zeros(journal.opening.players, MIND))
            assumed.minds[:] = _base_policy_mind(mind.opponents)
            assumed.minds[seat] = _base_policy_mind(mind.policy)
        memory.catch_up(moves, assumed, _PROPOSALS_A_ROLLOUT * int(mind.rollouts))
        if memory.worlds is None:
            return 0
        journal.worlds[: len(memory.worlds)] = memory.worlds
        return len(memory.worlds)

    def __call__(self, public: int, private: int, low: int, high: int, mind: int) -> int:
        """Give the number of inferred deals, or -1 if a strategy in plain Python failed."""
        own = _record_at(private, self.game.layout.state_dtype["private"].base)
        count = self._fill(own, _record_at(mind, MIND))
        return count if python_errors.last is None else -1


@cache
def _compile_callback(game: Game, model: Model | None) -> tuple[int, Any]:
    """The callback's address, and its code, which the cache keeps alive."""
    code = compiled_caller(_InferenceCallback(game, model))
    return address_of(code, *strategy_arguments(game)), code


def address_of_inference(game: Game, model: Model | None = None) -> int:
    """The address of the compiled callback that goes in `Mind.infer`.

    With no `model`, the others are taken to play as the mind's `opponents`.
    """
    return _compile_callback(game, model)[0]

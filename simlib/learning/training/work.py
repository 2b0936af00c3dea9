"""The work of `train`: hands in which a network's decisions are rolled out."""

import threading
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from simlib.core.records import at, new
from simlib.core.setup import Setup
from simlib.engine.entry_points import shared
from simlib.engine.strategy_errors import Culprit, blaming
from simlib.learning.network.weights import NetworkPlayer
from simlib.learning.training.optimiser import EXAMPLE
from simlib.learning.training.self_play import (
    SELF_PLAY_STATE,
    UNIT_EXAMPLES,
    UNIT_NUMBERS,
    self_play,
)
from simlib.parallel.work import Halt, Piece, Work
from simlib.search.rollouts import address_of_roll_out
from simlib.strategies.spec import StrategySpec

_ROOM = 4  # units at their largest


class Examples(NamedTuple):
    rows: np.ndarray
    numbers: Any  # that they point to


@dataclass(frozen=True)
class SelfPlayWork(Work):
    """A piece's `rows` are a list of `Examples`. The fields are as in `SelfPlayState`."""

    setup: Setup
    learner: NetworkPlayer
    opponent: StrategySpec
    seed: int
    self_play: bool
    own_rollouts: bool
    imagined: int
    share: float

    def run(self, span: range, halt: Halt) -> Piece:
        game = self.setup.game
        practice = new(SELF_PLAY_STATE)
        kept = list[Examples]()
        practice.learner, practice.opponent = self.learner.mind, self.opponent.mind(game)
        practice.self_play, practice.own_rollouts = self.self_play, self.own_rollouts
        practice.base_policy = self.opponent.base_policy.mind(game)
        practice.imagined = self.imagined
        practice.roll_out = address_of_roll_out(game)
        control = halt.control(threading.get_ident())
        practice.share = self.share
        control.seed, control.unit, control.end = self.seed, span.start, span.stop
        while not kept or control.unit < span.stop:
            rows = np.empty(_ROOM * UNIT_EXAMPLES, EXAMPLE)
            practice.examples = 0
            practice.numbers = 0
            numbers = [np.empty(_ROOM * UNIT_NUMBERS, kind) for kind in (np.int32, np.float32)]
            self._play(control, practice, (rows, *numbers))
            kept.append(Examples(rows[: practice.examples], numbers))
        return Piece(span, np.array([len(span)]), kept)

    def _play(self, control: Any, practice: Any, out: tuple[np.ndarray, ...]) -> None:
        opening = self.setup.blank_state().public
        where = "while a network was trained against it"
        culprit = Culprit(self.opponent.label, bool(self.opponent.users), where)
        with blaming(lambda: culprit, control):
            shared(self.setup.game, self_play)(control, at(opening), practice, out)

"""The work of `train`: hands in which a network's decisions are rolled out."""

import threading
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from simlib.core.records import new
from simlib.core.setup import Setup
from simlib.engine import contract
from simlib.engine.examples import EXAMPLE
from simlib.engine.loop import Status
from simlib.engine.practice import LESSON, UNIT_EXAMPLES, UNIT_NUMBERS, practise
from simlib.engine.strategy_errors import plain_errors
from simlib.inputs.errors import StrategyError
from simlib.runs.work import Halt, HaltedError, Piece, Work
from simlib.strategies.spec import StrategySpec
from simlib.strategies.trained import Playing

_ROOM = 4  # units at their largest


class Examples(NamedTuple):
    rows: np.ndarray
    numbers: Any  # that they point to


@dataclass(frozen=True)
class Practice(Work):
    """A piece's `rows` are a list of `Examples`. The fields are as in `Lesson`."""

    setup: Setup
    learner: Playing
    opponent: StrategySpec
    seed: int
    self_play: bool
    own_rollouts: bool
    imagined: int
    share: float

    def run(self, span: range, halt: Halt) -> Piece:
        game, lesson, kept = self.setup.game, new(LESSON), list[Examples]()
        lesson.learner, lesson.opponent = self.learner.mind, self.opponent.mind(game)
        lesson.self_play, lesson.own_rollouts = self.self_play, self.own_rollouts
        lesson.habit, lesson.imagined = self.opponent.habit.mind(game), self.imagined
        control, lesson.share = halt.control(threading.get_ident()), self.share
        control.seed, control.unit, control.end = self.seed, span.start, span.stop
        while not kept or control.unit < span.stop:
            rows, lesson.examples, lesson.numbers = np.empty(_ROOM * UNIT_EXAMPLES, EXAMPLE), 0, 0
            numbers = [np.empty(_ROOM * UNIT_NUMBERS, kind) for kind in (np.int32, np.float32)]
            self._play(control, lesson, (rows, *numbers))
            kept.append(Examples(rows[: lesson.examples], numbers))
        return Piece(span, np.array([len(span)]), kept)

    def _play(self, control: Any, lesson: Any, out: tuple[np.ndarray, ...]) -> None:
        states = self.setup.blank_state(), self.setup.blank_state()
        engine = contract.bound(self.setup.game, practise)
        try:
            status, error = engine(states[0], control, states[1].public, lesson, out), None
        except Exception as raised:
            status, error = None, raised
        if status == Status.STOPPED:
            raise HaltedError
        if status != Status.DONE:
            cause = (
                plain_errors.take() or error or ValueError(f"the move {control.move} is illegal")
            )
            if not self.opponent.users:
                raise cause
            raise StrategyError(
                f"strategy {self.opponent.label} failed with {type(cause).__name__}: {cause}, "
                "while a network was trained against it"
            ) from cause

"""The work of `advise`: lines of play tried on the same imagined deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from simlib.compiler.calling import address_of
from simlib.core.game import Endgame, Game, Line
from simlib.engine import contract
from simlib.engine.positions import View
from simlib.engine.rollouts import END_OF_LINE, appraise
from simlib.runs.work import Halt, Piece, Work
from simlib.strategies.spec import StrategySpec


@dataclass(frozen=True)
class Appraisal(Work):
    """A piece's `rows` are the values, by deal and line."""

    game: Game
    view: View
    lines: Sequence[Line]
    policy: StrategySpec
    endgame: Endgame | None
    seed: int

    @cached_property
    def _orders(self) -> tuple[Any, Any, int]:
        lines = np.full((len(self.lines), max(map(len, self.lines))), END_OF_LINE)
        for row, line in zip(lines, self.lines, strict=True):
            row[: len(line)] = line
        mind = self.policy.mind(self.game)
        mind.inner, mind.stream = mind.address, self.seed
        if self.endgame is None:
            return lines, mind, 0
        finish = contract.bound(self.game, self.endgame.finish)
        return (
            lines,
            mind,
            address_of(finish, self.game.layout.state_dtype),
        )

    def run(self, span: range, halt: Halt) -> Piece:
        lines, mind, endgame = self._orders
        values = np.empty((len(span), len(lines)))
        engine = contract.bound(self.game, appraise)
        engine(*self.view, lines, mind, span.start, endgame, values)
        return Piece(span, np.array([len(span)]), values)

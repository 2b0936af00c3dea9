"""Lines of play: a move, with what the same seat does next before it learns anything new."""

from itertools import islice
from typing import Any

from simlib.core import wide
from simlib.core.game import Line
from simlib.core.moves import Move, write_line
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.engine.view import View, imagine_state
from simlib.strategies.spec import StrategySpec

_WORLDS = 4  # imagined deals, which must all show the seat the same for a line to go on
_LONGEST = 60
_FEWEST_ROLLOUTS = 40  # for a search to be worth making


class LineFinder:
    def __init__(self, setup: Setup, view: View, seed: int) -> None:
        self.game = setup.game
        self.view = view
        self.seat = int(view.private.seat)
        self.stepper = Stepper(setup, seed=seed)
        states = (imagine_state(self.game, view, seed + key) for key in range(100 * _WORLDS))
        self.worlds = list(islice((state for state in states if state is not None), _WORLDS))
        self.seed, self.choices = seed, 0

    @property
    def first_steps(self) -> list[int]:
        return wide.members(self.game.play.legal(*self.view))

    def goes_on(self, worlds: list[Any], move: int) -> bool:
        """Make the move in each of `worlds`. Does the seat move again, knowing no more?"""
        drawn = worlds[0].hidden.chance.drawn
        for state in worlds:
            self.game.play.play(state, move)
        views = {(state.public.tobytes(), state.private[self.seat].tobytes()) for state in worlds}
        nothing_new = len(views) == 1 and worlds[0].hidden.chance.drawn == drawn
        return nothing_new and worlds[0].public.turn == self.seat

    def _complete(self, move: int, mind: Any) -> Line:
        line = [move]
        worlds = [clone(state) for state in self.worlds]
        self.stepper.state = worlds[0]
        while self.goes_on(worlds, line[-1]) and len(line) < _LONGEST:
            self.stepper.minds[:] = mind
            self.stepper.minds["stream"] = self.seed + len(line)
            self.choices += len(self.stepper.legal()) > 1
            line.append(self.stepper.choose())
        return tuple(line)

    def candidates(self, policy: StrategySpec, rollouts: int) -> list[Line]:
        """For each first step, the policy's completion, and the one that a search finds."""
        mind = policy.base_policy.mind(self.game)
        self.choices = 0
        lines = [self._complete(move, mind) for move in self.first_steps]
        if self.choices and (each := rollouts // self.choices) >= _FEWEST_ROLLOUTS:
            mind = policy.searching(each).mind(self.game)
            lines += [self._complete(line[0], mind) for line in lines if len(line) > 1]
        return list(dict.fromkeys(lines))

    def moves(self, line: Line) -> list[Move]:
        state = clone(self.worlds[0])
        moves = []
        for number in line:
            moves.append(self.stepper.setup.move(state.public, number))
            self.game.play.play(state, number)
        return moves

    def name(self, line: Line) -> str:
        """In the table's words: "take the pile; discard 3h 9c Kd"."""
        return write_line(self.moves(line))

"""The same kernels, a step at a time from Python: for transcripts, positions and tests."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from simlib.compiler.kernels import kernel
from simlib.core import wide
from simlib.core.chance import LOG
from simlib.core.records import at, clone, new
from simlib.core.setup import Setup
from simlib.core.state import MIND, OVER, Mind
from simlib.engine import contract, entry_points, opaque
from simlib.engine.control import CONTROL, Control
from simlib.engine.hands import pass_the_deal, prepare_deal, record_hand, record_match
from simlib.engine.loop import add_to_journal, begin_hand
from simlib.engine.minds import journal_for
from simlib.engine.opaque import GameTable
from simlib.engine.openings import blank_start


@kernel
def choose_at(game: GameTable, address: int, mind: Mind, control: Control) -> int:
    state = opaque.state_at(game, address)
    return opaque.choose_move(state, control, mind, opaque.legal(state))


class Stepper:
    """One hand or match. `minds` go by player, and player k has seat k in the first hand."""

    def __init__(
        self,
        setup: Setup,
        minds: Sequence[Any] = (),
        seed: int = 0,
        unit: int = 0,
        in_match: bool = False,
    ) -> None:
        self.setup, self.game = setup, setup.game
        self.state = setup.blank_state(in_match)
        self.start = blank_start(self.game)
        self.opening = clone(self.state.public)
        self.minds = np.zeros(setup.players, MIND)
        for player, mind in enumerate(minds):
            self.minds[player] = mind
        self.control = new(CONTROL)
        self.control.seed, self.control.unit = seed, unit
        self.finished = False
        self.journal = journal_for(self.game, self.minds, self.control)
        self.worlds: np.ndarray | None = None  # that `start` points to

    def copy(self) -> "Stepper":
        """A copy that shares nothing which play changes. Neither may be keeping a journal."""
        other = copy.copy(self)
        other.state, other.opening, other.control = map(
            clone, (self.state, self.opening, self.control)
        )
        other.minds = self.minds.copy()
        return other

    def _engine(self, function: Any) -> Any:
        return contract.specialise(self.game, function)

    def deal(self, stacked: Sequence[int] | None = None) -> None:
        """Deal the hand that a run would; or one whose first draws are `stacked`."""
        if stacked is None:
            self._engine(begin_hand)(self.state, self.opening, self.start, self.minds, self.control)
        else:
            self._engine(prepare_deal)(self.state, self.opening, self.control.seed)
            chance = self.state.hidden.chance
            chance.stacked = min(len(stacked), LOG)
            chance.log[: chance.stacked] = stacked[:LOG]
            self._engine(entry_points.deal)(self.state)

    @property
    def turn(self) -> int:
        return int(self.state.public.turn)

    @property
    def over(self) -> bool:
        return self.turn == OVER

    @property
    def drawn(self) -> list[int]:
        """The cards that have come by chance in this hand, in order, as far as they are kept."""
        chance = self.state.hidden.chance
        return list(chance.log[: min(chance.drawn, LOG)].tolist())

    def player_at(self, seat: int) -> int:
        passes = self.state.public.hand_number - self.control.first_hand
        return int((seat + passes) % self.setup.players)

    def seat_of(self, player: int) -> int:
        return (player - self.player_at(0)) % self.setup.players

    def legal(self) -> list[int]:
        return wide.members(self._engine(entry_points.legal)(self.state))

    def name(self, move: int) -> str:
        return str(self.setup.move(self.state.public, move))

    def choose(self) -> int:
        """The move of the strategy whose turn it is."""
        mind = self.minds[self.player_at(self.turn)]
        return int(entry_points.shared(self.game, choose_at)(at(self.state), mind, self.control))

    def play(self, move: int) -> None:
        if self.over or move not in self.legal():
            raise ValueError(f"move {move} is not legal here")
        if self.control.journal:
            self._engine(add_to_journal)(self.state.public, self.control.journal, move)
        self.game.play.play(self.state, move)

    def facts(self) -> Any:
        """The finished hand's rows, by seat."""
        rows = np.zeros(self.setup.players, self.game.layout.facts.dtype())
        for seat, row in enumerate(rows):
            self._engine(record_hand)(self.state, seat, row)
        return rows

    def hands(self) -> Iterator[None]:
        """Deal each hand in turn, for the caller to play out."""
        while True:
            self.deal()
            yield
            if not self.settle():
                return

    def settle(self) -> bool:
        """Add the finished hand to the match, if there is one. Is another hand to be dealt?"""
        public = self.state.public
        if not public.in_match:
            return False
        self.finished = bool(self.game.play.settle(self.state))
        if self.finished or public.hand_number + 1 >= public.rules.max_hands:
            return False
        self._engine(pass_the_deal)(self.opening, public)
        return True

    def match_facts(self) -> Any:
        """The finished match's rows, by player."""
        rows = np.zeros(self.setup.players, self.game.layout.match_facts.dtype())
        self._engine(record_match)(self.state, self.finished, self.control.first_hand, rows)
        return rows

"""One hand as one seat has seen it, a frame for each move."""

import re
from copy import copy
from dataclasses import asdict
from typing import Any

from simlib.core.records import clone
from simlib.core.scene import Scene, SeenMove, seat_names
from simlib.core.state import OVER, AnyState
from simlib.engine.view import View
from simlib.history.hand import History
from simlib.history.observer import Observer
from simlib.history.transcript import Transcript, stepper_at_deal
from simlib.inference.information_set import InformationSet
from simlib.tables.description import hand_of
from simlib.web.scenes import scene_of, table_view

Json = dict[str, Any]

_SHOWN_ON_THE_TABLE = re.compile(r", and (holds|keeps) .*")
_SECRET = re.compile(r": (\w+) \?$")


class SeatReplay:
    """`is_whole` says that the cards which the seat did not see are the real ones."""

    def __init__(self, history: History, seat: int, is_whole: bool = True) -> None:
        self.setup, self.seat, self.is_whole = history.setup, seat, is_whole
        self.history = History(history.setup, history.opening, history.dealt)
        self.names = seat_names(self.setup.players, seat)
        self._stepper = stepper_at_deal(history)
        self._transcript = Transcript(seat, not is_whole)
        self._transcript.open_hand(self._stepper)
        self.states: list[AnyState] = [history.dealt]  # before each move, and after the last
        self.past: list[SeenMove] = []
        self.lines = [[line for line in self._told() if " holds " not in line]]  # likewise
        self.catch_up(history)

    def _named(self, line: str) -> str:
        return re.sub(r"(?:Player |\{seat )(\d)\}?", lambda found: self.names[int(found[1])], line)

    def _told(self) -> list[str]:
        lines, self._transcript.lines = self._transcript.lines, []
        told = (_SHOWN_ON_THE_TABLE.sub("", self._named(line.removeprefix("  "))) for line in lines)
        return [_SECRET.sub(r" \1s a card, face down", line) for line in told]

    def leads_to(self, history: History) -> bool:
        made = self.history.moves
        return history.dealt is self.history.dealt and history.moves[: len(made)] == made

    def catch_up(self, history: History) -> None:
        for move in history.moves[len(self.past) :]:
            self._transcript.play(self._stepper, move)
            public = self.states[-1].public
            self.past.append(SeenMove(public, self.setup.move(public, move, self.seat)))
            self.states.append(clone(self._stepper.state))
            self.lines.append(self._told())
        self.history = history

    def snapshot(self) -> "SeatReplay":
        """One that later moves do not reach."""
        other = copy(self)
        other.states, other.past, other.lines = self.states[:], self.past[:], self.lines[:]
        return other

    @property
    def now(self) -> int:
        """The number of moves made."""
        return len(self.past)

    @property
    def is_over(self) -> bool:
        return self.turn(self.now) == OVER

    def turn(self, step: int) -> int:
        return int(self.states[step].public.turn)

    def view(self, step: int) -> View:
        return View.of(self.states[step], self.seat)

    def information_set(self, step: int) -> InformationSet:
        history = History(
            self.setup, self.history.opening, self.history.dealt, self.history.moves[:step]
        )
        return InformationSet.of_observer(self.setup, Observer(history, self.seat))

    def scene(self, step: int, face_up: bool = False) -> Scene:
        """The others' hands are turned up only once a hand with real cards is over."""
        if self.turn(step) == OVER and not self.is_whole and step:
            step -= 1  # the table at the end would show cards that were made up
        table = table_view(self.setup, self.view(step), self.past[:step])
        scene = scene_of(table)
        if self.is_over and self.is_whole and (face_up or step == self.now):
            for seat, shown in enumerate(scene.seats):
                if seat != self.seat:
                    shown.hand = table.cards(
                        hand_of(self.setup.game, View.of(self.states[step], seat))
                    )
        return scene

    def frame(self, step: int, face_up: bool = False) -> Json:
        """The table after so many moves, and what the last of them was."""
        return {"scene": asdict(self.scene(step, face_up)), "lines": self.lines[step]}

    def scoring(self) -> list[str]:
        """The last move, and the scores item by item, with every card named."""
        if not (self.is_whole and self.past):
            return self.lines[-1]
        told = self.setup.game.narration.narrate(
            self.states[-2], self.history.moves[-1], self.states[-1]
        )
        return [_SHOWN_ON_THE_TABLE.sub("", self._named(line)) for line in told]

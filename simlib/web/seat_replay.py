"""One hand as one seat has seen it, a frame for each move."""

from copy import copy
from dataclasses import asdict, replace
from typing import Any

from simlib.advice.review import Decision, find_decisions
from simlib.core.events import HAND, SECRET, Event, by_line, write_events
from simlib.core.scene import Scene, SeenMove, seat_names
from simlib.core.state import OVER, AnyState
from simlib.engine.view import View
from simlib.history.draft import Draft
from simlib.history.hand import History, Transition, after_move
from simlib.history.narrator import SeatNarrator, dealer_event, move_events
from simlib.tables.position_summary import hand_of
from simlib.web.scenes import scene_of, table_view

Json = dict[str, Any]


def _without_hands(events: list[Event]) -> list[Event]:
    """The events without those that list a hand, since the table shows what each seat holds."""
    lines = [line for line in by_line(events) if line[0].what != HAND]
    return [event for line in lines for event in line if event.what != HAND]


def _in_full_words(event: Event) -> Event:
    """'North discards a card, face down', where a transcript has 'discard ?'."""
    if event.what == SECRET and (move := event.details["move"]).card and move.verb.isalpha():
        return Event(SECRET, "{seat} {verb}s a card, face down", seat=event.seat, verb=move.verb)
    return event


class SeatReplay:
    """A hand as one seat saw it. With `is_whole`, the cards it did not see are the real ones."""

    def __init__(self, history: History, seat: int, is_whole: bool = True) -> None:
        self.setup, self.seat, self.is_whole = history.setup, seat, is_whole
        self.history = History(history.setup, history.opening, history.dealt)
        self.names = seat_names(self.setup.players, seat)
        self._narrator = SeatNarrator(history, seat, made_up=not is_whole)
        self.states: list[AnyState] = [history.dealt]  # before each move, and after the last
        self.past: list[SeenMove] = []
        deal = [dealer_event(history.dealt), *self._narrator.deal_events()]
        self.lines = [self._write(deal)]  # those that lead to each state
        self.catch_up(history)

    def _write(self, events: list[Event]) -> list[str]:
        told = map(_in_full_words, _without_hands(events))
        return write_events(told, self.names, self.setup.pack)

    def leads_to(self, history: History) -> bool:
        made = self.history.moves
        return history.dealt is self.history.dealt and history.moves[: len(made)] == made

    def catch_up(self, history: History) -> None:
        for move in history.moves[len(self.past) :]:
            before = self.states[-1]
            after = after_move(self.setup.game, before, move)
            self.past.append(
                SeenMove(before.public, self.setup.move(before.public, move, self.seat))
            )
            self.states.append(after)
            self.lines.append(self._write(self._narrator.follow(Transition(before, move, after))))
        self.history = history

    def snapshot(self) -> "SeatReplay":
        """A copy that later moves do not change."""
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

    def history_before(self, step: int) -> History:
        return replace(self.history, moves=self.history.moves[:step])

    def draft(self, step: int) -> Draft:
        """An empty line for the seat to fill. It is refused at another's turn."""
        return Draft(self.setup, self.view(step))

    def decisions(self) -> list[Decision]:
        return find_decisions(self.history, [self.seat])

    def scene(self, step: int, face_up: bool = False) -> Scene:
        """The table after `step` moves. Others' cards show only at the end, and if real."""
        if self.turn(step) == OVER and not self.is_whole and step:
            step -= 1  # the table at the end would show cards that were made up
        table = table_view(self.setup, self.view(step), self.past[:step], self.states[step])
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
        last = Transition(self.states[-2], self.history.moves[-1], self.states[-1])
        return self._write(move_events(self.setup, last))

"""One hand as one seat has seen it, a frame for each move."""

from copy import copy
from dataclasses import asdict, replace
from typing import Any

from simlib.advice.review import Decision, find_decisions
from simlib.core.cards import NO_CARD
from simlib.core.events import HAND, SECRET, Event, by_line, write_events
from simlib.core.scene import Scene, SeenMove, seat_names
from simlib.core.state import OVER, AnyState
from simlib.engine.view import View
from simlib.history.draft import Draft
from simlib.history.hand import History, Transition, after_move
from simlib.history.narrator import SeatNarrator, heading_event, move_events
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
        words = "{seat} {verb}s " + ("a card" if move.is_unseen else "{card}") + ", face down"
        words += ", and signals {signal}" if move.signal else ""
        details = {"verb": move.verb, "card": move.card, "signal": move.signal}
        return Event(SECRET, words, seat=event.seat, **details)
    return event


def _scene(
    history: History, state: AnyState, past: list[SeenMove], viewer: int, shows_hands: bool
) -> Scene:
    """Of a made-up deal, it has only what is known."""
    setup = history.setup
    view = View.of(state, viewer)
    ending = history.known.ending if history.known else None
    if ending and state.public.turn == OVER:
        view = view._replace(public=ending.public)
    table = table_view(setup, view, past, state if history.has_real_score else None)
    scene = scene_of(table)
    for seat, shown in enumerate(scene.seats):
        if shows_hands and seat != viewer and (ending or not history.known):
            hand = hand_of(setup.game, View.of(state, seat))
            known = [card for card in hand if not ending or card in ending.cards]
            shown.hand = table.cards(known + [NO_CARD] * (len(hand) - len(known)))
    return scene


def scene_after(history: History, viewer: int) -> Scene:
    """The table after all the moves."""
    past = [
        SeenMove(made.before.public, history.move_as_seen(step, made, viewer))
        for step, made in enumerate(history)
    ]
    state = history.state
    return _scene(history, state, past, viewer, state.public.turn == OVER)


class SeatReplay:
    """A hand as one seat saw it. If it `is_whole`, the cards it did not see are the real ones."""

    def __init__(self, history: History, seat: int) -> None:
        self.setup, self.seat, self.is_whole = history.setup, seat, history.known is None
        self.history = history.at_deal
        self.names = seat_names(self.setup.players, seat)
        self.states: list[AnyState] = [history.dealt]  # before each move, and after the last
        self.past: list[SeenMove] = []
        self._narrator: SeatNarrator | None = None
        self._lines: list[list[str]] = []
        self.catch_up(history)

    def _write(self, events: list[Event]) -> list[str]:
        told = map(_in_full_words, _without_hands(events))
        return write_events(told, self.names, self.setup.pack)

    @property
    def lines(self) -> list[list[str]]:
        """Those that lead to each state. They are told only when asked for, which no hint does."""
        if self._narrator is None:
            self._narrator = SeatNarrator(self.history, self.seat)
            deal = [heading_event(self.setup, self.history.dealt), *self._narrator.deal_events()]
            self._lines = [self._write(deal)]
        for step in range(len(self._lines) - 1, self.now):
            self._lines.append(self._write(self._narrator.follow(self._transition(step))))
        return self._lines

    def _transition(self, step: int) -> Transition:
        return Transition(self.states[step], self.history.moves[step], self.states[step + 1])

    def leads_to(self, history: History) -> bool:
        made = self.history.moves
        return history.dealt is self.history.dealt and history.moves[: len(made)] == made

    def catch_up(self, history: History) -> None:
        for move in history.moves[len(self.past) :]:
            before = self.states[-1]
            after = after_move(self.setup.game, before, move)
            made = Transition(before, move, after)
            seen = history.move_as_seen(len(self.past), made, self.seat)
            self.past.append(SeenMove(before.public, seen))
            self.states.append(after)
        self.history = history

    def snapshot(self) -> "SeatReplay":
        """A copy that later moves do not change."""
        other = copy(self)
        other.states, other.past, other._narrator = self.states[:], self.past[:], None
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
        """The table after `step` moves. Others' cards show only once the hand is over."""
        shows_hands = self.is_over and (step == self.now or (face_up and self.is_whole))
        return _scene(self.history, self.states[step], self.past[:step], self.seat, shows_hands)

    def frame(self, step: int, face_up: bool = False) -> Json:
        """The table after so many moves, and what the last of them was."""
        return {"scene": asdict(self.scene(step, face_up)), "lines": self.lines[step]}

    def scoring(self) -> list[str]:
        """The last move, and the scores item by item, with every card named."""
        if not (self.is_whole and self.past):
            return self.lines[-1]
        return self._write(move_events(self.setup, self._transition(self.now - 1)))

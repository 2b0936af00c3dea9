"""A compound move while it is being picked. It is tried on imagined deals, so it shows no card."""

from collections.abc import Iterable
from dataclasses import asdict

from simlib.advice.lines import LineFinder
from simlib.core import wide
from simlib.core.game import Line
from simlib.core.moves import Move, write_line
from simlib.core.records import clone
from simlib.core.scene import SeenMove
from simlib.engine.view import View
from simlib.history.move_text import Words, match_move, names_of, words_of
from simlib.inputs.errors import InputError
from simlib.text.words import either
from simlib.web.scenes import scene_of, table_view
from simlib.web.seat_replay import Json, SeatReplay

_LONGEST = 100  # moves


def move_json(move: Move) -> Json:
    """A move as the page offers it: by a button, or by a click on its card."""
    return {"name": str(move), "card": move.card}


class Draft:
    """The moves end with the turn, with a pass, or with one that would show something new."""

    def __init__(self, hand: SeatReplay, step: int) -> None:
        if hand.turn(step) != hand.seat:
            raise InputError("it is not your turn")
        self._setup, self._seat, self._past = hand.setup, hand.seat, hand.past[:step]
        self.finder = LineFinder(hand.setup, hand.view(step), 0)
        self._worlds = [clone(world) for world in self.finder.worlds]
        self._views = [hand.view(step)]  # before each move
        self.line: Line = ()
        self.moves: list[Move] = []
        self.is_complete = self.had_choice = False

    @property
    def legal(self) -> list[int]:
        return (
            [] if self.is_complete else wide.members(self._setup.game.play.legal(*self._views[-1]))
        )

    @property
    def legal_moves(self) -> list[Move]:
        return self._setup.moves(self._views[-1].public, self.legal)

    @property
    def names(self) -> list[str]:
        return [str(move) for move in self.moves]

    def add(self, move: int) -> None:
        self.had_choice |= len(self.legal) > 1
        self.line, turns = (*self.line, move), self._views[-1].public.turns
        self.moves.append(self._setup.move(self._views[-1].public, move))
        goes_on = self.finder.goes_on(self._worlds, move) and self._worlds[0].public.turns == turns
        self.is_complete = not goes_on or self.moves[-1].is_pass or len(self.line) == _LONGEST
        if not self.is_complete:
            self._views.append(View.of(self._worlds[0], self._seat))

    def follow(self, moves: Iterable[int]) -> "Draft":
        """As many of `moves` as belong to one line."""
        for move in moves:
            if not self.is_complete:
                self.add(move)
        return self

    def read(self, text: str) -> None:
        """One move, or a line as `advise` writes it, as far as it belongs here."""
        words = words_of(text, self._setup.pack)
        verb: Words = ()
        while words and not self.is_complete:
            names = names_of(self._setup, self._views[-1].public, self.legal)
            if not (match := match_move(names, words, verb, self._setup.pack)):
                raise InputError(
                    f"{text!r} cannot be made: you can {either(map(str, self.legal_moves))}"
                )
            self.add(match.move)
            verb, words = match.verb, words[match.length :]

    @property
    def text(self) -> str:
        return write_line(self.moves)

    def _raised_from(self) -> int:
        """The last cards picked stay where they were, raised, until cards have another use."""
        first = len(self._views) - 1
        verbs = {move.verb for move in [*self.moves[first:], *self.legal_moves] if move.card}
        while first and (earlier := self.moves[first - 1]).card and verbs <= {earlier.verb}:
            verbs.add(earlier.verb)
            first -= 1
        return first

    def to_json(self) -> Json:
        first = self._raised_from()
        made = [
            SeenMove(view.public, move) for view, move in zip(self._views, self.moves, strict=False)
        ]
        scene = scene_of(table_view(self._setup, self._views[first], [*self._past, *made[:first]]))
        latest = scene_of(
            table_view(self._setup, self._views[-1], [*self._past, *made[: len(self._views) - 1]])
        )
        scene.prompt, scene.remark = latest.prompt, latest.remark
        return {
            "scene": asdict(scene),
            "steps": self.names,
            "text": self.text,
            "raised": [move_json(move) for move in self.moves[first:]],
            "moves": [move_json(move) for move in self.legal_moves],
            "is_complete": self.is_complete,
        }

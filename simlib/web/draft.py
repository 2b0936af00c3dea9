"""A compound move while it is being picked. It is tried on imagined deals, so it shows no card."""

from collections.abc import Iterable
from dataclasses import asdict

from simlib.advice.lines import LineFinder
from simlib.core import wide
from simlib.core.game import Line
from simlib.core.records import clone
from simlib.engine.view import View
from simlib.history.move_text import Words, as_line, match_move, names_of, words_of
from simlib.inputs.errors import InputError, either
from simlib.web.layouts import scene_of
from simlib.web.scene import SeenMove, TableView
from simlib.web.seat_replay import Json, SeatReplay

_LONGEST = 100  # moves


def is_pass(name: str) -> bool:
    return name == "pass" or name.startswith("no ")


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
        self.names: list[str] = []
        self.is_complete = self.had_choice = False

    @property
    def legal(self) -> list[int]:
        return (
            [] if self.is_complete else wide.members(self._setup.game.play.legal(*self._views[-1]))
        )

    def _name(self, move: int) -> str:
        return str(self._setup.game.narration.move_name(self._views[-1].public, move))

    def add(self, move: int) -> None:
        self.had_choice |= len(self.legal) > 1
        self.line, turns = (*self.line, move), self._views[-1].public.turns
        self.names.append(self._name(move))
        goes_on = self.finder.goes_on(self._worlds, move) and self._worlds[0].public.turns == turns
        self.is_complete = not goes_on or is_pass(self.names[-1]) or len(self.line) == _LONGEST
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
                    f"{text!r} cannot be made: you can {either(map(self._name, self.legal))}"
                )
            self.add(match.move)
            verb, words = match.verb, words[match.length :]

    @property
    def text(self) -> str:
        return as_line(self.names, self._setup.pack)

    def _card(self, name: str) -> str | None:
        word = name.rpartition(" ")[2]
        return word if word in self._setup.pack.names else None

    def _raised_from(self) -> int:
        """The last cards picked stay where they were, raised, until cards have another use."""
        first = len(self._views) - 1
        verbs = set[str]()
        later = [*self.names[first:], *map(self._name, self.legal)]
        while True:
            verbs |= {name.rpartition(" ")[0] for name in later if self._card(name)}
            later = self.names[:first][-1:]
            if not (later and self._card(later[0]) and verbs <= {later[0].rpartition(" ")[0]}):
                return first
            first -= 1

    def to_json(self) -> Json:
        first = self._raised_from()
        made = [
            SeenMove(view.public, name) for view, name in zip(self._views, self.names, strict=False)
        ]
        scene = scene_of(TableView(self._setup, self._views[first], [*self._past, *made[:first]]))
        latest = scene_of(
            TableView(self._setup, self._views[-1], [*self._past, *made[: len(self._views) - 1]])
        )
        scene.prompt, scene.remark = latest.prompt, latest.remark
        names = map(self._name, self.legal)
        return {
            "scene": asdict(scene),
            "steps": self.names,
            "text": self.text,
            "raised": [{"name": name, "card": self._card(name)} for name in self.names[first:]],
            "moves": [{"name": name, "card": self._card(name)} for name in names],
            "is_complete": self.is_complete,
        }

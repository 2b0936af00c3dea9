"""A move being put together: a line, one small move at a time, from its player's view alone."""

from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np

from simlib.core import wide
from simlib.core.game import Line
from simlib.core.moves import Move, write_line
from simlib.core.records import at, clone
from simlib.core.setup import Setup
from simlib.core.state import AnyState
from simlib.engine.entry_points import shared
from simlib.engine.lines import line_goes_on, new_line_context
from simlib.engine.view import View, imagine_state
from simlib.history.move_text import Words, match_move, names_of, words_of
from simlib.inputs.errors import InputError
from simlib.text.words import either

_TRIES = 400  # at imagining a deal


class Draft:
    """It is played on an imagined deal, so it shows no hidden card. `engine.lines` ends it."""

    def __init__(self, setup: Setup, view: View) -> None:
        if view.public.turn != view.private.seat:
            raise InputError("it is not your turn")
        self.setup = setup
        self.line: Line = ()
        self.moves: list[Move] = []
        self.views = [view]  # before each move, the next included
        self.is_complete = False
        self.had_choice = False
        self._start = next(self.imagined_starts())
        self.state = clone(self._start)  # the imagined deal, after the moves so far
        self._context, self._worlds = new_line_context(setup.game)

    def imagined_starts(self) -> Iterator[AnyState]:
        """Deals that fit what the player saw before the line. The first is the draft's own."""
        states = (imagine_state(self.setup.game, self.views[0], key) for key in range(_TRIES))
        return (state for state in states if state is not None)

    @property
    def legal(self) -> list[int]:
        """The moves that can come next."""
        if self.is_complete:
            return []
        return wide.members(self.setup.game.play.legal(*self.views[-1]))

    @property
    def legal_moves(self) -> list[Move]:
        return self.setup.moves(self.views[-1].public, self.legal)

    @property
    def names(self) -> list[str]:
        return [str(move) for move in self.moves]

    @property
    def text(self) -> str:
        """As a record has it: "take the pile; discard 3h 9c Kd"."""
        return write_line(self.moves)

    def add(self, move: int) -> None:
        view = self.views[-1]
        self.had_choice |= len(self.legal) > 1
        self.line = (*self.line, move)
        self.moves.append(self.setup.move(view.public, move))
        goes_on = shared(self.setup.game, line_goes_on)
        line = np.array(self.line, np.int8)
        if goes_on(at(self.state), at(self._start), line, len(line), self._context):
            self.views.append(View.of(self.state, view.private.seat))
        else:
            self.is_complete = True

    def follow(self, moves: Iterable[int]) -> Self:
        """Add as many of `moves` as belong to this line."""
        for move in moves:
            if self.is_complete:
                break
            self.add(move)
        return self

    def read(self, text: str) -> None:
        """Add one move, or a line as `advise` writes it, as far as it belongs to this one."""
        pack = self.setup.pack
        words = words_of(text, pack)
        verb: Words = ()
        while words and not self.is_complete:
            names = names_of(self.setup, self.views[-1].public, self.legal)
            if not (match := match_move(names, words, verb, pack)):
                legal = either(map(str, self.legal_moves))
                raise InputError(f"{text!r} cannot be made: you can {legal}")
            self.add(match.move)
            verb = match.verb
            words = words[match.length :]

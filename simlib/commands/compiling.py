"""A command's first wait: showing how far compiling has got, and putting idle cores to it.

numba compiles on one core. So helper processes run tiny commands on the same game, and pass over
whatever another process is compiling. They only fill the cache, and end with the command: what they
fail to do is done again, and reported, by the process that needs it.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import Any

import simlib
from simlib import rulebook
from simlib.compiler import activity
from simlib.compiler.cache import BusyError, EntryCache
from simlib.compiler.kernels import functions_of
from simlib.core.game import Game
from simlib.engine.contract import game_named
from simlib.engine.lines import line_goes_on
from simlib.engine.loop import play_units
from simlib.inference.fitting import fit
from simlib.inference.metropolis import run_chain
from simlib.inputs.errors import InputError
from simlib.inputs.numbers import whole_number
from simlib.parallel.free_memory import free_memory
from simlib.parallel.pool import Pool
from simlib.parallel.processes import COMPILERS, start_helper
from simlib.parallel.progress import ProgressLine
from simlib.search.points import play_lines
from simlib.search.strategy import search
from simlib.strategies.spec import default_strategy, policies, read_strategy

_MOST_HELPERS = 3  # a game's kernels fall into no more parts of any size
_BYTES_EACH = 500_000_000
_ADVISING = ("advise", "replay")
_PLAYING = ("simulate", "compare", "tournament", "tune", "balance")


def _play(game: str) -> None:
    simlib.simulate(game, hands=1, strategies="random", workers=1)


def _roll_out(game: str) -> None:
    simlib.what_if(game, hands=1, strategies="random", workers=1)


def _search(game: str) -> None:
    simlib.table(game, seed=0).choose("search:rollouts=1:policy=random")


def _infer(game: str) -> None:
    table = simlib.table(game, seed=0)
    first = table.turn
    while table.turn == first and not table.over:
        table.play(table.choose("random"))
    simlib.advise(game, position=table.record(table.turn), effort="quick", workers=1)


def _load_master(game: str) -> None:
    found = rulebook.find(game)
    read_strategy(found, "master").mind(found)


def compile_ahead(game: str, command: str) -> None:
    """A helper's work. It begins with what the command will come to last."""
    exercises: list[Callable[[str], None]] = [_roll_out, _search, _infer, _load_master]
    exercises.insert(len(exercises) if command in _ADVISING else 0, _play)
    with redirect_stdout(sys.stderr):
        for is_last_round in (False, False, True):
            EntryCache.waits = is_last_round
            exercises = [one for one in exercises if _is_blocked(one, game)]


def _is_blocked(exercise: Callable[[str], None], game: str) -> bool:
    try:
        with suppress(InputError):  # such as for a game that has no `master`
            exercise(game)
    except BusyError:
        return True
    return False


def _expected_kernels(game: Game, command: str) -> list[Callable[..., Any]]:
    """What a command usually compiles, so that its progress has an end from the start."""
    strategy = policies(game)[default_strategy(game)].choose
    if command in _ADVISING:
        return [strategy, *game._kernels, fit, run_chain, search, line_goes_on, play_lines]
    rules = [getattr(game.play, name, None) for name in ("deal", "legal", "play", "result")]
    return [strategy, *filter(None, rules), play_units] if command in _PLAYING else []


class FirstWait:
    """Follows the compiler through one command."""

    def __init__(self, command: str, workers: object) -> None:
        self._command, self._workers = command, workers
        self._wanted: set[object] = set()
        self._done: set[object] = set()
        self._game: Game | None = None
        self._line = ProgressLine("simlib: compiling", "kernels")
        self._is_compiling = False
        self.helpers = ExitStack()

    @property
    def counts(self) -> tuple[int, int]:
        """The kernels that are ready, and all that are known to be needed."""
        return len(self._wanted & self._done), len(self._wanted)

    def began(self, scope: str, kernels: Iterable[object]) -> None:
        self._wanted.update(kernels)
        if self._game is None and (game := game_named(scope)):
            self._game = game
            self._wanted.update(*map(functions_of, _expected_kernels(game, self._command)))
            self._start_helpers(game)
        self._is_compiling = True
        self._line.show(*self.counts)

    def finished(self, kernels: Iterable[object]) -> None:
        self._done.update(kernels)
        if self._is_compiling:
            self._line.show(*self.counts)

    def paused(self) -> None:
        self._is_compiling = False
        self._line.hide()

    def _start_helpers(self, game: Game) -> None:
        name = game.name if game.name in rulebook.GAMES else rulebook.folder_of(game)
        if name is None:  # a game that was registered in this process alone
            return
        cores = Pool(self._workers).workers
        limit = whole_number(COMPILERS, os.environ.get(COMPILERS, cores), 1, 1024)
        for _ in range(min(cores - 1, limit - 1, _MOST_HELPERS, free_memory() // _BYTES_EACH)):
            with suppress(OSError):
                helper = start_helper(compile_ahead, str(name), self._command)
                self.helpers.enter_context(helper)
                self.helpers.callback(helper.kill)


@contextmanager
def first_wait(command: str, workers: object = None) -> Iterator[FirstWait]:
    """Inside, compiling shows its progress, and uses as many cores as there are `workers`."""
    wait = FirstWait(command, workers)
    if activity.listeners:  # this command is inside another
        yield wait
        return
    activity.listeners.append(wait)
    try:
        with wait.helpers:
            yield wait
    finally:
        activity.listeners.remove(wait)

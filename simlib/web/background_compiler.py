"""Compiling in the background, so that no request has to wait for it."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from simlib.advice.review import Reviewer
from simlib.commands.compiling import FirstWait, first_wait
from simlib.core.setup import Setup
from simlib.history.recording import record_of
from simlib.inference.live_record import LiveRecord
from simlib.inference.next_moves import possibilities
from simlib.inputs.errors import InputError
from simlib.parallel.progress import without_progress
from simlib.strategies.spec import read_strategy
from simlib.tables.table import Table
from simlib.web import coach
from simlib.web.draft import draft_json
from simlib.web.seat_replay import SeatReplay

_HANDS, _LONGEST = 3, 400  # moves in each
_TOKEN_EFFORT = 0.01  # for advice that is asked only so that its code is compiled


class CompilingError(Exception):
    """The code for a request is not ready yet. The message says what is being compiled."""


def _play_sample_hand(
    setup: Setup, strategy: str | None, unit: int, in_match: bool = False
) -> SeatReplay:
    table = Table._deal_new(setup, 0, unit, in_match)
    for _ in range(_LONGEST):
        if table.over or len(table._hands) > 1:
            break
        table.play(table.choose(strategy))
    table._stepper.facts()
    return SeatReplay(table._hands[0], 0)


def _compile_table(setup: Setup) -> None:
    for unit in range(_HANDS):
        hand = _play_sample_hand(setup, "random", unit, in_match=True)
        for step in range(hand.now + 1):
            hand.frame(step)
            if hand.turn(step) == hand.seat:
                draft_json(hand.draft(step), hand.past[:step])
        hand.scoring()
    Table._deal_new(setup, 0, 0, True).scores  # noqa: B018 (it is for the compiling)


def _compile_opponent(strategy: str, setup: Setup) -> None:
    read_strategy(setup.game, strategy).mind(setup.game)
    Table._deal_new(setup, 0, 0, False).choose(strategy)


def _compile_coach(setup: Setup) -> None:
    """Coach the first decisions and the last, since a game may solve its endings."""
    hand = _play_sample_hand(setup, None, 0)
    decisions = hand.decisions()
    for decision in [*decisions[:2], *decisions[-2:]]:
        coach.hint(hand, decision.step, _TOKEN_EFFORT)
        coach.reckoning(hand, [Reviewer(effort=_TOKEN_EFFORT).price(decision)])


def _compile_record_reader(setup: Setup) -> None:
    table = Table._deal_new(setup, 0, 0, False)
    for _ in range(2):
        table.play(table.choose("random"))
    possibilities(LiveRecord().read(record_of(table._hands[0], 0)), None)


def _is_exiting() -> bool:
    """Whether Python has closed its thread pools, as it does while the main thread still lives."""
    try:
        with ThreadPoolExecutor(1) as probe:
            probe.submit(int)
    except RuntimeError:
        return True
    return False


class BackgroundCompiler:
    """Compiles each piece of code once, one piece at a time.

    Each `require_` method raises `CompilingError` until its piece is ready.
    """

    def __init__(self) -> None:
        self._done: dict[tuple[object, ...], threading.Event] = {}
        self._lock, self._one_at_a_time = threading.Lock(), threading.Lock()
        self._wait: FirstWait | None = None  # of the piece in hand

    def _follow(self, setup: Setup, work: Callable[[Setup], object]) -> None:
        with first_wait("advise" if work is _compile_coach else "play") as self._wait:
            work(setup)

    def _start(self, setup: Setup, what: str, work: Callable[[Setup], object]) -> threading.Event:
        def run() -> None:
            try:
                # Whatever fails here fails again in the request that needs it, which can say so.
                with self._one_at_a_time, suppress(InputError), without_progress():
                    self._follow(setup, work)
            except Exception:
                if not _is_exiting():  # the exit does not wait for this work, and breaks it off
                    raise
            finally:
                done.set()

        with self._lock:
            if (key := (setup.game, what)) not in self._done:
                self._done[key] = done = threading.Event()
                threading.Thread(target=run, daemon=True).start()
            return self._done[key]

    def _need(self, setup: Setup, what: str, work: Callable[[Setup], object], words: str) -> None:
        if not self._start(setup, what, work).wait(0.2):
            done, wanted = self._wait.counts if self._wait else (0, 0)
            raise CompilingError(f"{words}: {done} of {wanted} parts" if wanted else words)

    def require_table(self, setup: Setup) -> None:
        self._need(setup, "table", _compile_table, setup.game.title)

    def require_opponent(self, setup: Setup, strategy: str) -> None:
        self._need(setup, strategy, partial(_compile_opponent, strategy), "your opponents")

    def require_record_reader(self, setup: Setup) -> None:
        self._need(setup, "reader", _compile_record_reader, "the reader of records")

    def require_coach(self, setup: Setup) -> None:
        self._need(setup, "coach", _compile_coach, "the coach")

    def begin_coach(self, setup: Setup) -> None:
        if setup.game.advice:
            self._start(setup, "coach", _compile_coach)

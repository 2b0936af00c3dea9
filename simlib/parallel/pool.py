"""Work done in short pieces on a pool of threads. The engine runs without the GIL."""

import math
import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any

from simlib.compiler.interrupts import stop_when
from simlib.inputs.numbers import whole_number
from simlib.parallel.piece_size import PieceSizer
from simlib.parallel.progress import progress
from simlib.parallel.work import Halt, Piece, Work

PIECE_SECONDS = 0.04


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _run_and_time(work: Work, span: range, halt: Halt) -> tuple[Piece, float]:
    began = time.perf_counter()
    with stop_when(lambda: halt.raised):
        return work.run(span, halt), time.perf_counter() - began


class Pool:
    """Runs work on this machine's threads, and counts the `seconds` spent on it."""

    piece_seconds = PIECE_SECONDS

    def __init__(self, workers: object = None) -> None:
        self.workers = (
            available_cores() if workers is None else whole_number("workers", workers, 1, 1024)
        )
        self.seconds = 0.0

    def prepare(self, work: Work) -> None:
        """Compile or load what `work` needs, wherever it is to be done."""
        work.prepare()

    @contextmanager
    def _submitter(self, work: Work) -> Iterator[Callable[[range], Any]]:
        """Gives a function that starts a piece, and returns its future."""
        halt = Halt()
        executor = ThreadPoolExecutor(self.workers, "simlib")
        try:
            yield lambda span: executor.submit(_run_and_time, work, span, halt)
        finally:
            halt.stop()
            executor.shutdown(cancel_futures=True)

    def _pieces_ahead(self, waiting: deque[Any]) -> int:
        """How many pieces to have under way, given those that are. Asked after each result."""
        return 2 * self.workers + 1

    def _result(self, future: Any) -> tuple[Piece, float]:
        # Ctrl-C inside `futures.wait` could leave the future locked, and its thread stuck.
        finished: SimpleQueue[None] = SimpleQueue()
        future.add_done_callback(lambda _: finished.put(None))
        while True:
            with suppress(Empty):  # Windows delivers Ctrl-C only between waits
                finished.get(timeout=0.2)
                return future.result()

    def pieces(
        self, work: Work, span: range, most: float = math.inf
    ) -> Generator[Piece, None, None]:
        """Run all of `span`, and yield its pieces in order.

        Each is sized by how fast the last ones went, up to `most` units.
        """
        self.prepare(work)
        began = time.perf_counter()
        first = span.start
        size = 1.0
        sizer = PieceSizer(self.piece_seconds)
        waiting: deque[Any] = deque()
        try:
            with self._submitter(work) as start:
                while first < span.stop or waiting:
                    ahead = self._pieces_ahead(waiting)
                    while first < span.stop and len(waiting) < ahead:
                        # Near the end, smaller pieces keep every thread busy.
                        share = max((span.stop - first) / (2 * self.workers), size / 8)
                        end = work.end_of_piece(first, int(min(size, share, most)))
                        cut = range(first, min(end, span.stop))
                        waiting.append(start(cut))
                        first = cut.stop
                    piece, seconds = self._result(waiting.popleft())
                    size = sizer.next_size(len(piece.span), seconds)
                    yield piece
        finally:
            self.seconds += time.perf_counter() - began

    def rows(self, work: Work, span: range) -> list[Any]:
        """Run `span` with progress shown, and give each piece's rows, in order."""
        self.prepare(work)
        found = []
        with progress(len(span), work.noun) as advance:
            for piece in self.pieces(work, span):
                found.append(piece.rows)
                advance(len(piece.span))
        return found

    def tally(self, work: Work, span: range, advance: Callable[[int], object]) -> Any:
        """Run `span`, and sum the pieces' tallies in Python's integers, which cannot overflow."""
        total = 0
        for piece in self.pieces(work, span):
            total = total + piece.tally.astype(object)
            advance(len(piece.span))
        return total

"""Work done in short pieces on a pool of threads. The engine runs without the GIL."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from simlib.core.numbers import whole_number
from simlib.runs.work import Halt, Piece, Work

PIECE_SECONDS = 0.04
_MOST_GROWTH = 16


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _timed(work: Work, span: range, halt: Halt) -> tuple[Piece, float]:
    began = time.perf_counter()
    return work.run(span, halt), time.perf_counter() - began


class Crew:
    """Does work, and counts the `seconds` spent on it."""

    def __init__(self, workers: object = None) -> None:
        self.workers = all_cores() if workers is None else whole_number("workers", workers, 1, 1024)
        self.seconds = 0.0

    def pieces(self, work: Work, span: range) -> Iterator[Piece]:
        """All of `span`, in order. Each piece is sized by how fast the last ones went."""
        work.prepare()
        began, halt = time.perf_counter(), Halt()
        waiting: deque[Future[tuple[Piece, float]]] = deque()
        first, size = span.start, 1.0
        pool = ThreadPoolExecutor(self.workers, "simlib")
        try:
            while first < span.stop or waiting:
                while first < span.stop and len(waiting) <= 2 * self.workers:
                    # Near the end, smaller pieces keep every thread busy.
                    share = max((span.stop - first) / (2 * self.workers), size / 8)
                    units = max(int(min(size, share)) // work.grain, 1) * work.grain
                    cut = range(first, min(first + units, span.stop))
                    waiting.append(pool.submit(_timed, work, cut, halt))
                    first = cut.stop
                while not wait([waiting[0]], timeout=0.2).done:
                    pass  # Windows delivers Ctrl-C only between waits
                piece, seconds = waiting.popleft().result()
                size = len(piece.span) * min(PIECE_SECONDS / max(seconds, 1e-9), _MOST_GROWTH)
                yield piece
        finally:
            halt.stop()
            pool.shutdown(cancel_futures=True)
            self.seconds += time.perf_counter() - began

    def tally(self, work: Work, span: range, advance: Callable[[int], object]) -> Any:
        """The sum of the pieces' tallies, in Python's integers, which cannot overflow."""
        total = 0
        for piece in self.pieces(work, span):
            total = total + piece.tally.astype(object)
            advance(len(piece.span))
        return total

"""Several games' studies at once, each game in a process of its own.

Compiling and pandas use one core, and take most of a first report's time. A helper only fills the
cache of finished studies, so whatever it fails to do is done again, and reported, by the caller.
"""

import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, redirect_stderr
from itertools import chain
from typing import Any

from simlib import rulebook
from simlib.learning.network.weights_file import has_learnt
from simlib.parallel.free_memory import free_memory
from simlib.parallel.pool import Pool
from simlib.parallel.processes import start_helper
from simlib.parallel.progress import say, without_progress
from simlib.reporting.method import Findings
from simlib.studies import registry
from simlib.studies.cache import can_cache, finding_of, is_cached
from simlib.studies.study import Context, Study
from simlib.text.markup import strip_markup

_BYTES_EACH = 1_500_000_000


def run_studies(context: Context, studies: Sequence[Study], kind: str = "") -> Findings:
    findings = []
    for number, study in enumerate(studies, 1):
        if not is_cached(study, context):
            say(f"{context.game}{kind} {number}/{len(studies)}: {strip_markup(study.question)}")
        findings.append((study, finding_of(study, context)))
    return findings


class _Helpers:
    def __init__(self) -> None:
        self._running: list[subprocess.Popen[str]] = []
        self._lock = threading.Lock()
        self._is_stopped = False

    def run(self, context: Context, studies: Sequence[Study]) -> Context:
        with self._lock:
            if self._is_stopped:
                return context
            helper = start_helper(help_with, vars(context), [one.name for one in studies])
            self._running.append(helper)
        with helper:
            for news in helper.stdout or ():
                print(news, end="", file=sys.stderr, flush=True)
        return context

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            for helper in self._running:
                helper.kill()


def help_with(fields: dict[str, Any], names: Sequence[str]) -> None:
    """A helper's work. Its news goes to standard output, and a traceback goes nowhere."""
    context = Context(**{**fields, "strategies": ()})
    with redirect_stderr(sys.stdout), without_progress(), warnings.catch_warnings(action="ignore"):
        run_studies(context, [registry.studies_of(context.setup.game)[name] for name in names])


@contextmanager
def prepare_in_parallel(
    work: Sequence[tuple[Context, Sequence[Study]]],
) -> Iterator[Iterator[Context]]:
    """Gives each context once its helper, if it has one, is done."""
    helped = [
        (context, studies)
        for context, studies in work
        if context.game in rulebook.GAMES and not all(is_cached(one, context) for one in studies)
    ]
    helped.sort(key=lambda pair: not has_learnt(pair[0].setup.game))  # the longest first
    at_once = min(Pool(work[0][0].workers).workers, len(helped), free_memory() // _BYTES_EACH)
    if at_once < 2 or not can_cache():
        yield (context for context, _ in work)
        return
    helpers = _Helpers()
    executor = ThreadPoolExecutor(at_once)
    try:
        waiting = [executor.submit(helpers.run, *pair) for pair in helped]
        rest = [context for context, _ in work if all(context is not one for one, _ in helped)]
        yield chain(rest, (one.result() for one in as_completed(waiting)))
    finally:
        helpers.stop()
        executor.shutdown(cancel_futures=True)

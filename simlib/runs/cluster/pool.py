"""A pool whose workers are those of a Dask cluster."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakSet

from simlib import __version__, rulebook
from simlib.core.game import Game
from simlib.inputs.errors import InputError, StrategyError
from simlib.inputs.numbers import real_number
from simlib.parallel.pool import Pool
from simlib.parallel.work import Piece, Work
from simlib.runs.provenance import installed_code

CONNECT_SECONDS = 10
WAIT_VARIABLE, _USUAL_WAIT = "SIMLIB_WORKER_WAIT", 60  # seconds without any worker
_FETCH_SECONDS = 60
_MOST_BACKLOG = 200  # pieces a thread
_COUNT_SECONDS = 1  # between two counts of the workers

Scheduler = Any  # an address, or a `distributed.Client`


def _make_task() -> Callable[..., Any]:
    """The function that workers run. It is nested, to travel by value and start without simlib."""

    def simlib_piece(version: str, *order: Any) -> tuple[str, Any]:
        from distributed import get_worker

        try:
            import simlib

            found = f"simlib {simlib.__version__}"
        except (ImportError, AttributeError):
            found = "no simlib"
        if found != f"simlib {version}":
            return get_worker().address, found
        from simlib.runs.cluster.packing import run_piece

        return get_worker().address, run_piece(*order)

    return simlib_piece


def _backlog_per_thread(piece_seconds: float) -> int:
    """How many pieces to queue for each thread.

    An adaptive cluster grows until its tasks would take its target duration.
    """
    import dask
    from dask.utils import parse_timedelta

    target = parse_timedelta(dask.config.get("distributed.adaptive.target-duration"))
    return min(round(2 * target / piece_seconds), _MOST_BACKLOG)


class ClusterPool(Pool):
    """Runs work on the workers of a Dask client."""

    piece_seconds = 0.3  # a task costs Dask some milliseconds

    def __init__(self, client: Any, game: Game) -> None:
        from simlib.runs.cluster.packing import Packer

        super().__init__(1)
        self.client = client
        self._address = getattr(client.scheduler, "address", "")
        reference = rulebook.reference_to(game)
        self._order = __version__, reference, installed_code(game)
        self._packer = Packer(reference)
        self._task = _make_task()
        self._prepared = b""
        self._counted = time.monotonic()
        self._empty_since: float | None = None
        wait = os.environ.get(WAIT_VARIABLE) or _USUAL_WAIT
        self._wait = real_number(f"{WAIT_VARIABLE}, in seconds,", wait, 0, 1e9)
        self._backlog = _backlog_per_thread(self.piece_seconds)
        self._further = 0

    @contextmanager
    def _explain_lost_cluster(self) -> Iterator[None]:
        """Turn the loss of the workers or of the scheduler into an InputError."""
        from distributed import KilledWorker

        resume = "With --out, the same command resumes"
        try:
            yield
        except KilledWorker as error:
            raise InputError(
                f"one worker after another died on the same piece of work, the last being "
                f"{error.last_worker.address}: see their logs. {resume}"
            ) from None
        except (Exception, CancelledError) as error:
            if self.client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise InputError(f"lost the Dask scheduler at {self._address}. {resume}") from None

    def _count_workers(self) -> list[str]:
        """Count the workers again, as they come and go, and give their addresses."""
        threads = self.client.nthreads()
        self._counted = time.monotonic()
        if threads:
            self.workers = sum(threads.values())
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = self._counted
            print(f"simlib: waiting for a worker to join {self._address}", file=sys.stderr)
        elif self._counted - self._empty_since > self._wait:
            raise InputError(
                f"the Dask scheduler at {self._address} has had no worker for {self._wait:g} s: "
                f"start one with `dask worker {self._address}`, or set {WAIT_VARIABLE} to more "
                "seconds"
            )
        return list(threads)

    def prepare(self, work: Work) -> None:
        """Have every worker compile, which also finds any of another version before work starts."""
        if (parcel := self._packer.pack(work)) == self._prepared:
            return
        with self._explain_lost_cluster():
            workers = self._count_workers()
        loosely = {"allow_other_workers": True}  # or a task would wait for a dead worker for ever
        # With no workers it is still sent, since a waiting task is what starts an adaptive cluster.
        places = [{"workers": [worker], **loosely} for worker in workers] or [{}]
        with self._submitter(work) as start:
            for future in [start(range(0), **place) for place in places]:
                self._result(future)
        self._prepared = parcel

    @contextmanager
    def _submitter(self, work: Work) -> Iterator[Callable[..., Any]]:
        order = (*self._order, self._packer.pack(work))
        self._further = 0
        futures: WeakSet[Any] = WeakSet()

        def start(span: range, **place: object) -> Any:
            with self._explain_lost_cluster():
                future = self.client.submit(
                    self._task, *order, span, pure=False, priority=-span.start, **place
                )
            futures.add(future)
            return future

        try:
            yield start
        finally:
            for future in list(futures):  # a traceback that held one would keep its task alive
                future.release()

    def _pieces_ahead(self, waiting: deque[Any]) -> int:
        """Build up a backlog, so that an adaptive cluster grows, but not while results pile up."""
        least = super()._pieces_ahead(waiting)
        piling_up = len(waiting) >= least and waiting[least - 1].done()
        step = -1 if piling_up else 1
        self._further = min(max(self._further + step, 0), self._backlog * self.workers)
        return least + self._further

    def _result(self, future: Any) -> tuple[Piece, float]:
        outcome = None
        with self._explain_lost_cluster():
            while outcome is None:
                if time.monotonic() - self._counted > _COUNT_SECONDS:
                    self._count_workers()
                # The timeout also covers fetching the rows, which a slow network must not outlast.
                with suppress(TimeoutError):
                    worker, outcome = future.result(
                        _FETCH_SECONDS if future.done() else _COUNT_SECONDS
                    )
        if isinstance(outcome, str):
            raise InputError(
                f"the Dask worker at {worker} has {outcome}, and this is version {__version__}: "
                "install the same on every worker, and restart them"
            )
        if isinstance(outcome, StrategyError):
            raise outcome
        if isinstance(outcome, InputError):
            raise InputError(f"the Dask worker at {worker} cannot do this: {outcome}")
        return outcome


def _check_certificates(address: str) -> None:
    import dask

    for name in ("ca-file", "client.cert", "client.key"):
        setting = f"distributed.comm.tls.{name}"
        value = dask.config.get(setting, None)
        if not value and name != "client.key":  # the key may be in the certificate's file
            fault = "is not set"
        elif value and "\n" not in value and not Path(value).is_file():  # it may be the text itself
            fault = f"is {value!r}, which is not a file"
        else:
            continue
        raise InputError(
            f"{address!r} needs certificates, and {setting} {fault}: in Dask's configuration, set "
            "ca-file, client.cert and client.key under distributed.comm.tls, or in Python pass a "
            "Client that was made with security="
        )


@contextmanager
def _connect(scheduler: Scheduler) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask, which is in the cluster extra: in simlib's folder, run "
            'pip install ".[cluster]"'
        ) from None
    if isinstance(scheduler, Client):
        if scheduler.status != "running" or scheduler.asynchronous:
            raise InputError("scheduler must be a Client that is open, and not asynchronous")
        yield scheduler
        return
    example = "the address that `dask scheduler` prints, like tcp://127.0.0.1:8786"
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"scheduler must be a Dask Client or {example}, not {scheduler!r}")
    if scheduler.strip().startswith(("tls://", "wss://")):
        _check_certificates(scheduler)
    try:
        client = Client(scheduler.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError, OverflowError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {scheduler!r} ({error}): give {example}"
        ) from None
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close()


@contextmanager
def open_pool(game: Game, workers: object, scheduler: Scheduler) -> Iterator[Pool]:
    """The pool that was asked for: this machine's threads, or a cluster."""
    local = Pool(workers)
    if scheduler is None:
        yield local
        return
    with _connect(scheduler) as client:
        yield ClusterPool(client, game)

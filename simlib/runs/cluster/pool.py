"""A pool whose workers are those of a Dask cluster."""

import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from simlib import __version__
from simlib.core.game import Game
from simlib.inputs.errors import InputError, StrategyError
from simlib.runs.pool import Pool
from simlib.runs.provenance import installed_code
from simlib.runs.work import Piece, Work

CONNECT_SECONDS = 10
PATIENCE = 60  # seconds without any worker
_COUNT_SECONDS = 1  # between two counts of the workers

Scheduler = Any  # an address, or a `distributed.Client`


def _task() -> Callable[..., Any]:
    """What workers run. Being nested it travels by value, and so needs no simlib to start."""

    def simlib_piece(version: str, *order: Any) -> tuple[str, Any]:
        from distributed import get_worker

        try:
            import simlib

            found = f"simlib {simlib.__version__}"
        except (ImportError, AttributeError):
            found = "no simlib"
        if found != f"simlib {version}":
            return get_worker().address, found
        from simlib.runs.cluster.packing import perform

        return get_worker().address, perform(*order)

    return simlib_piece


class ClusterPool(Pool):
    piece_seconds = 0.3  # a task costs Dask some milliseconds

    def __init__(self, client: Any, game: Game) -> None:
        from simlib.runs.cluster.packing import Packer

        super().__init__(1)
        self.client, self._address = client, getattr(client.scheduler, "address", "")
        self._order = __version__, game.name, installed_code(game)
        self._packer, self._task, self._prepared = Packer(game.name), _task(), b""
        self._counted = self._last_had_workers = time.monotonic()

    @contextmanager
    def _explaining_loss(self) -> Iterator[None]:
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
        """The workers now, since they come and go."""
        threads, self._counted = self.client.nthreads(), time.monotonic()
        if threads:
            self.workers, self._last_had_workers = sum(threads.values()), self._counted
        elif self._counted - self._last_had_workers > PATIENCE:
            raise InputError(
                f"the Dask scheduler at {self._address} has had no worker for {PATIENCE} s: "
                f"start one with `dask worker {self._address}`"
            )
        return list(threads)

    def _submit(self, parcel: bytes, span: range, **where: Any) -> Any:
        with self._explaining_loss():
            return self.client.submit(self._task, *self._order, parcel, span, pure=False, **where)

    def prepare(self, work: Work) -> None:
        """Have every worker compile, which also finds any of another version before work starts."""
        if (parcel := self._packer.pack(work)) == self._prepared:
            return
        with self._explaining_loss():
            if not (workers := self._count_workers()):
                print(f"simlib: waiting for a worker to join {self._address}", file=sys.stderr)
            while not workers:
                time.sleep(0.2)
                workers = self._count_workers()
        loosely = {"allow_other_workers": True}  # or a task would wait for a dead worker for ever
        for future in [self._submit(parcel, range(0), workers=[at], **loosely) for at in workers]:
            self._result(future)
        self._prepared = parcel

    @contextmanager
    def _submitter(self, work: Work) -> Iterator[Callable[[range], Any]]:
        parcel = self._packer.pack(work)
        yield lambda span: self._submit(parcel, span)

    def _result(self, future: Any) -> tuple[Piece, float]:
        outcome = None
        with self._explaining_loss():
            while outcome is None:
                if time.monotonic() - self._counted > _COUNT_SECONDS:
                    self._count_workers()
                # The timeout also covers fetching the rows, which a slow network must not outlast.
                with suppress(TimeoutError):
                    worker, outcome = future.result(PATIENCE if future.done() else _COUNT_SECONDS)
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


@contextmanager
def _connected(scheduler: Scheduler) -> Iterator[Any]:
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
    with _connected(scheduler) as client:
        yield ClusterPool(client, game)

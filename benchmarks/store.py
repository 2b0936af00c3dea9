"""Stored runs: `python -m benchmarks.store`. Name sections to run only those: kills, length, cost.

It takes about six minutes of one core, and 300 MB in the temporary folder. Linux only.
"""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import simlib
from simlib import rulebook

GAME = "winnow"
_CHILD = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
_MEASURED = """
import json, re, sys, time, simlib
game, hands, out, moves = json.loads(sys.argv[1])
settings = {"strategies": "random", "seed": 1, "workers": 1, "moves": moves}
simlib.simulate(game, hands=10, out=out and out + "-warm", **settings)
began = time.perf_counter()
simlib.simulate(game, hands=hands, out=out, **settings)
seconds = time.perf_counter() - began
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(json.dumps([seconds, int(peak) * 1024]))
"""


def until(condition: Callable[[], object], seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s in vain")
        time.sleep(0.005)


def checksums(run: Any) -> dict[str, int]:
    """Of every row in order, by column, however the run is cut into parts."""
    sums: dict[str, int] = {}
    for rows in run.batches():
        for name, values in rows.items():
            numbers = values.cat.codes if values.dtype == "category" else values
            sums[name] = zlib.crc32(np.ascontiguousarray(numbers), sums.get(name, 0))
    return sums


def stored(out: Path) -> int:
    """How many units the manifest has."""
    with suppress(FileNotFoundError, IndexError):
        return json.loads((out / "_manifest.json").read_text())["chunks"][-1]["stop"]
    return 0


def command(hands: int, out: Path, *more: str) -> list[str]:
    words = f"simulate {GAME} --hands {hands} --strategy random --seed 1 --workers 1"
    return [*words.split(), "--out", str(out), *more]


def heed_ctrl_c() -> None:
    """A shell's background job ignores it, and so would that job's children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def interrupted(arguments: list[str], out: Path, how: signal.Signals, delay: float) -> bool:
    """Start Python, and signal it `delay` seconds after it begins on rows. Was it still at work?"""
    draft = out / "_draft-hands"
    draft.unlink(missing_ok=True)  # what a killed run left would look like a beginning
    with subprocess.Popen([sys.executable, *arguments], preexec_fn=heed_ctrl_c, **_CHILD) as child:
        try:
            until(lambda: draft.exists() or child.poll() is not None)
            time.sleep(delay)
        finally:
            child.send_signal(how)
    return child.returncode in (-how, 128 + how)


class Dask:
    """A real scheduler and workers, which listen on loopback alone."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        from distributed import Client

        self._folder, self._stack, self.log = folder, stack, folder / "log"
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(card))
        until(lambda: card.exists() and card.read_text().endswith("}"))
        self.address = json.loads(card.read_text())["address"]
        self.client = stack.enter_context(Client(self.address, timeout=60, set_as_default=False))

    def _start(self, *words: str, **environment: str) -> "subprocess.Popen[bytes]":
        quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with self.log.open("ab") as log:
            child = subprocess.Popen(
                [sys.executable, "-m", "dask", *words, *quiet],
                cwd=self._folder,
                env={**os.environ, **environment},
                stdout=log,
                stderr=log,
            )
        self._stack.callback(child.wait)
        self._stack.callback(child.kill)
        return child

    def worker(self, threads: int = 1, **environment: str) -> "subprocess.Popen[bytes]":
        before = set(self.client.nthreads())
        words = "--no-nanny", "--nthreads", str(threads), "--local-directory", str(self._folder)
        child = self._start("worker", self.address, *words, **environment)
        until(lambda: set(self.client.nthreads()) - before)
        return child

    def kill(self, worker: "subprocess.Popen[bytes]") -> None:
        before = len(self.client.nthreads())
        worker.kill()
        until(lambda: len(self.client.nthreads()) < before)


@contextmanager
def dask(folder: Path) -> Iterator[Dask]:
    with ExitStack() as stack:
        yield Dask(folder, stack)


def _measured(game: str, hands: int, out: Path | None, moves: bool = False) -> tuple[float, int]:
    """The seconds and the peak memory of a run in a new process."""
    order = json.dumps([game, hands, out and str(out), moves])
    done = subprocess.run([sys.executable, "-c", _MEASURED, order], capture_output=True, check=True)
    seconds, peak = json.loads(done.stdout)
    return seconds, peak


def kills(scratch: Path) -> Iterator[str]:
    yield "| broken by | times | hands | rows and estimates, against an unbroken run |"
    yield "| --- | --- | --- | --- |"
    dice, pilot = random.Random(1), 1_000_000
    hands = round(25 / _measured(GAME, pilot, scratch / "pilot")[0]) * pilot
    _measured(GAME, hands, scratch / "unbroken")
    unbroken = simlib.load(scratch / "unbroken")
    expected = checksums(unbroken)

    def verdict(what: str, times: int, out: Path) -> str:
        run = simlib.load(out)
        same = checksums(run) == expected and run.table.equals(unbroken.table)
        shutil.rmtree(out)
        return f"| {what} | {times} | {run.n:,} | {'equal' if same else 'DIFFERENT'} |"

    for what, how in (("SIGKILL", signal.SIGKILL), ("Ctrl-C", signal.SIGINT)):
        arguments = ["-m", "simlib", *command(hands, out := scratch / how.name)]
        times = sum(interrupted(arguments, out, how, dice.uniform(0, 1.6)) for _ in range(20))
        subprocess.run([sys.executable, *arguments], check=True, **_CHILD)
        yield verdict(what, times, out)
    with dask(scratch) as cluster:
        doomed, _ = cluster.worker(), cluster.worker()
        arguments = command(hands, out := scratch / "dask", "--scheduler", cluster.address)
        with subprocess.Popen([sys.executable, "-m", "simlib", *arguments], **_CHILD) as child:
            until(lambda: stored(out) > hands / 4 or child.poll() is not None)
            cluster.kill(doomed)
            times = int(stored(out) < hands)
        yield verdict("killing a Dask worker", times, out)


def length(scratch: Path) -> Iterator[str]:
    yield "| 10 to 100 million hands | seconds | ratio | peak MB | ratio |"
    yield "| --- | --- | --- | --- | --- |"
    for what, keep, moves, fewer in (
        ("not stored", False, False, 1),
        ("stored", True, False, 1),
        ("stored with moves, 1 to 10 million", True, True, 10),
    ):
        (short, small), (long, large) = (
            _measured(GAME, hands // fewer, scratch / f"{hands}-{moves}" if keep else None, moves)
            for hands in (10**7, 10**8)
        )
        times = f"{short:.1f} to {long:.1f} | {long / short:.1f}×"
        memory = f"{small / 1e6:.0f} to {large / 1e6:.0f} | {large / small:.2f}×"
        yield f"| {what} | {times} | {memory} |"


def _processor_seconds(game: str, hands: int, **settings: Any) -> float:
    """Of all threads, since a spare core would hide the writing."""
    began = time.process_time()
    simlib.simulate(game, hands=hands, strategies="random", seed=1, workers=1, **settings)
    return time.process_time() - began


def cost(scratch: Path) -> Iterator[str]:
    yield "| random play | µs a row | storing adds, µs | ratio | bytes a row |"
    yield "| --- | --- | --- | --- | --- |"
    out = scratch / "cost"
    for game, cards in [*((game, False) for game in rulebook.GAMES), ("scribblage", True)]:
        _processor_seconds(game, 10, cards=cards, out=out)
        hands = round(0.6 * 10**5 / _processor_seconds(game, 10**5, cards=cards))
        pairs = []
        for _ in range(3):
            shutil.rmtree(out)
            pairs.append([_processor_seconds(game, hands, cards=cards, out=o) for o in (None, out)])
        rows = hands * simlib.load(out).players
        plain, kept = (median(side) * 1e6 / rows for side in zip(*pairs, strict=True))
        size = sum(path.stat().st_size for path in out.rglob("*.parquet")) / rows
        shutil.rmtree(out)
        figures = f"{plain:.2f} | {kept - plain:.2f} | {kept / plain:.2f}× | {size:.1f}"
        yield f"| {game}{', with cards' * cards} | {figures} |"


def main() -> None:
    for section in (kills, length, cost):
        if section.__name__ in (sys.argv[1:] or [section.__name__]):
            with tempfile.TemporaryDirectory() as scratch:
                for line in section(Path(scratch)):
                    print(line, flush=True)
            print()


if __name__ == "__main__":
    main()

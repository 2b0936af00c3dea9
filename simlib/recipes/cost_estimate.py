"""How long runs will take and how much they will store, from small ones in a temporary folder."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from simlib.commands import solve, train, tune
from simlib.inputs.arguments import EFFORTS
from simlib.inputs.errors import InputError
from simlib.probability.question import NoCasesError
from simlib.recipes.batch_folder import BatchFolder
from simlib.recipes.task import FEWEST, ONE_FILE, Task
from simlib.runs.store.folder import Folder

SECONDS = 0.1  # of work, which is enough to time
MOST_PILOTS = 8  # for one sweep; its other points take the rates of the nearest
_GROWTH = 8
_WEIGHTS_BYTES = 500_000


class Cost(NamedTuple):
    seconds: float
    bytes: float


class _Rate(NamedTuple):
    """The cost of one unit of `_work`, and the `fixed` bytes that any run takes."""

    seconds: float
    bytes: float = 0
    fixed: float = 0


def _work(task: Task, **changes: Any) -> float:
    given = task.arguments | changes
    if task.unit is None:
        return EFFORTS[given.get("effort", "standard")]
    rounds = (
        given["generations"] * tune.POPULATION + tune.FINAL_ROUNDS if "generations" in given else 1
    )
    return float(given[task.unit] * rounds)


def _folder_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def _run_pilot(task: Task, workers: object, **changes: object) -> Cost:
    with TemporaryDirectory(prefix="simlib-") as folder:
        began = time.perf_counter()
        try:
            result = task.call(out=folder, workers=workers, **changes)
        except NoCasesError:  # a pilot can be too small to meet the condition of `odds`
            return Cost(time.perf_counter() - began, 0)
        seconds = vars(result).get("seconds", time.perf_counter() - began)
        return Cost(seconds, _folder_bytes(Path(folder)) + len(result.to_json()))


def _measure_rate(task: Task, workers: object) -> _Rate:
    """Time small runs of a task. The first never counts, since it may have had to compile."""
    small: dict[str, object] = {"effort": "quick"} if "effort" in task.arguments else {}
    if task.unit is None:
        _, cost = (_run_pilot(task, workers, **small) for _ in range(2))
        return _Rate(cost.seconds / _work(task, **small), fixed=cost.bytes)
    small = {"until_decided": False, "precision": None}
    small |= {"generations": 1} if "generations" in task.arguments else {}
    n = 1
    asked = max(task.arguments[task.unit], FEWEST)
    cost = _run_pilot(task, workers, **small, **{task.unit: n})
    while n < asked and (n == 1 or cost.seconds < SECONDS):
        before, less = cost, n
        n = min(n * (FEWEST if cost.seconds > SECONDS / FEWEST else _GROWTH), asked)
        cost = _run_pilot(task, workers, **small, **{task.unit: n})
    seconds = cost.seconds / _work(task, **small, **{task.unit: n})
    each = max(cost.bytes - before.bytes, 0) / (n - less) if task.command == "simulate" else 0
    return _Rate(seconds, each, max(cost.bytes - each * n, 0))


def _cost_so_far(task: Task, batch: BatchFolder | None) -> Cost:
    """What an unfinished or smaller run has already done."""
    with suppress(InputError, OSError):
        if batch and (manifest := (folder := Folder(batch.path / task.folder)).manifest()):
            return Cost(sum(chunk.seconds for chunk in manifest.chunks), _folder_bytes(folder.path))
    return Cost(0, 0)


def costs(tasks: Sequence[Task], batch: BatchFolder | None, workers: object) -> list[Cost | None]:
    """What is left of each of one table's runs. A study has no small size, and so no estimate."""
    rates: dict[object, _Rate] = {}
    found: list[Cost | None] = []
    for place, task in enumerate(tasks):
        if task.command == "study" or (task.command in ONE_FILE and not task.unit):
            usual = solve.MINUTES if task.command == "solve" else train.MINUTES
            minutes = float(task.arguments.get("minutes", usual))
            found.append(None if task.command == "study" else Cost(60 * minutes, _WEIGHTS_BYTES))
            continue
        stretch = place * MOST_PILOTS // len(tasks)
        kind = stretch, task.game.name, task.unit, *(one.rollouts for one in task.specs)
        if kind not in rates:
            rates[kind] = _measure_rate(task, workers)
        rate = rates[kind]
        work = _work(task)
        spent = _cost_so_far(task, batch)
        seconds, size = rate.seconds * work, rate.fixed + rate.bytes * work
        found.append(Cost(max(seconds - spent.seconds, 0), max(size - spent.bytes, 0)))
    return found

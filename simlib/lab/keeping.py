"""`out` and `scheduler` for the commands that add up tallies, and their results as plain data."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import pandas as pd

from simlib.charts.kinds import from_json
from simlib.lab.display import strict
from simlib.lab.request import read_seed
from simlib.lab.result import Result
from simlib.runs.cluster import Scheduler, hired
from simlib.runs.crew import Crew
from simlib.runs.store.folder import Folder, Place
from simlib.runs.store.ledger import Ledger
from simlib.runs.store.plan import Plan, opened

R = TypeVar("R", bound=Result)


def seed_for(out: Place | None, seed: object) -> int:
    """The seed given, or that of the run in `out`, or a fresh one."""
    stored = None if out is None or seed is not None else Folder(out).manifest()
    return stored.seed if stored else read_seed(seed)


def carry_out(
    plan: Plan, task: Callable[[Crew], R], out: Place | None, workers: object, scheduler: Scheduler
) -> R:
    """`task` with the crew that was asked for, which keeps its work in `out` if that is given."""
    with hired(plan.job.game, workers, scheduler) as crew:
        if out is None:
            return task(crew)
        with opened(folder := Folder(out), plan, crew) as manifest:
            ledger = Ledger(folder, manifest, plan.code, crew)
            try:
                result = task(ledger)
                ledger.keep(as_data(result))
            finally:
                ledger.save()
            return result


def _columns(frame: pd.DataFrame) -> list[dict[str, Any]]:
    def cell(value: Any) -> Any:
        return str(value) if isinstance(value, float) and not math.isfinite(value) else value

    return [
        {"name": name, "real": values.dtype == float, "values": list(map(cell, values.tolist()))}
        for name, values in frame.items()
    ]


def _frame(columns: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(
        {c["name"]: list(map(float, c["values"])) if c["real"] else c["values"] for c in columns}
    )


def as_data(result: Result) -> dict[str, Any]:
    frames = {key: item for key, item in result._keys.items() if isinstance(item, pd.DataFrame)}
    return {
        "title": result._title,
        "notes": result._notes,
        "table": _columns(result.table),
        "keys": strict({**result._keys, **dict.fromkeys(frames)}),
        "frames": {key: _columns(frame) for key, frame in frames.items()},
        "chart": strict(result._chart().to_json()) if result._chart else None,
    }


def from_data(kind: type[R], data: dict[str, Any]) -> R:
    keys = {**data["keys"], **{key: _frame(columns) for key, columns in data["frames"].items()}}
    if hidden := [key for key in keys if key.startswith("_") or hasattr(kind, key)]:
        raise ValueError(f"a result cannot have the key {hidden[0]!r}")
    chart: Any = data["chart"] and from_json(data["chart"])
    notes = [str(note) for note in data["notes"]]
    return kind(_frame(data["table"]), str(data["title"]), notes, chart and (lambda: chart), **keys)

"""Results as plain data, and the folder that keeps those of the commands that add up tallies."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import pandas as pd

from simlib.charts.kinds import from_json
from simlib.parallel.pool import Pool
from simlib.results.display import json_ready
from simlib.results.result import Result
from simlib.runs.cluster.pool import Scheduler, open_pool
from simlib.runs.store.folder import Folder, Place
from simlib.runs.store.resumable_pool import ResumablePool
from simlib.runs.store.resuming import StoredRequest, open_for_writing

R = TypeVar("R", bound=Result)


def run_stored(
    request: StoredRequest,
    task: Callable[[Pool], R],
    out: Place | None,
    workers: object,
    scheduler: Scheduler,
) -> R:
    """`task` with the pool that was asked for, which keeps its work in `out` if that is given."""
    with open_pool(request.job.game, workers, scheduler) as pool:
        if out is None:
            return task(pool)
        with open_for_writing(folder := Folder(out), request, pool) as manifest:
            resumable = ResumablePool(folder, manifest, request.code.digest, pool)
            try:
                result = task(resumable)
                resumable.keep(as_data(result))
            finally:
                resumable.save()
            return result


def _encode_frame(frame: pd.DataFrame) -> list[dict[str, Any]]:
    def cell(value: Any) -> Any:
        return str(value) if isinstance(value, float) and not math.isfinite(value) else value

    return [
        {"name": name, "real": values.dtype == float, "values": list(map(cell, values.tolist()))}
        for name, values in frame.items()
    ]


def _decode_frame(columns: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(
        {c["name"]: list(map(float, c["values"])) if c["real"] else c["values"] for c in columns}
    )


def as_data(result: Result) -> dict[str, Any]:
    frames = {key: item for key, item in result._keys.items() if isinstance(item, pd.DataFrame)}
    return {
        "title": result._title,
        "notes": result._notes,
        "table": _encode_frame(result.table),
        "keys": json_ready({**result._keys, **dict.fromkeys(frames)}),
        "frames": {key: _encode_frame(frame) for key, frame in frames.items()},
        "chart": json_ready(result._chart().to_json()) if result._chart else None,
    }


def from_data(kind: type[R], data: dict[str, Any]) -> R:
    keys = {
        **data["keys"],
        **{key: _decode_frame(columns) for key, columns in data["frames"].items()},
    }
    if hidden := [key for key in keys if key.startswith("_") or hasattr(kind, key)]:
        raise ValueError(f"a result cannot have the key {hidden[0]!r}")
    chart: Any = data["chart"] and from_json(data["chart"])
    notes = [str(note) for note in data["notes"]]
    return kind(
        _decode_frame(data["table"]), str(data["title"]), notes, chart and (lambda: chart), **keys
    )

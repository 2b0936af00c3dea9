"""Estimates laid out for a table or a chart."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from simlib.charts.kinds import Series
from simlib.stats.intervals import Estimate
from simlib.studies.study import DataTable

Label = TypeVar("Label", bound=Hashable)


def _ends(estimates: Iterable[Estimate]) -> np.ndarray:
    """The values, the lows and the highs."""
    return np.array(list(estimates), float).reshape(-1, 3).T


def _estimate_columns(
    name: str, estimates: Iterable[Estimate], prefix: str
) -> dict[str, np.ndarray]:
    values, lows, highs = _ends(estimates)
    start = prefix.format(name)
    return {name: values, f"{start}low": lows, f"{start}high": highs}


def frame(rows: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """A table in which each Estimate `x` is followed by `x_low` and `x_high`."""
    table: dict[str, object] = {}
    for name, first in rows[0].items():
        cells = [row[name] for row in rows]
        table |= (
            _estimate_columns(name, cells, "{}_") if isinstance(first, Estimate) else {name: cells}
        )
    return pd.DataFrame(table)


def frame_by(
    heading: str, columns: Mapping[str, Mapping[Label, Estimate]], prefix: str = "{}_"
) -> pd.DataFrame:
    """As `frame`, but from columns of estimates by label, with the labels under `heading`.

    `prefix` comes before `low` and `high`, with {} for the name of the column.
    """
    labels = list(next(iter(columns.values())))
    table: dict[str, object] = {heading: labels}
    for name, column in columns.items():
        table |= _estimate_columns(name, [column[label] for label in labels], prefix)
    return pd.DataFrame(table)


def series(name: str, estimates: Iterable[Estimate]) -> Series:
    """Estimates as one series of a chart."""
    return Series(name, *_ends(estimates))


def crib_table(
    title: str, corner: str, rows: Mapping[str, Mapping[Any, Any]], places: int | None = None
) -> DataTable:
    """Round figures, by row and then by column: to so many places, or else as percentages."""

    def cell(figure: Any) -> float:
        value = float(figure.value if isinstance(figure, Estimate) else figure)
        value *= 100 if places is None else 1
        return round(value, places or None) if math.isfinite(value) else value

    heads = list(next(iter(rows.values())))
    cells = [[name, *(cell(row[head]) for head in heads)] for name, row in rows.items()]
    frame = pd.DataFrame(cells, columns=[corner, *map(str, heads)])
    return DataTable(title, frame, places=places or 0)

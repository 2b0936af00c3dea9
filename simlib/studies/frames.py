"""Estimates laid out for a table or a chart."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

import pandas as pd

from simlib.charts.kinds import Series
from simlib.stats.intervals import Estimate

Label = TypeVar("Label", bound=Hashable)


def frame(rows: Iterable[Mapping[str, object]], prefix: str = "{}_") -> pd.DataFrame:
    """A table in which each Estimate is followed by the ends of its interval.

    Those are headed `low` and `high` after `prefix`, in which {} stands for the estimate's name.
    """
    spread = []
    for row in rows:
        cells: dict[str, object] = {}
        for name, cell in row.items():
            if isinstance(cell, Estimate):
                start = prefix.format(name)
                cells |= {name: cell.value, f"{start}low": cell.low, f"{start}high": cell.high}
            else:
                cells[name] = cell
        spread.append(cells)
    return pd.DataFrame(spread)


def frame_by(
    heading: str, columns: Mapping[str, Mapping[Label, Estimate]], prefix: str = "{}_"
) -> pd.DataFrame:
    """`frame` for columns of estimates by label, with the labels under `heading`."""
    rows = [
        {heading: label, **{name: column[label] for name, column in columns.items()}}
        for label in next(iter(columns.values()))
    ]
    return frame(rows, prefix)


def series(name: str, estimates: Iterable[Estimate]) -> Series:
    values, lows, highs = [], [], []
    for value, low, high in estimates:
        values.append(value)
        lows.append(low)
        highs.append(high)
    return Series(name, values, lows, highs)

"""A result that has a row for each group: how it is printed and drawn."""

import math
import shutil
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from simlib.charts.kinds import Chart, Dots, Heatmap, Lines, Series
from simlib.results.display import as_text, format_table, paragraph
from simlib.results.result import Result

SHOWN = 30  # groups, in print and in a chart
LONGEST_SIDE = 32  # of a heat map
_MOST_SERIES = 4
_MOST_DOTS = 8  # of a key that is a number; more make a line


def free_names(names: Sequence[object], taken: Iterable[str]) -> list[str]:
    """Each key's name as text. One that is taken gains underscores until it is free."""
    texts = [str(name) for name in names]
    used = set(taken)
    columns = []
    for text in texts:
        column = text
        while column in used or (column != text and column in texts):
            column += "_"
        used.add(column)
        columns.append(column)
    return columns


def _key_text(value: object) -> str:
    """A key's value in full, since a key names a group and measures nothing."""
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


class GroupedResult(Result):
    """`.table` has the keys of each group, and then its `n`, `value`, `low` and `high`."""

    def __init__(
        self,
        table: pd.DataFrame,
        by: Sequence[str],
        label: str,
        is_share: bool,
        title: str,
        notes: Sequence[str],
        **keys: Any,
    ) -> None:
        """`label` says what the values are. Keys that are categories keep their order in charts."""
        self._by = list(by)
        self._label = label
        self._is_share = is_share
        table = table.reset_index(drop=True)
        self._levels = {key: pd.Categorical(table[key]).remove_unused_categories() for key in by}
        table = table.astype({key: one.categories.dtype for key, one in self._levels.items()})
        super().__init__(table, title, notes, self._make_chart, **keys)
        if len(table) > SHOWN:
            self._prepend_notes(
                [f"These are the {SHOWN} commonest of {len(table):,}: see .table, or its CSV."]
            )

    def _commonest(self) -> pd.DataFrame:
        return self.table.loc[self.table["n"].nlargest(SHOWN).index.sort_values()]

    def _key_texts(self, table: pd.DataFrame) -> pd.DataFrame:
        texts = {key: list(map(_key_text, table[key].tolist())) for key in self._by}
        return pd.DataFrame(texts, index=range(len(table)))

    def _names(self, key: str) -> list[str]:
        return list(map(_key_text, self._levels[key].categories))

    def _grid(self, column: str, keys: Sequence[str]) -> np.ndarray:
        grid = np.full([len(self._levels[key].categories) for key in keys], np.nan)
        grid[tuple(self._levels[key].codes for key in keys)] = self.table[column]
        return grid

    @property
    def _zero(self) -> int | None:
        """0, to mark in a chart, if there are values on both sides of it."""
        return 0 if self.table["value"].min() < 0 < self.table["value"].max() else None

    def _heat_map(self) -> Chart:
        grid = self._grid("value", self._by)
        (rows, columns), (down, across) = map(self._names, self._by), self._by
        labels = down, across, self._label
        return Heatmap(
            self._title, rows, columns, grid, *labels, self._zero, percent=self._is_share
        )

    def _dots(self, columns: Sequence[str], label: str, reference: float | None = None) -> Chart:
        """A row for each of the commonest groups. `columns` has an estimate and its interval."""
        some = self._commonest()
        labels = [", ".join(row) or "all" for row in self._key_texts(some).to_numpy().tolist()]
        series = Series(columns[0], *(some[column] for column in columns))
        title = self._title + (f", the {SHOWN} commonest" if len(self.table) > SHOWN else "")
        return Dots(title, labels, series, label, reference, percent=self._is_share)

    def _labels(self, key: str) -> list[str]:
        """Each value of a key, after the key's name where it says little alone."""
        names = self._names(key)
        if not is_numeric_dtype(self._levels[key].categories):
            return names
        return [f"{key}{' ' if key.isidentifier() else ': '}{name}" for name in names]

    def _series_chart(self, along: str, apart: str | None = None) -> Chart | None:
        """The values along one key, with a series for each of another's; None if too many."""
        keys = [apart, along] if apart else [along]
        grids = [np.atleast_2d(self._grid(end, keys)) for end in ("value", "low", "high")]
        rows = zip(self._labels(apart) if apart else [""], *grids, strict=True)
        series = [Series(name, *ends) for name, *ends in rows]
        steps = self._levels[along].categories
        rest = self._label, self._zero
        is_scale = is_numeric_dtype(steps) and not is_bool_dtype(steps) and np.isfinite(steps).all()
        if is_scale and len(steps) > _MOST_DOTS:
            return Lines(self._title, steps, series, along, *rest, percent=self._is_share)
        if len(steps) <= SHOWN:
            return Dots(self._title, self._labels(along), series, *rest, percent=self._is_share)
        return None

    def _make_chart(self) -> Chart:
        """With intervals, unless two keys both have many values."""
        sizes = {key: len(levels.categories) for key, levels in self._levels.items()}
        keys = sorted(sizes, key=lambda key: -sizes[key])
        has_series = len(keys) == 1 or (len(keys) == 2 and sizes[keys[1]] <= _MOST_SERIES)
        if has_series and (chart := self._series_chart(*keys)):
            return chart
        if len(keys) == 2 and sizes[keys[0]] <= LONGEST_SIDE:
            return self._heat_map()
        return self._dots(["value", "low", "high"], self._label, self._zero)

    def _display_table(self) -> pd.DataFrame:
        some = self._commonest()
        return self._key_texts(some).join(format_table(some.drop(columns=self._by)))

    def _for_json(self) -> pd.DataFrame:
        """The table with infinite keys as text: JSON has no infinity, and null names no group."""
        table = self.table.copy()
        for key in self._by:
            cells = [str(one) if one in (math.inf, -math.inf) else one for one in table[key]]
            table[key] = pd.Series(cells, dtype=object)
        return table

    def __repr__(self) -> str:
        width = shutil.get_terminal_size().columns
        heading, notes = paragraph([self._title], width), paragraph(self._notes, width)
        table = as_text(self._display_table(), self._number_columns())
        return "\n\n".join(filter(None, [heading, table, notes]))

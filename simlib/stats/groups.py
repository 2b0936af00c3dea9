"""Means by group, with 95% intervals, from rows that come in batches and in clusters.

Rows of one cluster, such as a deal or a match, may be correlated. Only sums are kept.
"""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from simlib.stats.intervals import clustered_rate_interval, t_interval

_ROUNDING = 1e-12  # of a sum of squares: a smaller spread is none


def _add_rows(total: np.ndarray, more: np.ndarray) -> np.ndarray:
    """The sum of two tables by group, of which `more` may have further groups."""
    more[: len(total)] += total
    return more


class GroupMeans:
    """Where a group has h rows in a cluster, and y is their sum, it keeps the sums of a `Ratio`."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._keys: list[pd.DataFrame] = []
        self._sizes = np.zeros((0, 3))  # by group: clusters, h and hh
        self._sums: dict[Hashable, np.ndarray] = {}  # by column and group: y, yy and yh

    def _groups_of(self, keys: pd.DataFrame) -> np.ndarray:
        """Each row's group, numbered as they are met; -1 where a key is missing."""
        if not len(keys.columns):
            self._numbers[()] = 0
            return np.zeros(len(keys), int)
        local = keys.groupby(list(keys), observed=True, sort=False).ngroup().fillna(-1).astype(int)
        firsts = local.reset_index(drop=True).drop_duplicates()
        firsts = firsts[firsts >= 0]
        examples = keys.iloc[firsts.index]
        known = len(self._numbers)
        numbers = np.full(len(firsts) + 1, -1)
        for place, key in zip(firsts, examples.itertuples(index=False, name=None), strict=True):
            numbers[place] = self._numbers.setdefault(key, len(self._numbers))
        self._keys.append(examples[numbers[firsts] >= known])
        return numbers[local]

    def add(
        self, keys: pd.DataFrame, clusters: np.ndarray, columns: Mapping[Hashable, np.ndarray]
    ) -> None:
        """Add whole clusters. A column that a batch lacks is 0 in it."""
        groups = self._groups_of(keys)
        kept, count = groups >= 0, len(self._numbers)
        cell_of, cells = pd.factorize(pd.factorize(clusters[kept])[0] * count + groups[kept])
        h = np.bincount(cell_of)

        def by_group(*terms: np.ndarray) -> np.ndarray:
            sums = [np.bincount(cells % max(count, 1), term, count) for term in terms]
            return np.stack(sums, axis=1, dtype=float)

        self._sizes = _add_rows(self._sizes, by_group(np.ones(len(h)), h, h * h))
        for name, values in columns.items():
            y = np.bincount(cell_of, values[kept].astype(float))
            before = self._sums.get(name, self._sizes[:0])
            self._sums[name] = _add_rows(before, by_group(y, y * y, y * h))

    def keys(self) -> pd.DataFrame:
        """A row for each group, with the type that each key had."""
        if not self._keys:
            return pd.DataFrame(index=range(len(self._numbers)))
        return pd.concat([one for one in self._keys if len(one)] or self._keys, ignore_index=True)

    @property
    def sizes(self) -> np.ndarray:
        return self._sizes[:, 1].astype(np.int64)

    def _sums_of(self, name: Hashable) -> np.ndarray:
        return _add_rows(self._sums[name], np.zeros_like(self._sizes))

    def totals(self, name: Hashable) -> np.ndarray:
        return self._sums_of(name)[:, 0]

    def estimates(self, name: Hashable, is_rate: bool) -> np.ndarray:
        """A row of (mean, low, high) for each group."""
        clusters, h, hh = self._sizes.T
        y, yy, yh = self._sums_of(name).T
        means = y / h
        squares = yy - 2 * means * yh + means**2 * hh
        squares[squares < _ROUNDING * yy] = 0
        variances = squares * clusters / np.maximum(clusters - 1, 1) / h**2
        interval = clustered_rate_interval if is_rate else t_interval
        figures = zip(means.tolist(), variances.tolist(), map(int, clusters), strict=True)
        return np.array([interval(*one) for one in figures]).reshape(-1, 3)

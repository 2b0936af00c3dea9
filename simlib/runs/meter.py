"""Rows of facts turned into sums, from which every mean and rate gets its interval."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from simlib.core.jit import kernel
from simlib.core.records import Record
from simlib.core.state import Layout

_STRETCH = 64  # rows that stay in the fastest cache between two passes


class Metric(NamedTuple):
    player: int
    fact: str
    level: str | None  # for a category
    is_rate: bool
    place: int  # in a meter's sums


@kernel
def _add_up(rows: Any, lengths: Any, spread: Any, sums: Any, moments: Any) -> None:
    """Sum each unit's rows into `sums`, and those into `moments`. A lone row of `sums` is reused.

    `spread` has the column of each category, and the place where the counts of its levels begin.
    """
    columns, width, row, slot = rows.shape[1], sums.shape[1], 0, 0
    totals, squares, products = moments[0], moments[1], moments[2]
    while row < len(rows):
        unit = sums[slot if len(sums) > 1 else 0]
        length = lengths[slot] if len(lengths) else 1
        for place in range(width):
            unit[place] = 0
        for _ in range(length):
            facts = rows[row]
            for column in range(columns):
                unit[column] += facts[column]
            for category in range(len(spread)):
                unit[spread[category, 1] + facts[spread[category, 0]]] += 1
            row += 1
        unit[width - 1] = length
        for place in range(width):
            totals[place] += unit[place]
            squares[place] += unit[place] * unit[place]
            products[place] += unit[place] * length
        slot += 1


@kernel
def _add_lone_rows(rows: Any, spread: Any, moments: Any) -> None:
    """The same where each row is a unit, which needs a third of the work."""
    columns, width = rows.shape[1], moments.shape[1]
    totals, squares, products = moments[0], moments[1], moments[2]
    for first in range(0, len(rows), _STRETCH):
        stretch = rows[first : first + _STRETCH]
        for row in range(0, len(stretch) - 1, 2):
            one, other = stretch[row], stretch[row + 1]
            for column in range(columns):
                totals[column] += one[column] + other[column]
                squares[column] += one[column] * one[column] + other[column] * other[column]
        for column in range(columns * (len(stretch) % 2)):
            totals[column] += stretch[-1, column]
            squares[column] += stretch[-1, column] * stretch[-1, column]
        for row in range(len(stretch)):
            for category in range(len(spread)):
                level = stretch[row, np.uint64(spread[category, 0])]
                totals[np.uint64(spread[category, 1] + level)] += 1
    totals[width - 1] = len(rows)
    for place in range(width):
        products[place] = totals[place]
        squares[place] = squares[place] if place < columns else totals[place]


class Meter:
    """Measures rows of one kind of facts. A unit's last sum is its number of rows."""

    def __init__(self, facts: type[Record], players: int) -> None:
        specs = facts.fields()
        self.columns = width = players * len(specs)
        self.metrics: list[Metric] = []
        spread = []
        for player in range(players):
            for column, (name, spec) in enumerate(specs.items(), player * len(specs)):
                if not spec.levels:
                    self.metrics.append(Metric(player, name, None, spec.is_flag, column))
                    continue
                spread.append((column, width))
                levels = enumerate(spec.levels, width)
                self.metrics += [Metric(player, name, level, True, at) for at, level in levels]
                width += len(spec.levels)
        self.width, self._spread = width + 1, np.array(spread, np.int64)

    def measure(self, rows: Any, lengths: Any = (), each: bool = False) -> tuple[Any, Any]:
        """The sums of y, of y squared and of y times the length; and if `each`, every unit's y.

        `lengths` are how many rows each unit has, if not one.
        """
        matrix = rows.view(np.int32).reshape(len(rows), self.columns)
        lengths = np.array(lengths, np.int64)
        units = len(lengths) or len(rows)
        sums = np.empty((units if each else 1, self.width), np.int64)
        moments = np.zeros((3, self.width), np.int64)
        if each or len(lengths):
            _add_up(matrix, lengths, self._spread, sums, moments)
        else:
            _add_lone_rows(matrix, self._spread, moments)
        return moments, sums


@cache
def meters_of(layout: Layout, players: int) -> tuple[Meter, Meter]:
    """For hands, and for matches."""
    return Meter(layout.facts, players), Meter(layout.match_facts, players)

"""A tally: the sums of a run's facts, from which every mean and rate gets its interval."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from simlib.compiler.kernels import kernel
from simlib.core.facts import Fact
from simlib.core.state import Layout
from simlib.runs.chains import count_chains
from simlib.runs.job import Rows, TableName
from simlib.stats.intervals import Ratio, covariance

_STRETCH = 64  # rows that stay in the fastest cache between two passes


class Metric(NamedTuple):
    """One mean or rate that a run reports for one player."""

    player: int
    fact: str
    level: str | None  # for a category
    is_rate: bool
    place: int  # in a row of sums


@kernel
def _add_up(rows: Any, lengths: Any, categories: Any, sums: Any, moments: Any) -> None:
    """Sum each unit's rows into `sums`, and those into `moments`. A lone row of `sums` is reused.

    `categories` has the column of each, and the place where the counts of its levels begin.
    """
    columns = rows.shape[1]
    width = sums.shape[1]
    row = 0
    slot = 0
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
            for category in range(len(categories)):
                unit[categories[category, 1] + facts[categories[category, 0]]] += 1
            row += 1
        unit[width - 1] = length
        for place in range(width):
            totals[place] += unit[place]
            squares[place] += unit[place] * unit[place]
            products[place] += unit[place] * length
        slot += 1


@kernel
def _add_lone_rows(rows: Any, categories: Any, moments: Any) -> None:
    """Sum rows into `moments` where each is a unit, with a third of the work of `_add_up`."""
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
            for category in range(len(categories)):
                level = stretch[row, np.uint64(categories[category, 0])]
                totals[np.uint64(categories[category, 1] + level)] += 1
    totals[width - 1] = len(rows)
    for place in range(width):
        products[place] = totals[place]
        squares[place] = squares[place] if place < columns else totals[place]


class FactSums:
    """The layout of one table's facts in a row of sums. A unit's last sum counts its rows."""

    def __init__(self, facts: Mapping[str, Fact], players: int) -> None:
        self.columns = width = players * len(facts)
        self.metrics: list[Metric] = []
        categories = []
        for player in range(players):
            for column, (name, fact) in enumerate(facts.items(), player * len(facts)):
                if not fact.levels:
                    self.metrics.append(Metric(player, name, None, fact.is_flag, column))
                    continue
                categories.append((column, width))
                levels = enumerate(fact.levels, width)
                self.metrics += [Metric(player, name, level, True, at) for at, level in levels]
                width += len(fact.levels)
        self.width = width + 1
        self._categories = np.array(categories, np.int64)

    def add_up(self, rows: Any, lengths: Any = (), each: bool = False) -> tuple[Any, Any]:
        """The sums of y, of y squared and of y times the length; and if `each`, every unit's y.

        `lengths` are how many rows each unit has, if not one.
        """
        matrix = rows.view(np.int32).reshape(len(rows), self.columns)
        lengths = np.array(lengths, np.int64)
        units = len(lengths) or len(rows)
        sums = np.empty((units if each else 1, self.width), np.int64)
        moments = np.zeros((3, self.width), np.int64)
        if each or len(lengths):
            _add_up(matrix, lengths, self._categories, sums, moments)
        else:
            _add_lone_rows(matrix, self._categories, moments)
        return moments, sums


Shape = Mapping[TableName, FactSums]  # for the hands and then, in a run of matches, the matches


@cache
def shape_of(layout: Layout, players: int, in_match: bool) -> Shape:
    """The layout of the sums for each table of a run."""
    hands = FactSums(layout.facts.fields(), players)
    if not in_match:
        return {"hands": hands}
    return {"hands": hands, "matches": FactSums(layout.match_facts.fields(), players)}


def _by_table(shape: Shape, numbers: Any) -> dict[TableName, Any]:
    """Split a flat list of numbers into three rows of sums for each table."""
    ends = np.cumsum([3 * sums.width for sums in shape.values()])
    parts = np.split(np.array(numbers, object), ends)
    return {table: part.reshape(3, -1) for table, part in zip(shape, parts, strict=False)}


@dataclass(frozen=True)
class Tally:
    """Reads a run's sums from `numbers`, the flat list that pools add up and folders store."""

    shape: Shape
    numbers: Any
    by_chain: bool = False  # whether squares were taken of each chain's sum, and not each unit's

    @staticmethod
    def length(shape: Shape) -> int:
        return 2 + 3 * sum(sums.width for sums in shape.values())

    @classmethod
    def of_rows(cls, shape: Shape, rows: Rows) -> "Tally":
        moments = [found.ravel() for found, _ in _sum_tables(shape, rows)]
        return cls(shape, np.concatenate([[len(rows.span), rows.decisions], *moments]))

    @classmethod
    def of_chain(cls, shape: Shape, rows: Rows) -> "Tally":
        """The tally of rows that are correlated, and so count as one unit in an interval."""
        tables = {"hands": rows.hands, "matches": rows.matches}
        moments = [
            sums.add_up(tables[name], [len(tables[name])])[0] for name, sums in shape.items()
        ]
        return cls(
            shape, np.concatenate([[len(rows.span), rows.decisions], *map(np.ravel, moments)])
        )

    @cached_property
    def _independent_units(self) -> int:
        return count_chains(self.units) if self.by_chain else self.units

    @property
    def units(self) -> int:
        return int(self.numbers[0])

    @property
    def decisions(self) -> int:
        return int(self.numbers[1])

    @cached_property
    def _moments(self) -> dict[TableName, Any]:
        return _by_table(self.shape, self.numbers[2:])

    def count(self, table: TableName) -> int:
        """How many hands or matches were played."""
        return int(self._moments[table][0, -1])

    def ratio(self, table: TableName, metric: Metric) -> Ratio:
        moments = self._moments[table]
        return Ratio(
            *map(int, (self._independent_units, *moments[:, metric.place], *moments[:2, -1]))
        )


def _sum_tables(shape: Shape, rows: Rows, each: bool = False) -> Iterator[tuple[Any, Any]]:
    yield shape["hands"].add_up(rows.hands, rows.matches["hands"][:, 0], each)
    if "matches" in shape:
        yield shape["matches"].add_up(rows.matches, (), each)


@dataclass(frozen=True)
class PairedTally:
    """The sums for the same deals played two ways: a tally for each, then cross products."""

    shape: Shape
    numbers: Any

    @classmethod
    def of_rows(cls, shape: Shape, base: Rows, changed: Rows) -> "PairedTally":
        tallies = [Tally.of_rows(shape, rows).numbers for rows in (base, changed)]
        pairs = zip(_sum_tables(shape, base, True), _sum_tables(shape, changed, True), strict=True)
        crosses = [
            np.concatenate([np.einsum("uw,uw->w", a, b), b[:, -1] @ a, a[:, -1] @ b])
            for (_, a), (_, b) in pairs
        ]
        return cls(shape, np.concatenate([*tallies, *crosses]))

    @cached_property
    def _parts(self) -> list[Any]:
        length = Tally.length(self.shape)
        return np.split(np.array(self.numbers, object), [length, 2 * length])

    @cached_property
    def sides(self) -> tuple[Tally, Tally]:
        """The tallies of the base rules and of the changed rules."""
        return Tally(self.shape, self._parts[0]), Tally(self.shape, self._parts[1])

    def covariance(self, table: TableName, metric: Metric) -> float:
        crosses = _by_table(self.shape, self._parts[2])[table]
        base, changed = (side.ratio(table, metric) for side in self.sides)
        return covariance(base, changed, *map(int, (*crosses[:, metric.place], crosses[0, -1])))

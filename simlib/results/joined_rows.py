"""A run's tables as one, for `group`: each row with the columns of its hand and of its match."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

import pandas as pd

from simlib.runs.job import TableName
from simlib.runs.standings import is_standing

_KEYS: dict[TableName, list[str]] = {
    "hands": ["match", "hand", "player"],
    "matches": ["match", "player"],
    "moves": ["match", "hand", "player"],
}
_ALIKE = ("match", "hand", "player", "seat", "strategy")  # in every table that has them
_PREFIXES: dict[TableName, str] = {"hands": "", "matches": "match_", "moves": "move_"}

Batches = Iterator[pd.DataFrame]


def _join(fine: Batches, coarse: Batches, keys: list[str]) -> Batches:
    """Both are in the order of their matches, but are cut at other places."""
    held: list[pd.DataFrame] = []
    reached = -1
    for rows in filter(len, fine):
        last = rows["match"].iloc[-1]
        while reached < last:
            held.append(next(coarse))
            reached = held[-1]["match"].iloc[-1]
        both = pd.concat(held)
        yield rows.merge(both, "left", keys)
        held = [both[both["match"] > last]]


class JoinedRows:
    """A column of `.matches` or `.moves` whose name is taken is known by a prefix."""

    def __init__(
        self, columns: Mapping[TableName, Sequence[str]], read: Callable[[TableName], Batches]
    ) -> None:
        self._read = read
        self._sources: dict[TableName, dict[str, str]] = {}  # the column for each name
        self.names: dict[str, None] = {}
        for table, own in columns.items():
            self._sources[table] = {
                _PREFIXES[table] * self._is_taken(column) + column: column
                for column in [*own, *["win"] * ("outcome" in own)]
            }
            self.names |= dict.fromkeys(self._sources[table])

    def _is_taken(self, column: str) -> bool:
        return column in self.names and column not in _ALIKE and not is_standing(column)

    def table_for(self, names: set[str]) -> TableName:
        """The table that has a row for each case of these names."""
        hands, matches = (self._sources.get(table, {}).keys() for table in ("hands", "matches"))
        if names - hands - matches:
            return "moves"
        return "matches" if names - hands and names <= matches else "hands"

    def _batches_of(self, table: TableName, names: Collection[str]) -> Batches:
        for rows in self._read(table):
            if "outcome" in rows and "win" not in rows:
                rows = rows.assign(win=rows["outcome"] == "win")
            wanted = dict.fromkeys([*_KEYS[table], *names])
            yield pd.DataFrame({name: rows[self._sources[table][name]] for name in wanted})

    def batches(self, names: set[str]) -> Batches:
        """The rows of `table_for(names)`, with those columns."""
        first = self.table_for(names)
        rows = self._batches_of(first, names & self._sources[first].keys())
        lacking = names - self._sources[first].keys()
        for table, sources in self._sources.items():
            if found := lacking & sources.keys():
                rows = _join(rows, self._batches_of(table, found), _KEYS[table])
                lacking -= found
        return rows

"""The result of `simulate` when its rows are in a folder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from simlib.parallel.pool import Pool
from simlib.results.replay import Replay
from simlib.results.run import Run
from simlib.results.stored_replay import replay_stored
from simlib.runs.job import Job
from simlib.runs.simulation import Simulation
from simlib.runs.store import parts
from simlib.runs.store.folder import Folder
from simlib.runs.store.manifest import Manifest, StoredColumn, TableName
from simlib.runs.tally import Tally
from simlib.strategies.spec import StrategyArgument


def _tally(manifest: Manifest, n: int) -> Any:
    """The sum of the tallies of the chunks that end by unit `n`."""
    return sum(np.array(chunk.tally, object) for chunk in manifest.chunks if chunk.stop <= n)


class StoredRun(Run):
    """A run whose estimates come from the manifest, and its rows from the parts when asked for."""

    def __init__(
        self, folder: Folder, manifest: Manifest, job: Job | None = None, numbers: Any = None
    ) -> None:
        self._folder, self._manifest, self._live = folder, manifest, job
        self._has_cards = bool(manifest.settings.get("cards"))
        self._tables = [*manifest.tables]
        numbers = _tally(manifest, manifest.n) if numbers is None else numbers
        tally = Tally(manifest.shape, numbers, bool(manifest.settings.get("infer")))
        n = tally.units
        seconds = sum(
            chunk.seconds * min((n - chunk.first) / len(chunk.span), 1)
            for chunk in manifest.chunks
            if chunk.first < n
        )
        labels = [strategy.label for strategy in manifest.strategies]
        keys = manifest.model_dump(include={"version", "game", "rules", "players"})
        self._describe(manifest.heading, tally, labels, manifest.seed, seconds, keys)
        if job is None and n < manifest.asked:
            self._notes.append(
                f"Unfinished: {manifest.asked:,} were asked for. The same command resumes it."
            )

    @classmethod
    def first(cls, n: int, folder: Folder, manifest: Manifest, job: Job, pool: Pool) -> "StoredRun":
        """The first `n` units of a folder, which may hold more."""
        whole = max((chunk.stop for chunk in manifest.chunks if chunk.stop <= n), default=0)
        tally = _tally(manifest, whole)
        if rest := range(whole, n):
            tally = tally + pool.tally(Simulation(job), rest, lambda done: None)
        return cls(folder, manifest, job, tally)

    def _as_frame(self, table: TableName, groups: Iterable[pa.Table]) -> pd.DataFrame:
        frame = pa.concat_tables(groups).to_pandas(ignore_metadata=True)
        for column in self._manifest.tables[table]:
            if column.type == "category":
                values = frame[column.name].cat
                levels = column.levels or sorted(values.remove_unused_categories().cat.categories)
                frame[column.name] = values.set_categories(levels)
        return frame

    def _columns(self) -> Mapping[TableName, Sequence[StoredColumn]]:
        return self._manifest.tables

    def _groups(self, table: TableName) -> Iterator[pa.Table]:
        return parts.read(self._folder, self._manifest, table, range(self.n))

    def _count(self, table: TableName) -> int:
        if table != "moves":
            return super()._count(table)
        chunks = [chunk for chunk in self._manifest.chunks if chunk.first < self.n]
        return sum(
            c.parts[table].rows * (min(c.stop, self.n) - c.first) // len(c.span) for c in chunks
        )

    def _frame(self, table: TableName) -> pd.DataFrame:
        self._check_memory(table, f"read {str(self._folder.path / table)!r} with DuckDB or Polars")
        return self._as_frame(table, self._groups(table))

    def _batches(self, table: TableName) -> Iterator[pd.DataFrame]:
        return (self._as_frame(table, [group]) for group in self._groups(table))

    def replay(
        self,
        n: int | str,
        strategies: StrategyArgument | Iterable[StrategyArgument] | None = None,
        *,
        player: int | None = None,
    ) -> Replay:
        """The hand or match with this number, checked against its rows.

        `strategies` supplies any that were the user's own, since a folder holds no code.
        `player` tells it as that player saw it.
        """
        live = self._live if strategies is None else None
        return replay_stored(
            self._folder, self._manifest, self._read_unit(n), strategies, live, player
        )

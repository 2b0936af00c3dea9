"""The result of `simulate`."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from simlib.charts.kinds import Chart, Dots, Series
from simlib.history.transcript import transcribe
from simlib.inputs.arguments import read_player
from simlib.inputs.errors import InputError, unknown
from simlib.inputs.numbers import whole_number
from simlib.parallel.free_memory import free_memory
from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress
from simlib.parallel.work import Halt
from simlib.results import run_display
from simlib.results.display import paragraph
from simlib.results.grouped import GroupedResult
from simlib.results.grouping import By, Grouping, RowSource
from simlib.results.joined_rows import JoinedRows
from simlib.results.replay import Replay
from simlib.results.result import Result
from simlib.results.summary import summary
from simlib.runs.frames import hands_frame, matches_frame, moves_frame
from simlib.runs.job import Job, Rows, TableName, join_rows
from simlib.runs.simulation import Simulation, copy_rows, largest_piece
from simlib.runs.store.columns import columns_of
from simlib.runs.store.manifest import StoredColumn
from simlib.runs.tally import Tally
from simlib.text.numbers import format_estimate
from simlib.text.words import plural, singular_of

_COPIES = 4  # of the rows, at the peak of making a DataFrame
_CARD_BYTES = 100  # for each row's cards as text
_MOVE_BYTES = 40
_FRAMES = {"hands": hands_frame, "matches": matches_frame, "moves": moves_frame}


def _advancing(
    batches: Iterator[pd.DataFrame], advance: Callable[[int], object]
) -> Iterator[pd.DataFrame]:
    done = 0
    for rows in filter(len, batches):
        yield rows
        reached = int(rows["match"].iloc[-1]) + 1
        advance(reached - done)
        done = reached


class Run(Result):
    """Estimates in `.table`; rows in `.hands`, `.matches` and `.moves`; any one in `.replay(n)`."""

    def __init__(
        self, job: Job, tally: Tally, pool: Pool, kept: Sequence[Rows], seconds: float
    ) -> None:
        """`pool` plays the rows again if they were not `kept`."""
        self._job = job
        self._pool = pool
        self._kept = kept
        self._has_cards = job.cards
        self._tables = job.tables
        labels = [spec.label for spec in job.specs]
        keys = {"game": job.game_name, "rules": dict(job.rules), "players": job.players}
        self._describe(job.setup.heading, tally, labels, job.seed, seconds, keys)

    def _describe(
        self,
        heading: str,
        tally: Tally,
        labels: Sequence[str],
        seed: int,
        seconds: float,
        keys: Mapping[str, Any],
    ) -> None:
        self._tally = tally
        self._heading = heading
        unit = list(tally.shape)[-1]
        super().__init__(
            summary(tally, labels),
            f"{heading}: {plural(tally.units, singular_of(unit))}",
            [f"95% intervals in brackets. Seed {seed}; {seconds:.2f} s."],
            self._wins_chart,
            **keys,
            seed=seed,
            unit=unit,
            n=tally.units,
            decisions=tally.decisions,
            seconds=seconds,
        )

    def _count(self, table: TableName) -> int:
        """How many rows a table has. Moves are not tallied, so are judged from the first units."""
        if table != "moves":
            return self._tally.count(table)
        first = self._kept[0] if self._kept else next(self._job.play(range(self.n)[:16], Halt()))
        return len(first.moves) * int(self.n) // len(first.span)

    def _check_memory(self, table: TableName, otherwise: str) -> None:
        each = _MOVE_BYTES
        count = self._count(table)
        if table != "moves":
            text = _CARD_BYTES if self._has_cards and table == "hands" else 0
            each = 4 * self._tally.shape[table].columns + self.players * (20 + text)
        if (needed := _COPIES * count * each) > (free := free_memory()):
            raise InputError(
                f"the rows of {count:,} {table} need about {needed / 1e9:,.1f} GB, and "
                f"{free / 1e9:,.1f} GB is free: go through them with "
                f"`for rows in run.batches({table!r})`, or {otherwise}"
            )

    def _row_batches(self, moves: bool) -> Iterator[Rows]:
        """The rows in batches. A long run keeps none, so plays them again from the seed."""
        if self._kept:
            yield join_rows(self._kept)
            return
        job = replace(self._job, moves=moves)
        tally = 0
        for piece in self._pool.pieces(
            Simulation(job, copy_rows), range(self.n), largest_piece(job)
        ):
            tally = tally + piece.tally.astype(object)
            yield from piece.rows
        if any(tally != self._tally.numbers):
            raise self._nondeterminism_error()

    def _all_rows(self, table: TableName) -> Rows:
        self._check_memory(table, "store the run with out= and read it with DuckDB or Polars")
        batches = []
        with progress(self.n, self.unit) as advance:
            for rows in self._row_batches(table == "moves"):
                batches.append(rows)
                advance(len(rows.span))
        return join_rows(batches)

    @cached_property
    def _rows(self) -> Rows:
        return self._all_rows("hands")

    def _frame(self, table: TableName) -> pd.DataFrame:
        return _FRAMES[table](self._job, self._all_rows(table) if table == "moves" else self._rows)

    def _batches(self, table: TableName) -> Iterator[pd.DataFrame]:
        return (_FRAMES[table](self._job, rows) for rows in self._row_batches(table == "moves"))

    @staticmethod
    def _nondeterminism_error() -> InputError:
        return InputError(
            "a strategy played differently the second time, so this cannot be shown: take its "
            "random choices from `mind`, and keep no state between hands"
        )

    @cached_property
    def hands(self) -> pd.DataFrame:
        """A row for each hand and player."""
        return self._frame("hands")

    @cached_property
    def matches(self) -> pd.DataFrame | None:
        """A row for each match and player; None after a run of hands."""
        return self._frame("matches") if self.unit == "matches" else None

    @cached_property
    def moves(self) -> pd.DataFrame | None:
        """A row for each move, in order; None unless the run was made with `moves=True`.

        From a position, `step` counts from there. Text is held as categories. Those of `move` are
        the moves that occur, so they can differ from one of `batches("moves")` to the next.
        """
        return self._frame("moves") if "moves" in self._tables else None

    def batches(self, table: TableName = "hands") -> Iterator[pd.DataFrame]:
        """A table of rows in order, a few megabytes at a time, with no match split."""
        if table == "moves" and table not in self._tables:
            raise InputError("this run kept no moves: make it with moves=True, or --moves")
        if table not in self._tables:
            raise unknown("table", table, self._tables)
        return self._batches(table)

    def _columns(self) -> Mapping[TableName, Sequence[StoredColumn]]:
        return columns_of(self._job)

    def _batches_to_group(self, table: TableName) -> Iterator[pd.DataFrame]:
        """Rows that are in memory already need not be played again."""
        is_held = table != "moves" and "_rows" in vars(self)
        return iter([_FRAMES[table](self._job, self._rows)]) if is_held else self._batches(table)

    def group(self, by: By, column: str = "score", *, where: str | None = None) -> GroupedResult:
        """The mean of `column` for each value of `by`, which is a column or a list of them.

        Each may be an expression, as may `where`, which picks the rows. The columns are those of
        `.hands`, `.matches` and `.moves`, and `win`. A name that `.hands` has too is `match_win`,
        `move_declarer` and so on. The rows are read in batches, so a run of any size will do.

        A column that is not a number gives the share of each value. In a match, the player's
        standing at the deal is in `score_before`, `pips_before` and their like. Where a game keeps
        no total, `score_before` is the first of those: at Avinas, the rams.
        """
        grouping = Grouping.read(by, column, where)
        columns = {table: [one.name for one in own] for table, own in self._columns().items()}
        rows = JoinedRows(columns, self._batches_to_group)
        names = grouping.columns(rows.names)
        keys = {key: self._keys[key] for key in ("game", "rules", "players", "seed", "unit", "n")}
        words = self._heading, f"{{}} of .{rows.table_for(names)}"
        with progress(self.n, self.unit) as advance:
            batches = _advancing(rows.batches(names), advance)
            source = RowSource(batches, "match", self._tally.by_chain, *words, keys)
            return grouping.summarise(source)

    def _read_unit(self, n: int | str) -> int:
        return whole_number(f"the number of one of these {self.unit}", n, 0, self.n - 1)

    def replay(self, n: int | str, *, player: int | None = None) -> Replay:
        """The hand or match with this number, move by move; as `player` saw it, if given."""
        job = self._job
        unit = self._read_unit(n)
        transcript = transcribe(job.stepper(unit), read_player(player, job.players))
        for rows in self._kept:
            if unit in rows.span and transcript.rows != rows.of_unit(unit).tolist():
                raise self._nondeterminism_error()
        return Replay.of(job, unit, transcript)

    def _wins_chart(self) -> Chart:
        wins = self.table[self.table["metric"] == "win"]
        names = [f"player {row.player} ({row.strategy})" for row in wins.itertuples()]
        rates = Series("wins", wins["value"], wins["low"], wins["high"])
        return Dots(self._title, names, rates, f"{self.unit} won", percent=True)

    def _display_table(self) -> pd.DataFrame:
        labels = self.table.groupby("player")["strategy"].first().tolist()
        return run_display.headline(run_display.by_metric(self.table), labels, self._tally.shape)

    def to_text(self, *, all_metrics: bool = False) -> str:
        """As it is printed, to the terminal's width: who won, and on request every metric."""
        width = shutil.get_terminal_size().columns
        figures = run_display.by_metric(self.table)
        parts = [
            paragraph([self._title], width),
            run_display.headline_text(self._display_table(), width),
        ]
        notes = list(self._notes)
        if all_metrics:
            parts.append(run_display.every_metric_text(figures, width))
        else:
            if self.unit == "matches":
                notes.insert(0, f"Mean hands in a match: {format_estimate(*figures['hands'][0])}.")
            notes.append(f"All {len(figures)} metrics: --all-metrics, --csv, --json or .table.")
        if "moves" in self._tables:
            notes.append("Every move is in .moves, and with --out in the folder's moves/.")
        return "\n\n".join([*parts, paragraph(notes, width)])

    def __repr__(self) -> str:
        return self.to_text()

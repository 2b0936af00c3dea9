"""The result of `simulate`."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from simlib.charts.kinds import Chart, Dots, Series
from simlib.core.errors import InputError, unknown
from simlib.core.numbers import whole_number
from simlib.core.packs import Written
from simlib.engine.setup import Setup
from simlib.engine.transcript import transcribe
from simlib.lab.display import estimate
from simlib.lab.playback import Playback
from simlib.lab.request import counted, heading
from simlib.lab.result import Result
from simlib.lab.summary import summary
from simlib.runs.crew import Crew
from simlib.runs.frames import TableName, hands_frame, matches_frame
from simlib.runs.job import Job, Rows, joined
from simlib.runs.progress import progress
from simlib.runs.recording import largest_piece
from simlib.runs.room import free_memory
from simlib.runs.simulation import Simulation, meters

_COPIES = 4  # of the rows, at the peak of making a DataFrame
_CARD_BYTES = 100  # for each row's cards as text
_FRAMES = {"hands": hands_frame, "matches": matches_frame}


def fixed_cards(
    setup: Setup, holding: Written | None, seat: object, dealer: bool
) -> dict[str, Any]:
    """The fields of a job in which one seat is always dealt `holding`."""
    last = setup.players - 1
    if holding is None:
        if seat is not None or dealer:
            raise InputError("seat and dealer say who has the holding: give holding too")
        return {}
    holder = whole_number("seat", last * dealer if seat is None else seat, last * dealer, last)
    cards, size = (
        setup.pack.read(holding),
        setup.game.hand_sizes(setup.rules, setup.players)[holder],
    )
    if len(cards) > size:
        raise InputError(
            f"holding {setup.pack.write(cards)!r} has {len(cards)} cards, but seat {holder} is "
            f"dealt {size}: give at most {size}, or describe a later moment with --position"
        )
    return {"holding": setup.pack.write(sorted(cards)), "seat": holder}


class Run(Result):
    """Estimates in `.table`; every row in `.hands` and `.matches`; any one in `.replay(n)`."""

    def __init__(
        self,
        job: Job,
        tally: Any,
        crew: Crew,
        kept: Sequence[Rows] = (),
        seconds: float | None = None,
    ) -> None:
        """`crew` plays the rows again if they were not `kept`."""
        self._job, self._tally, self._crew, self._kept = job, tally, crew, kept
        self._describe(heading(job.setup), crew.seconds if seconds is None else seconds)

    def _describe(self, title: str, seconds: float, **keys: Any) -> None:
        job, tally, n = self._job, self._tally, int(self._tally[0])
        super().__init__(
            summary(job, tally),
            f"{title}: {counted(n, job.noun)}",
            [f"95% intervals in brackets. Seed {job.seed}; {seconds:.2f} s."],
            self._wins,
            game=job.game_name,
            rules=dict(job.rules),
            players=job.players,
            seed=job.seed,
            unit=job.noun,
            n=n,
            decisions=int(tally[1]),
            seconds=seconds,
            **keys,
        )

    @property
    def _has_cards(self) -> bool:
        return self._job.cards

    def _check_room(self, table: TableName, otherwise: str) -> None:
        job, of_hands = self._job, table == "hands"
        meter = meters(job)[0 if of_hands else 1]
        count = self._tally[1 + meter.width] if of_hands else self.n
        each = 4 * meter.columns + job.players * (20 + _CARD_BYTES * self._has_cards * of_hands)
        if (needed := _COPIES * count * each) > (free := free_memory()):
            raise InputError(
                f"the rows of {count:,} {table} need about {needed / 1e9:,.1f} GB, and "
                f"{free / 1e9:,.1f} GB is free: go through them with "
                f"`for rows in run.batches({table!r})`, or {otherwise}"
            )

    def _again(self) -> Iterator[Rows]:
        """A long run keeps no rows, and so plays them again: the seed makes them the same."""
        if self._kept:
            yield joined(self._kept)
            return
        job, tally = self._job, 0
        for piece in self._crew.pieces(Simulation(job, True), range(self.n), largest_piece(job)):
            tally = tally + piece.tally.astype(object)
            yield from piece.rows
        if any(tally != self._tally):
            raise self._played_differently()

    @cached_property
    def _rows(self) -> Rows:
        self._check_room("hands", "store the run with out= and read it with DuckDB or Polars")
        batches = []
        with progress(self.n, self.unit) as advance:
            for rows in self._again():
                batches.append(rows)
                advance(len(rows.span))
        return joined(batches)

    def _frame(self, table: TableName) -> pd.DataFrame:
        return _FRAMES[table](self._job, self._rows)

    def _batches(self, table: TableName) -> Iterator[pd.DataFrame]:
        return (_FRAMES[table](self._job, rows) for rows in self._again())

    @staticmethod
    def _played_differently() -> InputError:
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
        return self._frame("matches") if self._job.in_match else None

    def batches(self, table: TableName = "hands") -> Iterator[pd.DataFrame]:
        """`.hands` or `.matches` in order, a few megabytes at a time, with no match split."""
        if table not in (tables := dict.fromkeys(["hands", self.unit])):
            raise unknown("table", table, tables)
        return self._batches(table)

    def _unit(self, n: int | str) -> int:
        return whole_number(f"the number of one of these {self.unit}", n, 0, self.n - 1)

    def replay(self, n: int | str) -> Playback:
        """The hand or match with this number, move by move."""
        job, unit = self._job, self._unit(n)
        transcript = transcribe(job.table(unit))
        for rows in self._kept:
            if unit in rows.span and transcript.rows != rows.of_unit(unit).tolist():
                raise self._played_differently()
        return Playback.of(job, unit, transcript)

    def _wins(self) -> Chart:
        wins = self.table[self.table["metric"] == "win"]
        names = [f"player {row.player} ({row.strategy})" for row in wins.itertuples()]
        rates = Series("wins", wins["value"], wins["low"], wins["high"])
        return Dots(self._title, names, rates, f"{self.unit} won", percent=True)

    def _shown(self) -> pd.DataFrame:
        shown: dict[str, dict[str, str]] = {}
        for player, strategy, metric, *figures in self.table.itertuples(index=False):
            shown.setdefault(metric, {})[f"player {player}: {strategy}"] = estimate(*figures)
        return pd.DataFrame([{"metric": metric, **row} for metric, row in shown.items()])

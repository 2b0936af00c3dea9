"""The result of `simulate`."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import pandas as pd
import psutil

from simlib.charts.kinds import Chart, Dots, Series
from simlib.core.errors import InputError
from simlib.core.numbers import whole_number
from simlib.engine.transcript import transcribe
from simlib.lab.display import estimate
from simlib.lab.playback import Playback
from simlib.lab.request import counted, heading
from simlib.lab.result import Result
from simlib.lab.summary import summary
from simlib.runs.crew import Crew
from simlib.runs.frames import hands_frame, matches_frame
from simlib.runs.job import Job, Rows, joined
from simlib.runs.progress import progress
from simlib.runs.simulation import Simulation, meters

_COPIES = 4  # of the rows, at the peak of making a DataFrame
_CARD_BYTES = 100  # for each row's cards as text


class Run(Result):
    """Estimates in `.table`; every row in `.hands` and `.matches`; any one in `.replay(n)`."""

    def __init__(self, job: Job, tally: Any, crew: Crew, kept: Sequence[Rows] = ()) -> None:
        self._job, self._tally, self._crew, self._kept = job, tally, crew, kept
        n, seconds = int(tally[0]), crew.seconds
        super().__init__(
            summary(job, tally),
            f"{heading(job.setup)}: {counted(n, job.noun)}",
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
        )

    @cached_property
    def _rows(self) -> Rows:
        """A long run keeps no rows, and so plays them again: the seed makes them the same."""
        if self._kept:
            return joined(self._kept)
        job, meter = self._job, meters(self._job)[0]
        hands = self._tally[1 + meter.width]
        needed = (
            _COPIES * hands * (4 * meter.columns + job.players * (20 + _CARD_BYTES * job.cards))
        )
        if needed > (free := psutil.virtual_memory().available):
            raise InputError(
                f"the rows of {hands:,} hands need about {needed / 1e9:,.0f} GB, and "
                f"{free / 1e9:.0f} GB is free: run fewer, or store the run with out= and read "
                "its Parquet files by column or by part"
            )
        tally = 0
        batches: list[Rows] = []
        with progress(self.n, job.noun) as advance:
            for piece in self._crew.pieces(Simulation(job, keep_rows=True), range(self.n)):
                tally = tally + piece.tally.astype(object)
                batches += piece.rows
                advance(len(piece.span))
        if any(tally != self._tally):
            raise self._played_differently()
        return joined(batches)

    @staticmethod
    def _played_differently() -> InputError:
        return InputError(
            "a strategy played differently the second time, so this cannot be shown: take its "
            "random choices from `mind`, and keep no state between hands"
        )

    @cached_property
    def hands(self) -> pd.DataFrame:
        """A row for each hand and player."""
        return hands_frame(self._job, self._rows)

    @cached_property
    def matches(self) -> pd.DataFrame | None:
        """A row for each match and player; None after a run of hands."""
        return matches_frame(self._job, self._rows) if self._job.in_match else None

    def replay(self, n: int | str) -> Playback:
        """The hand or match with this number, move by move."""
        job = self._job
        unit = whole_number(f"the number of one of these {job.noun}", n, 0, self.n - 1)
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

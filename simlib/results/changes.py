"""What a change of rules does to a game, with what clearly changed first."""

from typing import Any

import pandas as pd

from simlib.results.display import format_table, number_columns
from simlib.results.result import Result
from simlib.results.summary import differences
from simlib.runs.tally import PairedTally
from simlib.text.words import listing, plural

_MOST_ROWS = 12


def _clear_changes(table: pd.DataFrame, strict: pd.DataFrame) -> pd.DataFrame:
    """A row for each metric that clearly changed, at the player whose change is the clearest.

    `strict` has the same rows, with intervals that allow for there being so many.
    """
    width = (table["high"] - table["low"]).clip(lower=1e-12)
    clearness = (table["value"].abs() / width)[(strict["low"] > 0) | (strict["high"] < 0)]
    return table.loc[clearness.sort_values(ascending=False).index].drop_duplicates("metric")


class Changes(Result):
    """`.table` has every metric of every player. What is shown is only what clearly changed."""

    def __init__(self, tally: PairedTally, alpha: float, *more: Any, **keys: Any) -> None:
        table = differences(tally, alpha).drop(columns="pairing")
        super().__init__(table, *more, **keys)
        self._clear = _clear_changes(table, differences(tally, alpha / len(table)))
        self._losses = Result(differences(tally, alpha, ["loss"]))  # which the table leaves out
        self._notes[:0] = [
            f"The other {len(table) - len(self._shown):,} rows, for every metric and player: "
            "--csv, --json or .table."
        ]

    @property
    def _shown(self) -> pd.DataFrame:
        """With no clear change, the main metrics show how small any change must be."""
        if len(self._clear):
            return self._clear.head(_MOST_ROWS)
        return self.table[self.table["metric"].isin(["win", "score"])].drop_duplicates("metric")

    def _above(self) -> list[str]:
        metrics, changed = self.table["metric"].nunique(), self._clear["metric"].tolist()
        if not changed:
            return [self._title, f"None of the {metrics} metrics clearly changed."]
        most = f", most clearly {listing(changed[:3])}" if len(changed) > 3 else ""
        return [self._title, f"{len(changed)} of {plural(metrics, 'metric')} changed{most}."]

    def _display_table(self) -> pd.DataFrame:
        return format_table(self._shown.reset_index(drop=True))

    def _number_columns(self) -> list[str]:
        return number_columns(self._shown)

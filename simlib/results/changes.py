"""What a change of rules does to a game, with what clearly changed first."""

import pandas as pd

from simlib.results.display import format_table, number_columns
from simlib.results.result import Result
from simlib.results.summary import differences
from simlib.runs.tally import PairedTally
from simlib.text.words import listing, plural

_MOST_ROWS = 12


def clear_changes(table: pd.DataFrame, tally: PairedTally, alpha: float) -> pd.DataFrame:
    """A row for each metric that clearly changed, at the player whose change is the clearest.

    `table` has the tally's differences. Clearly means by intervals that allow for their number.
    """
    strict = differences(tally, alpha / len(table))
    width = (table["high"] - table["low"]).clip(lower=1e-12)
    clearness = (table["value"].abs() / width)[(strict["low"] > 0) | (strict["high"] < 0)]
    clearest_first = table.loc[clearness.sort_values(ascending=False).index]
    return clearest_first.drop_duplicates("metric", ignore_index=True)


class Changes(Result):
    """`.table` has every metric of every player. What is shown is `.clear`: what changed."""

    clear: pd.DataFrame

    @property
    def _shown(self) -> pd.DataFrame:
        """With no clear change, the main metrics show how small any change must be."""
        if len(self.clear):
            return self.clear.head(_MOST_ROWS)
        return self.table[self.table["metric"].isin(["win", "score"])].drop_duplicates("metric")

    def _above(self) -> list[str]:
        metrics, changed = self.table["metric"].nunique(), self.clear["metric"].tolist()
        if not changed:
            return [self._title, f"None of the {metrics} metrics clearly changed."]
        most = f", most clearly {listing(changed[:3])}" if len(changed) > 3 else ""
        return [self._title, f"{len(changed)} of {plural(metrics, 'metric')} changed{most}."]

    def _below(self) -> list[str]:
        rest = len(self.table) - len(self._shown)
        where = f"The other {rest:,} rows, for every metric and player: --csv, --json or .table."
        return [where, *self._notes]

    def _display_table(self) -> pd.DataFrame:
        return format_table(self._shown.reset_index(drop=True))

    def _number_columns(self) -> list[str]:
        return number_columns(self._shown)

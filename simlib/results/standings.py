"""The result of `tournament`."""

import pandas as pd

from simlib.results.result import Result
from simlib.text.numbers import format_estimate


class Standings(Result):
    """Ratings in `.table`; each meeting's share of wins in `.pairs`, and as a `.matrix`."""

    @property
    def matrix(self) -> pd.DataFrame:
        """The row's share of wins against the column."""
        order = list(self.table["strategy"])
        shares = self.pairs.pivot(index="first", columns="second", values="win_share")
        return shares.reindex(index=order, columns=order)

    def _display_table(self) -> pd.DataFrame:
        shown = super()._display_table()
        shares = {
            (a, b): format_estimate(*share) for a, b, *share in self.pairs.itertuples(index=False)
        }
        for other in self.table["strategy"]:
            shown[f"v {other}"] = [shares.get((one, other), "") for one in self.table["strategy"]]
        return shown

    def _number_columns(self) -> list[str]:
        return [*super()._number_columns(), *(f"v {other}" for other in self.table["strategy"])]

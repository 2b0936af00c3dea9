"""The result of `advise`, which is short to read however many moves there are."""

from itertools import groupby

import pandas as pd

from simlib.results.display import wrapped
from simlib.results.result import Result

_MOST_ROWS = 16  # a cribbage discard's fifteen all fit
_MOVE_WIDTH = 52


def _together(moves: list[str]) -> str:
    """'play 9cu, 10cu', from 'play 9cu' and 'play 10cu'."""
    verb = moves[0].partition(" ")[0] + " "
    if all(move.startswith(verb) and ";" not in move for move in moves):
        return verb + ", ".join(move.removeprefix(verb) for move in moves)
    return " | ".join(moves)


class Ranking(Result):
    """`.table` has every move. In print a long list is cut short, and equal moves share a row."""

    def _shown(self) -> pd.DataFrame:
        shown = super()._shown()
        if len(shown) <= _MOST_ROWS:
            return shown
        figures = self.table.drop(columns="move").to_numpy().tolist()
        groups = [list(rows) for _, rows in groupby(range(len(shown)), figures.__getitem__)]
        kept = groups[:_MOST_ROWS]
        short = shown.iloc[[rows[0] for rows in kept]].reset_index(drop=True)
        short["move"] = [_together(shown["move"][rows].tolist()) for rows in kept]
        if more := len(shown) - sum(map(len, kept)):
            short.loc[len(short)] = ""
            short.loc[len(short) - 1, "move"] = f"and {more} more: see --csv or .table"
        return short

    def _printed(self) -> pd.DataFrame:
        return wrapped(self._shown(), "move", _MOVE_WIDTH)

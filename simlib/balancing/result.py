"""The result of `balance`, which is short to read however many rule sets there are."""

import textwrap
from typing import Any

import pandas as pd

from simlib.results.result import Result
from simlib.text.numbers import decimals, format_fixed

AS_THEY_ARE = "the rules as they are"
_SHOWN = {"seat_edge": True, "hand_edge": True, "skill": True, "minutes": False}  # as a share?
_WIDTH = 100


def format_measure(value: float, low: float, high: float, is_share: bool) -> tuple[str, str]:
    """A figure and its interval, to one decimal place at most."""
    value, low, high = (number * (100 if is_share else 1) for number in (value, low, high))
    places = min(decimals(value, low, high), 1)
    middle, *ends = (format_fixed(number, places) + "%" * is_share for number in (value, low, high))
    return middle, " to ".join(ends)


class RuleRanking(Result):
    """`.table` has every rule set and measure. In print there are the finalists' main ones."""

    @property
    def chart(self) -> Any:
        """The trade-off, as a study takes it."""
        return self._chart and self._chart()

    def _display_table(self) -> pd.DataFrame:
        rows = self.table[self.table["finalist"]]
        shown = {"changes": [text.replace(",", ", ") or AS_THEY_ARE for text in rows["changes"]]}
        for name, is_share in _SHOWN.items():
            figures = rows[[name, f"{name}_low", f"{name}_high"]].to_numpy().tolist()
            cells = (format_measure(value, low, high, is_share) for value, low, high in figures)
            shown[name] = [f"{value} ({ends.replace('%', '')})" for value, ends in cells]
        return pd.DataFrame(shown)

    def _terminal_table(self) -> pd.DataFrame:
        """With a line for each change."""
        lines = []
        for row in self._display_table().to_dict("records"):
            first, *rest = row["changes"].split(", ")
            lines += [{**row, "changes": first}, *({"changes": f"+ {one}"} for one in rest)]
        return pd.DataFrame(lines).fillna("")

    def _below(self) -> list[str]:
        more = "These are the finalists. --csv or .table has every rule set and every measure."
        lines = []
        for note in [*self._notes[:-1], f"{more} {self._notes[-1]}"]:
            lines += [*textwrap.wrap(note, _WIDTH, break_on_hyphens=False), ""]
        return lines[:-1]

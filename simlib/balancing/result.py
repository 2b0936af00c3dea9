"""The result of `balance`, which is short to read however many rule sets there are."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from simlib.results.result import Result
from simlib.text.numbers import Figure

AS_THEY_ARE = "the rules as they are"
_SHOWN = {"seat_edge": True, "hand_edge": True, "skill": True, "minutes": False}  # as a share?
_ENDS = ("", "_low", "_high")
_WIDTH = 100


def round_measure(estimate: Iterable[float], is_share: bool) -> Figure:
    """Round an estimate for display, to one decimal place at most."""
    return Figure.of(*estimate, percent=is_share).with_most_places(1)


def changes_in(cell: str) -> list[str]:
    """The rules in a cell of the column `changes`, which has them as `--rule` takes them."""
    return cell.split(",") if cell else []


class RuleRanking(Result):
    """The rule sets, best first. `.table` has them all, and print shows the finalists."""

    names_an_edge = False  # whether `gist`, or failing that `answer`, speaks of a seat's edge

    @property
    def chart(self) -> Any:
        """The chart of skill against a seat's edge, for a study to show."""
        return self._chart and self._chart()

    def _finalists(self) -> Iterator[tuple[list[str], dict[str, str]]]:
        """Yield each finalist's changes, and its main measures as text."""
        for row in self.table[self.table["finalist"]].to_dict("records"):
            measures = {
                name: round_measure((row[name + end] for end in _ENDS), is_share).compact
                for name, is_share in _SHOWN.items()
            }
            yield changes_in(row["changes"]) or [AS_THEY_ARE], measures

    def _display_table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"changes": ", ".join(changes), **measures} for changes, measures in self._finalists()
        )

    def _terminal_table(self) -> pd.DataFrame:
        """The table of finalists, with a line for each change."""
        lines = []
        for (first, *rest), measures in self._finalists():
            lines += [{"changes": first, **measures}, *({"changes": f"+ {one}"} for one in rest)]
        return pd.DataFrame(lines).fillna("")

    def _below(self) -> list[str]:
        more = "These are the finalists. --csv or .table has every rule set and every measure."
        lines = []
        for note in [*self._notes[:-1], f"{more} {self._notes[-1]}"]:
            lines += [*textwrap.wrap(note, _WIDTH, break_on_hyphens=False), ""]
        return lines[:-1]

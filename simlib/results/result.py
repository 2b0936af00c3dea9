"""What every public function returns."""

import json
from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from simlib import __version__
from simlib.inputs.errors import InputError
from simlib.results.card_faces import with_faces
from simlib.results.display import as_csv, as_text, format_table, json_ready, number_columns
from simlib.text.words import printable

_WITH_CARDS = ("cards", "move")  # columns


class Result:
    """A tidy `.table`, and further `keys`, which are attributes here and keys in JSON.

    `title` goes above the table and `notes` below it. `chart` makes the chart for `.plot()`.

    Print rounds each estimate to what its interval supports. Where the output's encoding lacks a
    sign, a plain one stands in, such as `h` for a heart. CSV spells out a control character.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        title: str = "",
        notes: Sequence[str] = (),
        chart: Callable[[], Any] | None = None,
        **keys: Any,
    ) -> None:
        self.table = table
        self._title = title
        self._notes = list(notes)
        self._chart = chart
        self._keys = {**keys, "version": keys.get("version", __version__)}
        vars(self).update(self._keys)

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Any: ...

    def _prepend_notes(self, notes: Sequence[str]) -> Self:
        self._notes[:0] = notes
        return self

    def plot(self) -> Any:
        """The result as a matplotlib figure."""
        if self._chart is None:
            raise InputError("this result has no chart: its figures are in .table")
        return self._chart().figure()

    def __getstate__(self) -> dict[str, Any]:
        """The state with its chart already made, since a closure does not pickle."""
        return {**vars(self), "_chart": self._chart and partial(copy, self._chart())}

    def to_json(self) -> str:
        """One strict JSON object: the table's `rows`, and the further keys."""
        entries = {**self._keys, "rows": self._for_json()}
        return json.dumps(json_ready(entries), indent=1, allow_nan=False)

    def _for_json(self) -> pd.DataFrame:
        return self.table

    def to_csv(self) -> str:
        """The table. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
        return as_csv(self.table)

    def _display_table(self) -> pd.DataFrame:
        """The table as people read it: all text, and rounded to what its intervals support."""
        return format_table(self.table)

    def _terminal_table(self) -> pd.DataFrame:
        """The display table, laid out for a terminal."""
        return self._display_table()

    def _number_columns(self) -> list[str]:
        """The columns that a terminal sets to the right."""
        return number_columns(self.table)

    def _above(self) -> list[str]:
        """The lines before the table: the title first."""
        return [self._title]

    def _below(self) -> list[str]:
        """The lines after the table, in a terminal."""
        return self._notes

    def __repr__(self) -> str:
        above, below = ("\n".join(map(printable, one)) for one in (self._above(), self._below()))
        parts = [above, as_text(self._terminal_table(), self._number_columns()), below]
        return "\n\n".join(part for part in parts if part)

    def _repr_html_(self) -> str:
        title = f"<p><b>{escape(self._title)}</b></p>" if self._title else ""
        title += f"<p>{with_faces(' '.join(more))}</p>" if (more := self._above()[1:]) else ""
        notes = "".join(f"<p>{escape(note)}</p>" for note in self._notes)
        shown = self._display_table().rename(columns=escape)
        for name in shown:
            shown[name] = shown[name].map(with_faces if name in _WITH_CARDS else escape)
        table = shown.to_html(index=False, border=0, escape=False) if len(shown) else ""
        return f'<div class="tex2jax_ignore mathjax_ignore">{title}{table}{notes}</div>'

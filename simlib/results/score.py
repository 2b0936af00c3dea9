"""The result of `score`. It may be wanted at every decision, so it does little until read."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from simlib import __version__
from simlib.core.game import Item, Valuation
from simlib.core.options import Setting
from simlib.results.result import Result


class Score(Result):
    """The `total`, any `category` or `winner`, and the items in `.table`."""

    def __init__(self, game: str, rules: Mapping[str, Setting], valuation: Valuation) -> None:
        self._title = ""
        self._chart = None
        self._valuation = valuation
        self._keys = keys = {"game": game, "rules": dict(rules), "total": int(valuation.total)}
        if valuation.category is not None:
            keys["category"] = valuation.category
        if valuation.winner is not None:
            keys["winner"] = valuation.winner
        keys["version"] = __version__
        vars(self).update(keys)

    @cached_property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(list(self._valuation.items), columns=Item._fields).astype(
            {"points": int}
        )

    @cached_property
    def _notes(self) -> list[str]:  # type: ignore[override]
        keys = [key for key in ("category", "winner", "total") if key in self._keys]
        lines = [f"{key.title()}: {self._keys[key]}" for key in keys]
        return [*lines, *filter(None, [self._valuation.note])]

    def __getstate__(self) -> dict[str, Any]:
        """The state with all made, since the items may be a generator."""
        return {**vars(self), "table": self.table, "_notes": self._notes, "_valuation": None}

"""The result of `odds`, which says in the game's own words what was counted.

The words come from the module that has the game's `outcome` kernel. Each is optional:

    ODDS_HEADING: str               What is counted, with {cards} for "5 cards".
    ODDS_LABELS: dict[str, str]     Outcomes as a reader should see them.
    ODDS_NOTE: str                  Whatever else he must know to read them.
"""

import shutil
from collections.abc import Mapping
from typing import Any

import pandas as pd

from simlib.charts.kinds import Bars, Chart, Columns, Series
from simlib.core.game import Deal, Game
from simlib.core.options import Setting
from simlib.core.setup import house_rules, read_rules
from simlib.inputs.text import counted
from simlib.results.display import as_text, paragraph
from simlib.results.result import Result


def outcome_label(game: Game, outcome: str) -> str:
    if game.odds.shows:
        return counted(int(outcome), "points")
    return str(getattr(game.odds.kernels, "ODDS_LABELS", {}).get(outcome, outcome))


def _heading(game: Game, rules: Mapping[str, Setting], deal: Deal) -> str:
    what = getattr(game.odds.kernels, "ODDS_HEADING", "what a hand of {cards} holds as dealt")
    parts = [what.format(cards=counted(deal.size, "cards"))]
    pack = game.pack(read_rules(game, rules))
    if deal.holding:
        parts.append(f"given that the {deal.size} include {pack.write(deal.holding)}")
    if deal.dead:
        parts.append(f"with {pack.write(deal.dead)} out of the pack")
    if deal.crib:
        parts.append("scored as a crib")
    return f"{game.title}{house_rules(game, rules)}: {', '.join(parts)}"


class OddsResult(Result):
    """`.table` has the outcomes' fixed names, and print and the chart have their labels."""

    def __init__(
        self,
        table: pd.DataFrame,
        game: Game,
        rules: Mapping[str, Setting],
        deal: Deal,
        method: str,
        keys: Mapping[str, Any],
    ) -> None:
        self._labels = [outcome_label(game, outcome) for outcome in table["outcome"]]
        notes = [note for note in (getattr(game.odds.kernels, "ODDS_NOTE", ""), method) if note]
        heading = _heading(game, rules, deal)
        super().__init__(table, heading, notes, self._chances, game=game.name, rules=rules, **keys)

    def _chances(self) -> Chart:
        table, title = self.table, self._title
        chances = Series("chance", table["probability"], table["low"], table["high"])
        if "points" in table:
            return Columns(title, table["points"], chances, "points", "chance", percent=True)
        lopsided = table["one_in"].max() > 1000
        return Bars(title, self._labels, chances, "chance", percent=True, log=bool(lopsided))

    def _shown(self) -> pd.DataFrame:
        return super()._shown().assign(outcome=self._labels).drop(columns="points", errors="ignore")

    def __repr__(self) -> str:
        width = shutil.get_terminal_size().columns
        heading, notes = paragraph([self._title], width), paragraph(self._notes, width)
        return "\n\n".join([heading, as_text(self._shown()), notes])

"""`games`: what there is to play."""

import pandas as pd

from simlib import rulebook
from simlib.results.display import wrap_column
from simlib.results.game_page import player_counts
from simlib.results.result import Result
from simlib.strategies.spec import strategy_names
from simlib.text.words import either

_SUMMARY_WIDTH = 58  # so that a line fits in 80 columns


class Catalogue(Result):
    def _display_table(self) -> pd.DataFrame:
        """The table without the strategies, which are in the notes."""
        return super()._display_table()[["game", "players", "summary"]]

    def _terminal_table(self) -> pd.DataFrame:
        return wrap_column(self._display_table(), "summary", _SUMMARY_WIDTH)


def games() -> Catalogue:
    """The games, their player counts and their strategies."""
    rows = [
        (
            game.name,
            player_counts(game),
            game.default_players,
            ", ".join(strategy_names(game)),
            game.summary,
        )
        for game in map(rulebook.find_by_name, rulebook.names())
    ]
    columns = ["game", "players", "default_players", "strategies", "summary"]
    table = pd.DataFrame(rows, columns=columns)
    groups = table.groupby("strategies", sort=False)["game"]
    notes = [
        f"Strategies{f' in {either(names)}' * (groups.ngroups > 1)}: {strategies}."
        for strategies, names in groups
    ]
    return Catalogue(table, notes=[*notes, "For how one is played: simlib rules GAME"])

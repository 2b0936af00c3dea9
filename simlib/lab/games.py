"""`games` and `rules`."""

import pandas as pd

from simlib import rulebook
from simlib.core.errors import either
from simlib.engine.setup import read_rules
from simlib.lab.display import wrapped
from simlib.lab.pages import options_table, page, player_counts
from simlib.lab.request import Rules
from simlib.lab.result import Result
from simlib.runs.entrants import strategy_names

_SUMMARY_WIDTH = 58  # so that a line fits in 80 columns


class Catalogue(Result):
    def _shown(self) -> pd.DataFrame:
        """The strategies are in the notes."""
        return super()._shown()[["game", "players", "summary"]]

    def _printed(self) -> pd.DataFrame:
        return wrapped(self._shown(), "summary", _SUMMARY_WIDTH)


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
        for game in map(rulebook.find, rulebook.names())
    ]
    columns = ["game", "players", "default_players", "strategies", "summary"]
    table = pd.DataFrame(rows, columns=columns)
    groups = table.groupby("strategies", sort=False)["game"]
    notes = [
        f"Strategies{f' in {either(names)}' * (groups.ngroups > 1)}: {strategies}."
        for strategies, names in groups
    ]
    return Catalogue(table, notes=[*notes, "For how one is played: simlib rules GAME"])


class Page(Result):
    """The options in `.table`, and the whole page as Markdown in `.text`."""

    def __repr__(self) -> str:
        return str(self.text).rstrip()

    def _repr_html_(self) -> str:
        from markdown_it import MarkdownIt

        return str(MarkdownIt("js-default").render(self.text))


def rules(game: str, *, rules: Rules = None) -> Page:
    """How a game is played: its options, rulings, strategies and recorded facts."""
    found = rulebook.find(game)
    settings = found.layout.rules.settings(read_rules(found, rules))
    return Page(options_table(found), game=found.name, rules=settings, text=page(found))

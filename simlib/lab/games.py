"""`games` and `rules`."""

import pandas as pd

from simlib import rulebook
from simlib.engine.setup import read_rules
from simlib.lab.pages import options_table, page, player_counts
from simlib.lab.request import Rules
from simlib.lab.result import Result
from simlib.runs.entrants import strategy_names


def games() -> Result:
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
    return Result(
        pd.DataFrame(rows, columns=["game", "players", "default_players", "strategies", "summary"])
    )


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

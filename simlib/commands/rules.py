"""`rules`: how a game is played."""

from simlib import rulebook
from simlib.commands.defaults import with_defaults
from simlib.core.setup import Rules, read_rules
from simlib.results.game_page import options_table, page
from simlib.results.result import Result


class Page(Result):
    """The options in `.table`, and the whole page as Markdown in `.text`."""

    def __repr__(self) -> str:
        return str(self.text).rstrip()

    def _repr_html_(self) -> str:
        from markdown_it import MarkdownIt

        return str(MarkdownIt("js-default").render(self.text))


@with_defaults
def rules(game: str, *, rules: Rules = None) -> Page:
    """How a game is played: its options, rulings, strategies and recorded facts."""
    found = rulebook.find(game)
    settings = found.layout.rules.settings(read_rules(found, rules))
    return Page(options_table(found), game=found.name, rules=settings, text=page(found))

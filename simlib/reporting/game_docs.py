"""Writes each game's pages of the manual: `python -m simlib.reporting.game_docs docs`."""

import inspect
import sys
from enum import IntEnum
from pathlib import Path
from typing import Any

from simlib import rulebook
from simlib.core.game import Game
from simlib.results.game_page import markdown_table, page


def _helper_row(name: str, helper: Any) -> tuple[str, str]:
    if isinstance(helper, type) and issubclass(helper, IntEnum):
        members = ", ".join(f"`{key}` = {int(value)}" for key, value in helper.__members__.items())
        return f"`{name}`", members
    arguments = ", ".join(inspect.signature(helper).parameters)
    return f"`{name}({arguments})`", " ".join((helper.__doc__ or "").partition("\n\n")[0].split())


def view_page(game: Game) -> str:
    """What a strategy sees, and the helpers that are the game's own."""
    layout, rows = game.layout, []
    records = {
        "public": layout.public,
        "public.standing[seat]": layout.standing,
        "private": layout.private,
    }
    for owner, kind in records.items():
        for name, spec in kind.documented_fields().items():
            rows.append((f"`{owner}.{name}{list(spec.shape) or ''}`", spec.doc))
    parts = [
        f"# What a strategy sees in {game.title}",
        "Sizes of arrays are in brackets. `public.rules` has each option, a named value as its "
        f"place in [the list](../games/{game.name}.md#options), from 0.",
        markdown_table(["field", "meaning"], rows),
        f'## Helpers\n\nIn `simlib.toolkit("{game.name}")`, beside '
        "[those of every game](../writing-a-strategy.md#the-toolkit).",
        markdown_table(
            ["helper", "meaning"], [_helper_row(*item) for item in game.helpers.items()]
        ),
    ]
    return "\n\n".join(parts) + "\n"


def all_pages() -> dict[str, str]:
    """The text of every page, by its path under the folder of the docs."""
    return {
        f"{folder}/{name}.md": write(rulebook.find(name))
        for name in rulebook.GAMES
        for folder, write in (("games", page), ("views", view_page))
    }


if __name__ == "__main__":
    for relative, content in all_pages().items():
        (path := Path(sys.argv[1], relative)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8", newline="\n")

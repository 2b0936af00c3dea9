"""Each game's pages. `simlib rules` prints what `make docs` writes, so the two cannot differ."""

import inspect
import sys
from collections.abc import Iterable, Sequence
from enum import IntEnum
from pathlib import Path
from typing import Any

import pandas as pd

from simlib import rulebook
from simlib.core.game import Game
from simlib.core.records import Record
from simlib.runs.entrants import ROLLOUTS, SEARCH_DOC, default_strategy, policies

_LAST_SECTION = "## Origin"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = [[str(cell).replace("|", "\\|") for cell in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def player_counts(game: Game) -> str:
    fewest, most = game.players[0], game.players[-1]
    return str(most) if fewest == most else f"{fewest} to {most}"


def options_table(game: Game) -> pd.DataFrame:
    rows = [
        (name, str(option.decode(option.default)).lower(), option.accepted, option.doc)
        for name, option in game.layout.rules.options().items()
    ]
    return pd.DataFrame(rows, columns=["option", "default", "values", "meaning"])


def _options(game: Game) -> str:
    table = options_table(game)
    rows = [(f"`{name}`", *rest) for name, *rest in table.itertuples(index=False)]
    return f"## Options\n\nSet them with `--rule KEY=VALUE`.\n\n{_table(table.columns, rows)}"


def _strategies(game: Game) -> str:
    parts = ["## Strategies"]
    for name, strategy in policies(game).items():
        default = " (the default)" if name == default_strategy(game) else ""
        parts.append(f"**`{name}`**{default}. {strategy.doc}")
        rows = [
            (f"`{key}`", f"{one.default:g}", f"{one.low:g} to {one.high:g}", one.doc)
            for key, one in strategy.parameters.items()
        ]
        parts += [_table(["parameter", "default", "range", "meaning"], rows)] if rows else []
    limits = f"It takes `rollouts` ({ROLLOUTS} a decision), `policy`, and that policy's parameters."
    return "\n\n".join([*parts, f"**`search`**. {SEARCH_DOC} {limits}"])


def _facts(kind: type[Record], header: str) -> str:
    rows = [
        (f"`{name}`", spec.doc + (f": {', '.join(spec.levels)}" if spec.levels else ""))
        for name, spec in kind.fields().items()
    ]
    return _table([header, "meaning"], rows)


def _example(game: Game, name: str) -> list[str]:
    path = game.page.with_name(name)
    return [f"```toml\n{path.read_text(encoding='utf-8').strip()}\n```"] if path.exists() else []


def _positions(game: Game) -> list[str]:
    if game.advice is None:
        return []
    reader = game.advice.position
    keys = _table(["key", "meaning"], [(f"`{key}`", doc) for key, doc in reader.KEYS.items()])
    flags = f"`--holding` gives `hand`, and `--up` gives `{reader.UP}`."
    parts = ["## Positions", f"For `advise` and `simulate`. {flags}", keys]
    deal = _example(game, "deal.toml")
    return (
        parts + _example(game, "position.toml") + ["A whole deal, for `replay`:"] * len(deal) + deal
    )


def page(game: Game) -> str:
    """The game's own text, with what the code knows about it before the credit."""
    text, heading, origin = game.page.read_text(encoding="utf-8").partition(_LAST_SECTION)
    usual = f", {game.default_players} by default" if len(game.players) > 1 else ""
    parts = [
        f"# {game.title}",
        f"{game.summary}. `{game.name}`: {player_counts(game)} players{usual}.",
        text.strip(),
        _options(game),
        _strategies(game),
        "## Recorded facts",
        _facts(game.layout.facts, "for each hand and player"),
        _facts(game.layout.match_facts, "for each match and player"),
        *_positions(game),
        heading + origin.rstrip(),
    ]
    return "\n\n".join(parts).rstrip() + "\n"


def _helper(name: str, helper: Any) -> tuple[str, str]:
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
        for name, spec in kind.fields().items():
            rows.append((f"`{owner}.{name}{list(spec.shape) or ''}`", spec.doc))
    parts = [
        f"# What a strategy sees in {game.title}",
        "Sizes of arrays are in brackets. `public.rules` has each option, a named value as its "
        f"place in [the list](../games/{game.name}.md#options), from 0.",
        _table(["field", "meaning"], rows),
        f'## Helpers\n\nIn `simlib.toolkit("{game.name}")`, beside '
        "[those of every game](../writing-a-strategy.md#the-toolkit).",
        _table(["helper", "meaning"], [_helper(*item) for item in game.helpers.items()]),
    ]
    return "\n\n".join(parts) + "\n"


def all_pages() -> dict[str, str]:
    """By path, under the folder of the docs."""
    return {
        f"{folder}/{name}.md": write(rulebook.find(name))
        for name in rulebook.GAMES
        for folder, write in (("games", page), ("views", view_page))
    }


if __name__ == "__main__":
    for relative, content in all_pages().items():
        (path := Path(sys.argv[1], relative)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8", newline="\n")

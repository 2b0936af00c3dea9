"""A game's page. `simlib rules` prints what `make docs` writes, so the two cannot differ."""

from collections.abc import Iterable, Sequence

import pandas as pd

from simlib.core.game import Game
from simlib.core.records import Record
from simlib.learning.network.weights_file import MASTER, master_of
from simlib.solving.lookup.shipped import solution_of
from simlib.strategies.spec import ROLLOUTS, SEARCH_DOC, default_strategy, policies

_LAST_SECTION = "## Origin"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = [[str(cell).replace("|", "\\|") for cell in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def player_counts(game: Game) -> str:
    fewest, most = game.players[0], game.players[-1]
    return str(most) if fewest == most else f"{fewest} to {most}"


def options_table(game: Game) -> pd.DataFrame:
    rows = [
        (name, str(option.decode(option.default)).lower(), option.accepted_values, option.doc)
        for name, option in game.layout.rules.options().items()
    ]
    return pd.DataFrame(rows, columns=["option", "default", "values", "meaning"])


def _options(game: Game) -> str:
    table = options_table(game)
    rows = [(f"`{name}`", *rest) for name, *rest in table.itertuples(index=False)]
    return (
        f"## Options\n\nSet them with `--rule KEY=VALUE`.\n\n{markdown_table(table.columns, rows)}"
    )


def _strategies(game: Game) -> str:
    parts = ["## Strategies"]
    for name, strategy in policies(game).items():
        default = " (the default)" if name == default_strategy(game) else ""
        parts.append(f"**`{name}`**{default}. {strategy.doc}")
        rows = [
            (f"`{key}`", f"{one.default:g}", f"{one.low:g} to {one.high:g}", one.doc)
            for key, one in strategy.parameters.items()
        ]
        parts += (
            [markdown_table(["parameter", "default", "range", "meaning"], rows)] if rows else []
        )
    if master := master_of(game):
        words = f"A trained network, made by `{master.about.command}`."
        if master.is_its_teacher:
            words += (
                f" That found nothing better than `{master.about.teacher}`, so it plays the same."
            )
        if game.solution:
            words += " Where simlib can solve the position quickly, it plays the solution."
        if solution := solution_of(game):
            words += (
                f" Under the usual rules, and until a match nears its end, it plays instead the "
                f"solution made by `{solution.about.command}`."
            )
        parts.append(f"**`{MASTER}`**. {words}")
    limits = (
        f"It takes `rollouts` ({ROLLOUTS} a decision), `opponents`, `policy` and its parameters."
    )
    return "\n\n".join([*parts, f"**`search`**. {SEARCH_DOC} {limits}"])


def _facts(kind: type[Record], header: str) -> str:
    rows = [
        (f"`{name}`", spec.doc + (f": {', '.join(spec.levels)}" if spec.levels else ""))
        for name, spec in kind.fields().items()
    ]
    return markdown_table([header, "meaning"], rows)


def _example(game: Game, name: str) -> list[str]:
    path = game.page.with_name(name)
    if game.rules_text is not None or not path.exists():  # a lone file's neighbours are not its own
        return []
    return [f"```toml\n{path.read_text(encoding='utf-8').strip()}\n```"]


def _positions(game: Game) -> list[str]:
    if game.advice is None:
        return []
    reader = game.advice.position
    keys = markdown_table(
        ["key", "meaning"], [(f"`{key}`", doc) for key, doc in reader.KEYS.items()]
    )
    flags = f"`--holding` gives `hand`, and `--up` gives `{reader.UP}`."
    parts = ["## Positions", f"For `advise` and `simulate`. {flags}", keys]
    parts += _example(game, "position.toml")
    if deal := _example(game, "deal.toml"):
        parts += ["A whole deal, for `replay`:", *deal]
    return parts


def page(game: Game) -> str:
    """The game's own text, with what the code knows about it before the credit."""
    text, heading, origin = game.read_page().partition(_LAST_SECTION)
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
    return "\n\n".join(filter(None, parts)).rstrip() + "\n"

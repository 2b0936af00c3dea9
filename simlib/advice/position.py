"""A moment at a table, from a position file or from `holding` and `up`."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from simlib import rulebook
from simlib.core.packs import Written
from simlib.core.setup import Rules, Setup, merged, read_rules
from simlib.engine.positions import advice_of
from simlib.inputs.errors import InputError, either
from simlib.inputs.toml import TomlDocument

Position = str | PathLike[str] | Mapping[str, Any]  # a file, or its entries


def read_document(position: Position) -> TomlDocument:
    if isinstance(position, Mapping):
        return TomlDocument.of(position, "the position")
    return TomlDocument.read(position)


def refuse_file(given: object) -> None:
    """For an argument where people put a position file by mistake."""
    if str(given).lower().endswith(".toml"):
        raise InputError(f"{str(given)!r} looks like a position file: give it as --position")


def setup_of(document: TomlDocument, game: str | None, rules: Rules, players: object) -> Setup:
    """What the file says about the table, with the arguments where it is silent."""
    entries = document.entries
    if game is None and "game" not in entries:
        raise document.error(
            "game", f'the game is missing: add a line like game = "{next(iter(rulebook.GAMES))}"'
        )
    key = "game"
    try:
        found = rulebook.find(entries.get("game", game))
        if game is not None and rulebook.find(game) is not found:
            raise InputError(f"this is a position of {found.name}, not of {game}")
        key = "rules"
        for key, value in merged(entries.get("rules"), None).items():
            read_rules(found, {key: value})
    except InputError as error:
        raise document.error(key, error) from None
    # The arguments' own faults are not the file's.
    for key, value in merged(None, rules).items():
        read_rules(found, {key: value})
    settings = merged(entries.get("rules"), rules)
    asked = None if players is None else Setup.of(found, settings, players).players
    try:
        setup = Setup.of(found, settings, entries.get("players", players))
        if asked not in (None, setup.players):
            raise InputError(f"this is a position for {setup.players} players, not {players}")
    except InputError as error:
        raise document.error("players", error) from None
    return setup


def situation(
    game: str | None,
    position: Position | None,
    holding: Written | None,
    up: Written | None,
    seat: object,
    dealer: bool,
    rules: Rules,
    players: object,
) -> tuple[Setup, TomlDocument]:
    given = {"holding": holding, "up": up, "seat": seat, "dealer": dealer or None}
    given = {name: value for name, value in given.items() if value is not None}
    if position is not None:
        for name in given:
            raise InputError(f"give a position or {name}, not both: put it in the position file")
        document = read_document(position)
        return setup_of(document, game, rules, players), document
    if game is None:
        raise InputError(f"name a game, {either(rulebook.names())}, or give --position FILE")
    setup = Setup.of(rulebook.find(game), rules, players)
    keys = {"holding": "hand", "up": advice_of(setup.game).position.UP}
    for name in keys.keys() & given.keys():
        given[name] = setup.pack.write(setup.pack.read(holding if name == "holding" else up, True))
    return setup, TomlDocument({keys.get(name, name): value for name, value in given.items()})

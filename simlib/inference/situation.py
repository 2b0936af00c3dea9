"""A moment at a table, from a position file or from `holding` and `up`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from simlib import rulebook
from simlib.core.game import Game
from simlib.core.packs import ranks_alone
from simlib.core.setup import Rules, Setup, merge_rules, read_rules
from simlib.core.sheet import Sheet
from simlib.history.position import advice_of, read_seat
from simlib.history.record_file import is_record
from simlib.inference.information_set import InformationSet
from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.toml import TomlDocument, read_document
from simlib.text.words import either

Position = str | PathLike[str] | Mapping[str, Any]  # a file, or its entries


class Situation(NamedTuple):
    setup: Setup
    document: TomlDocument
    information_set: InformationSet
    notes: list[str]  # on how it was read


def refuse_file(given: object) -> None:
    """For an argument where people put a position file by mistake."""
    if str(given).lower().endswith(".toml"):
        raise InputError(f"{str(given)!r} looks like a position file: give it as --position")


@contextmanager
def _in_file(document: TomlDocument, key: str) -> Iterator[None]:
    with about("position"):
        try:
            yield
        except InputError as error:
            raise document.error(key, error) from None


def _game_in(document: TomlDocument, given: Game | None) -> Game:
    """A position is data, so it can name a game but never a folder, whose code would be run."""
    if "game" not in document.entries:
        if given is None:
            example = next(iter(rulebook.GAMES))
            raise InputError(f'the game is missing: add a line like game = "{example}"')
        return given
    stated = document.entries["game"]
    name = str(stated).strip().lower()
    if given is None:
        if name not in rulebook.names():
            raise InputError(
                f"{unknown('game', stated, rulebook.names())}. A position never runs a game's "
                "folder: for a game of your own, give its folder as the command's game"
            )
        return rulebook.find_by_name(stated)
    folder = rulebook.folder_of(given)
    is_its_folder = folder and PureWindowsPath(name).name in (folder.name.lower(), "")
    if name != given.name and (name in rulebook.GAMES or not is_its_folder):
        raise InputError(f"this is a position of {stated}, not of {given.name}")
    return given


def setup_in(document: TomlDocument, game: str | None, rules: Rules, players: object) -> Setup:
    """What the file says about the table, with the arguments where it is silent."""
    entries = document.entries
    given = None if game is None else rulebook.find(game)
    with _in_file(document, "game"):
        found = _game_in(document, given)
    with _in_file(document, "rules"):
        written = merge_rules(entries.get("rules"))
    for key, value in written.items():
        with _in_file(document, key):
            read_rules(found, {key: value})
    # The arguments' own faults are not the file's.
    read_rules(found, settings := merge_rules(written, rules))
    asked = None if players is None else Setup.of(found, settings, players).players
    with _in_file(document, "players"):
        setup = Setup.of(found, settings, entries.get("players", players))
        if asked not in (None, setup.players):
            raise InputError(f"this is a position for {setup.players} players, not {players}")
    return setup


def _completer(setup: Setup) -> Any:
    return getattr(setup.game.advice and setup.game.advice.position, "completed", None)


def complete_position(setup: Setup, document: TomlDocument) -> tuple[TomlDocument, list[str]]:
    """With whatever the game lets a position leave out made up, and a note if anything was."""
    if not (complete := _completer(setup)) or is_record(setup, document):
        return document, []
    read_seat(sheet := Sheet(document, {}, "", setup.pack, setup.players, 0, 0))
    with sheet.about("hand"):
        found = complete(document.entries, sheet.seat)
    return (replace(document, entries=found[0]), [found[1]]) if found else (document, [])


def read_situation(
    game: str | None,
    position: Position | None,
    rules: Rules,
    players: object,
    **opening: Any,
) -> Situation:
    """From a `position`, or from an `opening`: holding, up, seat and dealer."""
    given = {name: value for name, value in opening.items() if value is not None}
    if not given.get("dealer", True):
        del given["dealer"]
    if position is not None:
        for name in given:
            with about(name):
                raise InputError(
                    f"give a position or {name}, not both: put it in the position file"
                )
        document = read_document(position)
        setup = setup_in(document, game, rules, players)
    elif game is None:
        raise InputError(f"name a game, {either(rulebook.names())}, or give --position FILE")
    else:
        setup = Setup.of(rulebook.find(game), rules, players)
        keys = {"holding": "hand", "up": advice_of(setup.game).position.UP}
        for name in keys.keys() & given.keys():
            with about(name):
                if isinstance(given[name], Iterator):
                    given[name] = list(given[name])
                if not (_completer(setup) and ranks_alone(given[name])):
                    given[name] = setup.pack.write(setup.pack.read(given[name], repeats=True))
        document = TomlDocument({keys.get(name, name): value for name, value in given.items()})
    with about("holding" if position is None else "position"):
        document, notes = complete_position(setup, document)
        return Situation(setup, document, InformationSet.read(setup, document), notes)

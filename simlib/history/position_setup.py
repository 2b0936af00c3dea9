"""The game, house rules and number of players that a position or a record names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PureWindowsPath

from simlib import rulebook
from simlib.core.game import Game
from simlib.core.setup import Rules, Setup, merge_rules, read_rules
from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.toml import TomlDocument


@contextmanager
def _in_file(document: TomlDocument, key: str) -> Iterator[None]:
    """Put the line of `key` on any InputError from inside."""
    with about("position"):
        try:
            yield
        except InputError as error:
            raise document.error(key, error) from None


def _read_game(document: TomlDocument, given: Game | None) -> Game:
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
                "folder: for a game of your own, give its file or folder as the command's game"
            )
        return rulebook.find_by_name(stated)
    folder = rulebook.folder_of(given)
    is_its_folder = folder and PureWindowsPath(name).name in (folder.name.lower(), "")
    if name != given.name and (name in rulebook.GAMES or not is_its_folder):
        raise InputError(f"this is a position of {stated}, not of {given.name}")
    return given


def read_setup(
    document: TomlDocument,
    game: str | None,
    rules: Rules,
    players: object,
    for_contest: bool = False,
) -> Setup:
    """What the file says about the table, with the arguments where it is silent."""
    entries = document.entries
    given = None if game is None else rulebook.find(game)
    with _in_file(document, "game"):
        found = _read_game(document, given)
    with _in_file(document, "rules"):
        written = merge_rules(entries.get("rules"))
    for key, value in written.items():
        with _in_file(document, key):
            read_rules(found, {key: value})
    # The arguments are checked outside `_in_file`, since their faults are not the file's.
    settings = merge_rules(found.contest_rules if for_contest else None, written, rules)
    read_rules(found, settings)
    asked = None if players is None else Setup.of(found, settings, players).players
    with _in_file(document, "players"):
        setup = Setup.of(found, settings, entries.get("players", players))
        if asked not in (None, setup.players):
            raise InputError(f"this is a position for {setup.players} players, not {players}")
    return setup

"""The games: one folder and one line here for each. A game is imported when it is asked for."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from os import PathLike
from os.path import expanduser, isdir, isfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simlib.inputs.errors import InputError, about, unknown
from simlib.rulebook.editions import Edition, GameRef
from simlib.rulebook.keywords import Keyword, read_keywords

if TYPE_CHECKING:  # `simlib --help` comes here, and must not wait for numba
    from simlib.core.game import Game

GAMES = (
    "vodka",
    "scribblage",
    "fizzbin",
    "avinas",
    "vodkapolis",
    "winnow",
    "cribbage",
)
ENTRY_POINTS = "simlib.games"  # where an installed package names its own games

_registered: dict[str, "Game"] = {}
_completed: dict[str, "Game"] = {}
_pinned = ContextVar["Game | None"]("pinned", default=None)


def module_of(name: str) -> str:
    """The module that defines a built-in game's `GAME`."""
    return f"{__name__}.{name}.game"


@cache
def _built_in(name: str) -> "Game":
    from simlib.derived.completion import complete

    # Two threads may come here at once, and both must be given the same object.
    return _completed.setdefault(name, complete(import_module(module_of(name)).GAME))


@cache
def _entry_points() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=ENTRY_POINTS)}


def names() -> list[str]:
    return list(dict.fromkeys([*GAMES, *_registered, *_entry_points()]))


@cache
def score_keywords() -> dict[str, Keyword]:
    """Those of the built-in games, each with what it means in every game that has it."""
    found: dict[str, Keyword] = {}
    for name in GAMES:
        if not (Path(__file__).with_name(name) / "keywords.py").is_file():
            continue
        for keyword in read_keywords(
            import_module(f"{__name__}.{name}.keywords").KEYWORDS
        ).values():
            before = f"{found[keyword.name].doc} " if keyword.name in found else ""
            found[keyword.name] = keyword._replace(doc=f"{before}{name.title()}: {keyword.doc}")
    return found


def check_name(name: str) -> None:
    if name in GAMES or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise InputError(
            f"a game cannot be named {name!r}: use small letters, digits and _, "
            "and not the name of one of simlib's own"
        )


def register(game: "Game") -> "Game":
    """Give a game of your own every function of simlib, under its name.

    After an edit to the game or to its data, register it again.
    """
    from simlib.rulebook.outside import admit

    check_name(game.name)
    _registered[game.name] = admit(game)
    return _registered[game.name]


def reference_to(game: "Game") -> GameRef:
    """What work holds in place of a game, which cannot be pickled."""
    if game.name in GAMES:
        return game.name
    from simlib.rulebook.folders import edition_of

    return edition_of(game) or game.name


def folder_of(game: "Game") -> Path | None:
    """Where it was loaded from, if it was named by its folder or its file."""
    reference = reference_to(game)
    return reference.folder if isinstance(reference, Edition) else None


@contextmanager
def pin(game: "Game") -> Iterator[None]:
    """Inside, the game's name means this very game, even if its folder is edited."""
    token = _pinned.set(game)
    try:
        yield
    finally:
        _pinned.reset(token)


def _pinned_as(key: str) -> "Game | None":
    game = _pinned.get()
    return game if game and game.name == key else None


def _is_python_file(path: str | PathLike[str]) -> bool:
    return str(path).lower().endswith(".py") and isfile(path)  # noqa: PTH113 (never raises)


def is_path(name: object) -> bool:
    """Whether it names a folder or a Python file. The name of a game that has none comes first."""
    key = str(name).strip().lower()
    if _pinned_as(key):
        return False
    if key in names() and not (key in _registered and folder_of(_registered[key])):
        return False
    if not isinstance(name, str | PathLike):
        return False
    return isdir(path := expanduser(name)) or _is_python_file(path)  # noqa: PTH111, PTH112


def resolve_relative(folder: Path, name: object) -> object:
    """A game as a file in `folder` names it: a game's path is looked for there first."""
    if not isinstance(name, str) or str(name).strip().lower() in {*GAMES, *_entry_points()}:
        return name
    path = folder / expanduser(name.replace("\\", "/"))  # noqa: PTH111 (never raises)
    return path.absolute() if any(map(_is_python_file, (path, path / "__init__.py"))) else name


def _from_folder(folder: Path) -> "Game":
    from simlib.rulebook.folders import load

    check_name((game := load(folder)).name)
    _registered[game.name] = game
    return game


def find(name: object) -> "Game":
    """A game by a reference, by its name, or by its folder or file, whose code is then run."""
    if isinstance(name, Edition):
        from simlib.rulebook.folders import load_edition

        return load_edition(name)
    with about("game"):
        if is_path(name):
            return _from_folder(Path(str(name)).expanduser())
        if str(name).lower().endswith(".py"):
            raise InputError(f"there is no file {str(name)!r}")
        if str(name).strip().lower() not in names() and re.search(r"[/\\]", str(name)):
            raise InputError(f"there is no folder {str(name)!r}: `simlib fork` writes a game's")
        return find_by_name(name)


def find_by_name(name: object) -> "Game":
    """A game by its name alone, for a name in data that is not to run any code of its choosing."""
    key = str(name).strip().lower()
    if pinned := _pinned_as(key):
        return pinned
    if key in GAMES:
        return _built_in(key)
    if key not in _registered and key in _entry_points():
        register(_entry_points()[key].load())
    if key not in _registered:
        raise unknown("game", name, names())
    folder = folder_of(_registered[key])
    return _from_folder(folder) if folder and folder.exists() else _registered[key]

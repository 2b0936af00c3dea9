"""A game in a folder or in one file: Python that defines `GAME`, run afresh whenever it changes."""

import os
import re
import threading
import traceback
from collections.abc import Iterator
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from simlib.core.game import Game
from simlib.inputs.errors import InputError
from simlib.inputs.import_scope import ImportScope, is_library
from simlib.rulebook.editions import Edition
from simlib.rulebook.outside import admit

MOST_FILES = 2000
_LARGE = 1_000_000  # bytes
_games: dict[Edition, Game] = {}  # every edition that this process has loaded
_editions: dict[Game, Edition] = {}
_scopes: dict[Edition, ImportScope] = {}
_loading = threading.RLock()


def _is_part_of_game(path: Path) -> bool:
    """Not what is hidden, such as .git, nor bytecode, nor a virtual environment of any name."""
    return not path.name.startswith((".", "__pycache__")) and not (path / "pyvenv.cfg").is_file()


def _files_in(folder: Path) -> Iterator[Path]:
    if folder.is_file():
        yield folder
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if _is_part_of_game(Path(parent, name))]
        yield from (Path(parent, name) for name in files if not name.startswith("."))


class _Contents(NamedTuple):
    digest: str
    sources: dict[str, bytes]  # the Python files, by path


def _read_folder(folder: Path) -> _Contents:
    """A file counts by its content, since its time is too coarse, unless it is large."""
    files = list(islice(_files_in(folder), MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise InputError(f"{folder} has over {MOST_FILES:,} files: keep the game on its own")
    hashed = sha256()
    sources = {}
    for file in filter(Path.is_file, sorted(files)):
        about = file.stat()
        hashed.update(repr((file.relative_to(folder).parts, about.st_size)).encode())
        is_code = file.suffix.lower() == ".py"
        is_read = is_code or about.st_size < _LARGE
        hashed.update(content := file.read_bytes() if is_read else b"%d" % about.st_mtime_ns)
        if is_code:
            sources[str(file)] = content
    return _Contents(hashed.hexdigest()[:16], sources)


def place_in(folder: Path, error: BaseException) -> str:
    """'my_game/play.py, line 3': the folder's last line on the way to the error, if it has one."""
    places = [(one.filename, one.lineno) for one in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = [(Path(file), line) for file, line in places if Path(file).is_relative_to(folder)]
    return f"{own[-1][0].relative_to(folder.parent)}, line {own[-1][1]}" if own else folder.name


def describe_error(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"


def _main_file(folder: Path) -> Path:
    return folder if folder.is_file() else folder / "__init__.py"


def _import_package(folder: Path, scope: ImportScope) -> Any:
    """Under the folder's name, by which its files may import each other, unless that is taken."""
    name = re.sub(r"\W", "_", folder.stem if folder.is_file() else folder.name)
    try:
        return scope.run(f"game_{name}" if is_library(name) else name, str(_main_file(folder)))
    except (Exception, SystemExit) as error:
        place = place_in(folder, error)
        raise InputError(f"{place} cannot be run: {describe_error(error)}") from error


def load(folder: Path) -> Game:
    """The folder's game as it is now."""
    folder = folder.resolve()
    if not _main_file(folder).is_file():
        raise InputError(
            f"{folder.name} is not a game's folder, which has an __init__.py that defines GAME: "
            "`simlib fork` writes one"
        )
    with _loading:
        contents = _read_folder(folder)
        for edition, known in _games.items():
            if (edition.folder, edition.digest) == (folder, contents.digest):
                return known
        scope = ImportScope(None, contents.sources)
        game = getattr(_import_package(folder, scope), "GAME", None)
        if not isinstance(game, Game):
            file = _main_file(folder).relative_to(folder.parent).as_posix()
            raise InputError(f"{file} must define GAME, a simlib.authoring.Game")
        game = admit(game)
        _editions[game] = edition = Edition(game.name, folder, contents.digest)
        _games[edition] = game
        _scopes[edition] = scope
        return game


def edition_of(game: Game) -> Edition | None:
    """None unless the game was loaded from its folder."""
    return _editions.get(game)


def is_current(edition: Edition) -> bool:
    """Whether the folder is still as it was."""
    return edition.folder.exists() and _read_folder(edition.folder).digest == edition.digest


def is_in_edition(file: Path, folder: Path) -> bool:
    """Whether an edit to this file in the folder makes a new edition."""
    between = [path for path in file.parents if folder in path.parents]
    is_behind_link = any(path.is_symlink() for path in between)  # which is not followed
    return not is_behind_link and all(map(_is_part_of_game, [file, *between]))


def imports_other_code(edition: Edition) -> bool:
    """Whether it has imported a module that is neither in its folder nor installed."""
    scope = _scopes[edition]
    return not all(name in scope.modules or is_library(name) for name in list(scope.imported))


def load_edition(edition: Edition) -> Game:
    """In another process, such as a cluster's worker, the folder is loaded now."""
    if edition not in _games and is_current(edition):
        load(edition.folder)
    if edition not in _games:
        raise InputError(
            f"the folder of {edition} is missing here, or has been edited since this work "
            f"began: it must be the same, at {edition.folder}, on every machine"
        )
    return _games[edition]

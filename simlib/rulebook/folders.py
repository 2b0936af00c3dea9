"""A game in a folder: a Python package with `GAME`, run afresh whenever its files have changed."""

import os
import re
import threading
import traceback
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any

from simlib.core.game import Game
from simlib.inputs.errors import InputError
from simlib.inputs.import_scope import ImportScope, is_library
from simlib.rulebook.outside import admit

MOST_FILES = 2000
_loaded: dict[Path, Game] = {}
_loading = threading.RLock()


class FolderName(str):
    """The name of a folder's game, which stands for that game just as it was loaded.

    So an edit cannot reach a run that is under way, and two folders may use one name.
    """

    folder: Path
    edition: str
    _game: Game | None = None

    def __new__(cls, name: str, folder: Path, edition: str) -> "FolderName":
        made = super().__new__(cls, name)
        made.folder, made.edition = folder, edition
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        return FolderName, (str(self), self.folder, self.edition)

    def __deepcopy__(self, memo: object) -> "FolderName":
        return self

    @property
    def game(self) -> Game:
        """In another process, such as a cluster's worker, it is loaded now."""
        if self._game is None:
            if not self.folder.is_dir() or _edition(self.folder) != self.edition:
                raise InputError(
                    f"the folder of {self} is missing here, or has been edited since this work "
                    f"began: it must be the same, at {self.folder}, on every machine"
                )
            self._game = load(self.folder)
        return self._game


def _is_part_of_game(path: Path) -> bool:
    """Not what is hidden, such as .git, nor bytecode, nor a virtual environment of any name."""
    return not path.name.startswith((".", "__pycache__")) and not (path / "pyvenv.cfg").is_file()


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if _is_part_of_game(Path(parent, name))]
        yield from (Path(parent, name) for name in files if not name.startswith("."))


def _edition(folder: Path) -> str:
    """A file counts by its content, since its time is too coarse, unless it is large."""
    files = list(islice(_files_in(folder), MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise InputError(f"{folder} has over {MOST_FILES:,} files: keep the game on its own")
    hashed = sha256()
    for file in filter(Path.is_file, sorted(files)):
        about = file.stat()
        hashed.update(repr((file.relative_to(folder).parts, about.st_size)).encode())
        is_small = about.st_size < 1_000_000
        hashed.update(file.read_bytes() if is_small else b"%d" % about.st_mtime_ns)
    return hashed.hexdigest()[:16]


def _fault(folder: Path, error: BaseException) -> InputError:
    places = [(one.filename, one.lineno) for one in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = [(Path(file), line) for file, line in places if Path(file).is_relative_to(folder)]
    where = f"{own[-1][0].relative_to(folder.parent)}, line {own[-1][1]}" if own else folder.name
    reason = error.msg if isinstance(error, SyntaxError) else error
    return InputError(f"{where} cannot be run: {type(error).__name__}: {reason}")


def _import_package(folder: Path) -> Any:
    """Under the folder's name, by which its files may import each other, unless that is taken."""
    name = re.sub(r"\W", "_", folder.name)
    try:
        return ImportScope(None).run(
            f"game_{name}" if is_library(name) else name, str(folder / "__init__.py")
        )
    except (Exception, SystemExit) as error:
        raise _fault(folder, error) from error


def load(folder: Path) -> Game:
    """The folder's game as it is now."""
    folder = folder.resolve()
    if not (folder / "__init__.py").is_file():
        raise InputError(
            f"{folder.name} is not a game's folder, which has an __init__.py that defines GAME: "
            "`simlib fork` writes one"
        )
    with _loading:
        edition = _edition(folder)
        before = _loaded.get(folder)
        if before and isinstance(before.name, FolderName) and before.name.edition == edition:
            return before
        game = getattr(_import_package(folder), "GAME", None)
        if not isinstance(game, Game):
            raise InputError(f"{folder.name}/__init__.py must define GAME, a simlib.authoring.Game")
        name = FolderName(game.name, folder, edition)
        name._game = admit(replace(game, layout=replace(game.layout, name=name)))
        _loaded[folder] = name._game
        return name._game

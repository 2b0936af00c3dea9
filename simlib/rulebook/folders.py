"""A game in a folder: a Python package with `GAME`, run afresh whenever its files have changed."""

import importlib.util
import re
import sys
import threading
import traceback
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from simlib.core.game import Game
from simlib.inputs.errors import InputError
from simlib.rulebook.outside import admitted

MOST_FILES = 2000
_loaded: dict[Path, Game] = {}
_modules: set[str] = set()  # the names that they were imported under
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


def _edition(folder: Path) -> str:
    """A file counts by its content, since its time is too coarse, unless it is large."""
    hashed, files = sha256(), []
    for file in folder.rglob("*"):
        files.append(file)
        if len(files) > MOST_FILES:
            raise InputError(f"{folder} has over {MOST_FILES:,} files: keep the game on its own")
    for file in sorted(files):
        parts = file.relative_to(folder).parts
        if file.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
            about = file.stat()
            hashed.update(repr((parts, about.st_size)).encode())
            is_small = about.st_size < 1_000_000
            hashed.update(file.read_bytes() if is_small else b"%d" % about.st_mtime_ns)
    return hashed.hexdigest()[:16]


def _module_name(folder: Path) -> str:
    """The folder's own, so that its files may import each other by it, unless that is taken."""
    name = re.sub(r"\W", "_", folder.name)
    if name in _modules:
        return name
    try:
        found = importlib.util.find_spec(name)
    except ValueError:
        return f"game_{name}"
    is_free = not found or not found.origin or Path(found.origin).resolve().parent == folder
    return name if is_free and name not in sys.builtin_module_names else f"game_{name}"


def _fault(folder: Path, error: BaseException) -> InputError:
    places = [(one.filename, one.lineno) for one in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = [(Path(file), line) for file, line in places if Path(file).is_relative_to(folder)]
    where = f"{own[-1][0].relative_to(folder.parent)}, line {own[-1][1]}" if own else folder.name
    reason = error.msg if isinstance(error, SyntaxError) else error
    return InputError(f"{where} cannot be run: {type(error).__name__}: {reason}")


def _imported(folder: Path) -> Any:
    name = _module_name(folder)
    _modules.add(name)
    for stale in [one for one in sys.modules if one.partition(".")[0] == name]:
        del sys.modules[stale]
    importlib.invalidate_caches()
    spec = importlib.util.spec_from_file_location(name, folder / "__init__.py")
    assert spec and spec.loader
    sys.modules[name] = package = importlib.util.module_from_spec(spec)
    # Cached bytecode would miss an edit that is made within a second and keeps the file's size.
    usual, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        spec.loader.exec_module(package)
    except (Exception, SystemExit) as error:
        raise _fault(folder, error) from error
    finally:
        sys.dont_write_bytecode = usual
    return package


def load(folder: Path) -> Game:
    """The folder's game as it is now."""
    folder = folder.resolve()
    if not (folder / "__init__.py").is_file():
        raise InputError(
            f"{folder.name} is not a game's folder, which has an __init__.py that defines GAME: "
            "`simlib fork` writes one"
        )
    with _loading:
        edition, before = _edition(folder), _loaded.get(folder)
        if before and isinstance(before.name, FolderName) and before.name.edition == edition:
            return before
        game = getattr(_imported(folder), "GAME", None)
        if not isinstance(game, Game):
            raise InputError(f"{folder.name}/__init__.py must define GAME, a simlib.authoring.Game")
        name = FolderName(game.name, folder, edition)
        name._game = admitted(replace(game, layout=replace(game.layout, name=name)))
        _loaded[folder] = name._game
        return name._game

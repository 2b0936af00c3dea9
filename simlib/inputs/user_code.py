"""A user's own function, found in the file that `my_file.py:function` names."""

import hashlib
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from simlib.inputs.errors import InputError, unknown
from simlib.inputs.import_scope import ImportScope
from simlib.text.words import either


def hash_of(text: str) -> str:
    """A short hash of source text. Stored runs hold it, so it must not change."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def place_of(error: BaseException, path: str) -> str:
    """'my_file.py, line 3': the last line of that file on the way to the error, if there is one."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f", line {frame.lineno}" for frame in frames if frame.filename == path]
    return path + "".join(lines[-1:])


class UserFunction(NamedTuple):
    function: Callable[..., Any]
    scope: ImportScope  # has the modules that its file imported from beside it


def load_function(path: str, text: str, name: str, kind: str) -> UserFunction:
    """Run `text`, which was read from `path`, and take a function from it.

    `kind` is what the function is for, such as "strategy".
    """
    scope = ImportScope(Path(path).expanduser().resolve().parent)
    try:
        module = scope.run(f"simlib_{kind}_{hash_of(text)}", path, text)
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {error}"
        raise InputError(f"{place_of(error, path)} cannot be run: {reason}") from error
    names = vars(module)
    own = [
        key
        for key, value in names.items()
        if callable(value) and getattr(value, "__module__", "") == module.__name__
    ]
    if not name:
        functions = f": it has {either(own)}" if own else ""
        raise InputError(f"name the function, as in {path}:function{functions}")
    if not callable(names.get(name)):
        raise unknown(f"function in {path}", name, own)
    return UserFunction(names[name], scope)

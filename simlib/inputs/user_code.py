"""A user's own function, found in the file that `my_file.py:function` names."""

import hashlib
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from simlib.inputs.errors import InputError, either, unknown


def hash_of(text: str) -> str:
    """Stored runs hold it, so it must not change."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@contextmanager
def beside(path: str) -> Iterator[None]:
    """Let code import the modules in a file's folder."""
    sys.path.append(folder := str(Path(path).expanduser().resolve().parent))
    try:
        yield
    finally:
        sys.path.remove(folder)


def place_of(error: BaseException, path: str) -> str:
    """'my_file.py, line 3': the last line of that file on the way to the error, if there is one."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f", line {frame.lineno}" for frame in frames if frame.filename == path]
    return path + "".join(lines[-1:])


def _run(path: str, text: str, kind: str) -> ModuleType:
    module = ModuleType(f"simlib_{kind}_{hash_of(text)}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses look their module up
    try:
        with beside(path):
            exec(compile(text, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {error}"
        raise InputError(f"{place_of(error, path)} cannot be run: {reason}") from error
    return module


def function_in(path: str, text: str, name: str, kind: str) -> Callable[..., Any]:
    """Run `text`, which was read from `path`, and take a function from it.

    `kind` is what the function is for, such as "strategy".
    """
    names = vars(module := _run(path, text, kind))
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
    function: Callable[..., Any] = names[name]
    return function

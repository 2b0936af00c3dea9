"""Users' own studies: finding the function, checking it, and running it."""

import importlib
import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from simlib.inputs.errors import InputError
from simlib.inputs.files import read_text
from simlib.inputs.user_code import beside, function_in, place_of
from simlib.studies.study import Context, Finding, Study
from simlib.studies.user_findings import settled
from simlib.studies.wording import verbatim

NamedStudy = str | Callable[[Context], Finding]  # how users give a study

FILE_STUDY = re.compile(r"\s*(.+?\.py)\s*(?::\s*([^:]*?)\s*)?", re.IGNORECASE)
_LONGEST_NAME = 60  # so that it is whole in an anchor

_helpers: set[str] = set()  # the modules that studies have imported from their own folders


@dataclass(frozen=True)
class UserStudy(Study):
    """Its findings are never kept: it can read any file, even through simlib's own functions."""

    _: KW_ONLY
    label: str  # `my_study.py:question`, or the function's name if it was given as a function
    is_in_file: bool
    place: str  # "my_study.py, line 3"


def _is_helper(name: str, folder: Path) -> bool:
    """Whether a module was found in the folder itself, and not in an environment below it."""
    package = name.partition(".")[0]
    file = Path(getattr(sys.modules.get(name), "__file__", None) or "").resolve()
    is_there = file == folder / f"{package}.py" or file.is_relative_to(folder / package)
    return is_there and package != "simlib" and file.suffix == ".py"


@contextmanager
def _running(path: str | None) -> Iterator[None]:
    """Round a user's code. What it prints must not get into the JSON or CSV of a command."""
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(sys.stderr))
        if path is not None:
            stack.enter_context(beside(path))
            stack.enter_context(_noting_helpers(Path(path).expanduser().resolve().parent))
        yield


@contextmanager
def _noting_helpers(folder: Path) -> Iterator[None]:
    before, usual = set(sys.modules), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # a .pyc file hides an edit made within the same second
    try:
        yield
    finally:
        sys.dont_write_bytecode = usual
        _helpers.update(name for name in set(sys.modules) - before if _is_helper(name, folder))


def _forget_helpers() -> None:
    """So that a study which is read again imports its helpers again, with any edits."""
    while _helpers:
        sys.modules.pop(_helpers.pop(), None)
    importlib.invalidate_caches()


def _written(function: Callable[..., Any]) -> Any:
    """The function that has the name and the docstring, inside any `partial`."""
    return _written(function.func) if isinstance(function, partial) else function


def _checked(function: Callable[..., Any], title: str, label: str, path: str | None) -> UserStudy:
    """`title` is the function's name. `path` is its file, if that is how it was given."""
    written = _written(function)
    code = getattr(inspect.unwrap(written), "__code__", None)
    file = code.co_filename if code else path or ""
    place = f"{file}, line {code.co_firstlineno}" if code else file or type(written).__name__
    name = re.sub(r"[\W_]+", "-", title.lower()).strip("-")
    if not title.isidentifier() or not 0 < len(name) <= _LONGEST_NAME:
        raise InputError(
            f"{place}: a study cannot be named {title!r}: define it with def, under a name that "
            f"has 1 to {_LONGEST_NAME} letters or digits"
        )
    if not _takes_a_context(function):
        raise InputError(
            f"{place}: study {title!r} must be a function of one argument, "
            f"as in `def {title}(context):`"
        )
    question = (inspect.getdoc(written) or name.replace("-", " ").capitalize()).splitlines()[0]

    def run(context: Context) -> Finding:
        try:
            with _running(path):
                returned = function(replace(context, rules=dict(context.rules)))
        except (Exception, SystemExit) as error:
            where = place_of(error, file)
            raise _failure(place if where == file else where, title, "failed", error) from error
        try:
            return settled(returned, question)
        except Exception as error:  # pandas and matplotlib can raise anything
            raise _failure(place, title, "cannot be shown", error) from error

    return UserStudy(name, verbatim(question), run, label=label, is_in_file=bool(path), place=place)


def _takes_a_context(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind("context")
    except (TypeError, ValueError):
        return False
    return not inspect.isclass(function) and not inspect.iscoroutinefunction(function)


def _failure(place: str, title: str, what: str, error: BaseException) -> InputError:
    reason = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return InputError(f"{place}: study {title!r} {what}: {reason}")


def is_users(given: object) -> bool:
    """Whether this is meant as a user's study, and not as the name of one of simlib's."""
    return isinstance(given, UserStudy) or callable(given) or bool(FILE_STUDY.fullmatch(str(given)))


def read_study(given: object, locate: Callable[[str], str] = str) -> UserStudy:
    """From a function or `my_study.py:question`. `locate` gives the path of a file's name."""
    if isinstance(given, UserStudy):
        return given
    if callable(given):
        title = getattr(_written(given), "__name__", type(_written(given)).__name__)
        return _checked(given, title, title, None)
    if not (match := FILE_STUDY.fullmatch(str(given))):
        raise InputError(
            f"a study of your own is a function, or is written my_study.py:question, not {given!r}"
        )
    path, title = locate(match[1]), match[2] or ""
    text = read_text(path)
    _forget_helpers()
    with _running(path):
        function = function_in(path, text, title, "study")
    return _checked(function, title, f"{Path(match[1]).as_posix()}:{title}", path)

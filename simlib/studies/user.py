"""Users' own studies: finding the function, checking it, and running it."""

import inspect
import re
import sys
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from simlib.commands.defaults import Defaults, use_defaults
from simlib.inputs.errors import InputError
from simlib.inputs.files import read_text
from simlib.inputs.import_scope import ImportScope
from simlib.inputs.user_code import load_function, place_of
from simlib.studies.study import Context, Finding, Study
from simlib.studies.user_findings import normalise_finding
from simlib.text.markup import verbatim

NamedStudy = str | Callable[[Context], Finding]  # how users give a study

FILE_STUDY = re.compile(r"\s*(.+?\.py)\s*(?::\s*([^:]*?)\s*)?", re.IGNORECASE)
_LONGEST_NAME = 60  # so that it is whole in an anchor


@dataclass(frozen=True)
class UserStudy(Study):
    """A user's study. Its findings are never kept: it can read any file, even through simlib."""

    _: KW_ONLY
    label: str  # `my_study.py:question`, or the function's name if it was given as a function
    is_in_file: bool
    place: str  # "my_study.py, line 3"

    def find(self, context: Context) -> Finding:
        """Run the study. Its figures are plain text, and are shown as it wrote them."""
        return self.run(context)


def _unwrap_partial(function: Callable[..., Any]) -> Any:
    """The function that has the name and the docstring, inside any `partial`."""
    return _unwrap_partial(function.func) if isinstance(function, partial) else function


def _make_study(
    function: Callable[..., Any],
    title: str,
    label: str,
    path: str | None = None,
    scope: ImportScope | None = None,
) -> UserStudy:
    """Wrap a function, named `title`, as a study. `path` and `scope` are its file's, if any."""
    written = _unwrap_partial(function)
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
        asked = Defaults(
            context.game, context.rules, context.players, context.seed, context.workers
        )
        imports = scope.activate() if scope else nullcontext()
        try:
            # What it prints must not get into the JSON or CSV of a command.
            with redirect_stdout(sys.stderr), imports, use_defaults(asked):
                returned = function(replace(context, rules=dict(context.rules)))
        except (Exception, SystemExit) as error:
            where = place_of(error, file)
            raise _study_error(place if where == file else where, title, "failed", error) from error
        try:
            return normalise_finding(returned, question)
        except Exception as error:  # pandas and matplotlib can raise anything
            raise _study_error(place, title, "cannot be shown", error) from error

    return UserStudy(name, verbatim(question), run, label=label, is_in_file=bool(path), place=place)


def _takes_a_context(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind("context")
    except (TypeError, ValueError):
        return False
    return not inspect.isclass(function) and not inspect.iscoroutinefunction(function)


def _study_error(place: str, title: str, what: str, error: BaseException) -> InputError:
    reason = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return InputError(f"{place}: study {title!r} {what}: {reason}")


def is_user_study(given: object) -> bool:
    """Whether this is meant as a user's study, and not as the name of one of simlib's."""
    return isinstance(given, UserStudy) or callable(given) or bool(FILE_STUDY.fullmatch(str(given)))


def read_study(given: object, locate: Callable[[str], str] = str) -> UserStudy:
    """The study of a function or `my_study.py:question`. `locate` turns a file's name to a path."""
    if isinstance(given, UserStudy):
        return given
    if callable(given):
        title = getattr(_unwrap_partial(given), "__name__", type(_unwrap_partial(given)).__name__)
        return _make_study(given, title, title)
    if not (match := FILE_STUDY.fullmatch(str(given))):
        raise InputError(
            f"a study of your own is a function, or is written my_study.py:question, not {given!r}"
        )
    path = locate(match[1])
    title = match[2] or ""
    function, scope = load_function(path, read_text(path), title, "study")
    return _make_study(function, title, f"{Path(match[1]).as_posix()}:{title}", path, scope)

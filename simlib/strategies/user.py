"""Users' own strategies: finding the function, and what is known about it before it is run."""

import hashlib
import inspect
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from simlib.compiler.sources import written_code
from simlib.core.game import Game, Parameter
from simlib.core.records import clone
from simlib.core.state import MOST_PARAMETERS
from simlib.inputs.errors import InputError, either, unknown
from simlib.inputs.files import read_text
from simlib.strategies.adapter import Adapter, adapt

ARGUMENTS = ("public", "private", "moves", "mind")
WRITTEN = "def-"  # begins the `source` of a function whose text is known
_ANY_VALUE = 1e12


@dataclass(eq=False)
class UserStrategy:
    """A function, or the text of a file that defines it, so that it can go to another machine."""

    name: str
    path: str = ""
    text: str = ""
    given: Callable[..., Any] | None = None
    _adapters: dict[Game, Adapter] = field(default_factory=dict)

    @classmethod
    def of_function(cls, function: Callable[..., Any]) -> "UserStrategy":
        function = getattr(function, "py_func", function)  # one that the user gave to numba
        return cls(getattr(function, "__name__", type(function).__name__), given=function).checked()

    @classmethod
    def of_file(cls, path: str, name: str) -> "UserStrategy":
        return cls(name, path, read_text(path)).checked()

    def __reduce__(self) -> tuple[Any, ...]:
        return UserStrategy, (self.name, self.path, self.text, self.given)

    def checked(self) -> "UserStrategy":
        """Refuse a function that does not take what a strategy is given."""
        try:
            inspect.signature(self.function).bind(*ARGUMENTS)
        except (TypeError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(
                f"strategy {self.name!r} must take ({', '.join(ARGUMENTS)}), and then only "
                "parameters that have a number as their default"
            ) from None
        if len(self.parameters) > MOST_PARAMETERS:
            raise InputError(f"strategy {self.name!r} has more than {MOST_PARAMETERS} parameters")
        return self

    @cached_property
    def function(self) -> Callable[..., Any]:
        if self.given is not None:
            return self.given
        names = self._run_file()
        own = [
            name
            for name, value in names.items()
            if callable(value) and getattr(value, "__module__", "") == names["__name__"]
        ]
        if not self.name:
            functions = f": it has {either(own)}" if own else ""
            raise InputError(f"name the function, as in {self.path}:function{functions}")
        if not callable(names.get(self.name)):
            raise unknown(f"function in {self.path}", self.name, own)
        return getattr(names[self.name], "py_func", names[self.name])

    def _run_file(self) -> dict[str, Any]:
        module = ModuleType(f"simlib_strategy_{self.source}")
        module.__file__ = self.path
        sys.modules[module.__name__] = module  # dataclasses look their module up
        sys.path.append(folder := str(Path(self.path).expanduser().resolve().parent))
        try:
            exec(compile(self.text, self.path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {frame.lineno}" for frame in frames if frame.filename == self.path]
            place = self.path + "".join(lines[-1:])
            raise InputError(f"{place} cannot be run: {type(error).__name__}: {error}") from error
        finally:
            sys.path.remove(folder)
        return vars(module)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """The further arguments that have a number as their default."""
        further = list(inspect.signature(self.function).parameters.values())[len(ARGUMENTS) :]
        return {
            argument.name: Parameter(argument.default, -_ANY_VALUE, _ANY_VALUE, "")
            for argument in further
            if isinstance(argument.default, int | float)
        }

    @cached_property
    def source(self) -> str:
        """What a stored run knows it by: a hash of its file, or of the function as written."""
        if self.given is None:
            return hashlib.sha256(self.text.encode()).hexdigest()[:16]
        code = getattr(self.given, "__code__", None)
        return WRITTEN + written if code and (written := written_code(code)) else "unknown"

    def adapter(self, game: Game) -> Adapter:
        if game not in self._adapters:
            self._adapters[game] = adapt(game, self.name, self.function, self.parameters)
        return self._adapters[game]

    def mind(self, game: Game, values: Mapping[str, float]) -> Any:
        mind = clone(self.adapter(game).mind)
        for place, (name, parameter) in enumerate(self.parameters.items()):
            mind.parameters[place] = values.get(name, parameter.default)
        return mind

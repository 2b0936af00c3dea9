"""Users' own strategies: finding the function, and what is known about it before it is run."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from simlib.compiler.sources import source_digest
from simlib.core.game import Game, Parameter
from simlib.core.records import clone
from simlib.core.state import MOST_PARAMETERS
from simlib.inputs.errors import InputError
from simlib.inputs.files import read_text
from simlib.inputs.import_scope import ImportScope
from simlib.inputs.user_code import UserFunction, hash_of, load_function
from simlib.strategies.adapter import Adapter, adapt
from simlib.strategies.policy import Policy, written_part

ARGUMENTS = ("public", "private", "moves", "mind")
WRITTEN = "def-"  # begins the `source` of a function whose text is known
_ANY_VALUE = 1e12


@dataclass(eq=False)
class UserStrategy:
    """A user's function, or the text of a file that defines it, which can go to other machines."""

    name: str
    path: str = ""
    text: str = ""
    given: Callable[..., Any] | None = None
    _adapters: dict[Game, Adapter] = field(default_factory=dict)

    @classmethod
    def of_function(cls, function: Callable[..., Any]) -> "UserStrategy":
        function = getattr(function, "py_func", function)  # one that the user gave to numba
        return cls(
            getattr(function, "__name__", type(function).__name__), given=function
        ).validate()

    @classmethod
    def of_file(cls, path: str, name: str) -> "UserStrategy":
        return cls(name, path, read_text(path)).validate()

    def __reduce__(self) -> tuple[Any, ...]:
        return UserStrategy, (self.name, self.path, self.text, self.given)

    def validate(self) -> "UserStrategy":
        """Refuse a function that does not take what a strategy is given."""
        if isinstance(self.function, Policy):
            return self
        try:
            inspect.signature(self.function).bind(*ARGUMENTS)
        except (TypeError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(
                f"strategy {self.name!r} must take ({', '.join(ARGUMENTS)}), and then only "
                "parameters that have a number as their default. For a function of an "
                "observation and a mask, use simlib.policy"
            ) from None
        if len(self.parameters) > MOST_PARAMETERS:
            raise InputError(f"strategy {self.name!r} has more than {MOST_PARAMETERS} parameters")
        return self

    @cached_property
    def _file_function(self) -> UserFunction:
        return load_function(self.path, self.text, self.name, "strategy")

    @property
    def scope(self) -> ImportScope | None:
        """The modules that its file imported, if it was given as a file."""
        return self._file_function.scope if self.given is None else None

    @cached_property
    def function(self) -> Callable[..., Any]:
        if self.given is not None:
            return self.given
        return getattr(self._file_function.function, "py_func", self._file_function.function)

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
        """Its identity in a stored run: a hash of its file, or of the function as written."""
        if self.given is None:
            return hash_of(self.text)
        code = getattr(written_part(self.given), "__code__", None)
        return WRITTEN + written if code and (written := source_digest(code)) else "unknown"

    def adapter(self, game: Game) -> Adapter:
        if game not in self._adapters:
            self._adapters[game] = adapt(game, self.name, self.function, self.parameters)
        return self._adapters[game]

    def mind(self, game: Game, values: Mapping[str, float]) -> Any:
        mind = clone(self.adapter(game).mind)
        for place, (name, parameter) in enumerate(self.parameters.items()):
            mind.parameters[place] = values.get(name, parameter.default)
        return mind

"""A part of a game that is imported only when it is wanted."""

import sys
from functools import cached_property
from importlib import import_module
from typing import Any


class Lazy:
    """Stands for an object in a module beside this one: `Lazy(__name__, "scene:scene")`.

    The module is imported on first use. Editing it compiles nothing, and outdates no stored run.
    """

    def __init__(self, beside: str, target: str) -> None:
        # The module itself, since its name may later mean another edition, or another folder.
        self._neighbour = sys.modules[beside]
        self._target = target

    @property
    def is_simlibs(self) -> bool:
        """Whether it is a part of a built-in game."""
        return self._neighbour.__name__.startswith("simlib.")

    @cached_property
    def value(self) -> Any:
        """The object, imported in the same way as the module that named it."""
        from simlib.inputs.import_scope import scope_of

        module, _, name = self._target.partition(":")
        scope = scope_of(self._neighbour)
        importer = scope.import_module if scope else import_module
        return getattr(importer(f"{self._neighbour.__package__}.{module}"), name)

"""The files that a recipe names, found beside it and read once for all its runs."""

from functools import cache
from pathlib import Path
from typing import Any

from simlib import rulebook
from simlib.inputs.errors import about
from simlib.inputs.toml import read_document
from simlib.recipes.keys import STRATEGIES
from simlib.recipes.recipe import Source
from simlib.strategies.spec import FILE_STRATEGY, FileName, load_file, split_names
from simlib.studies.user import is_user_study, read_study


def _pin_game(game: object) -> object:
    return rulebook.reference_to(rulebook.find(game)) if rulebook.is_path(game) else game


class RecipeFiles:
    """Reads each file once, so that an edit cannot reach a batch that is under way."""

    def __init__(self, source: Source) -> None:
        self._path = source.path
        self._position = cache(lambda name: read_document(source.path(name)))
        self._game = cache(
            lambda name: _pin_game(rulebook.resolve_relative(Path(source.path(".")), name))
        )
        self._load = cache(lambda file, name: load_file(source.path(file), name))
        self._study = cache(lambda label: read_study(label, source.path))

    def _strategy(self, label: str) -> str | FileName:
        is_file = FILE_STRATEGY.fullmatch(label.strip())
        return FileName(label.strip(), self._load) if is_file else label

    def locate(self, key: str, value: Any) -> Any:
        """An argument, with any file in it found."""
        if key == "strategies":
            lists = value if isinstance(value, list) else [value]
            return [self._strategy(one) for item in lists for one in split_names(item)]
        if not isinstance(value, str):
            return value
        if key in ("game", "versus_game"):
            with about(key):
                return self._game(value)
        if key in STRATEGIES:
            return self._strategy(value)
        if key == "name" and is_user_study(value):
            with about(key):
                return self._study(value.strip())
        if key == "position":
            return self._position(value)
        return self._path(value) if key == "run" else value

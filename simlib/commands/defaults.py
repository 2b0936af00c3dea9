"""Inside a user's study, simlib's functions default to the table and seed that were asked for."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

from simlib import rulebook
from simlib.core.setup import merge_rules
from simlib.inputs.toml import read_document
from simlib.text.words import key_of

R = TypeVar("R")
P = ParamSpec("P")


class Defaults(NamedTuple):
    """The arguments to fill in. `rules` and `players` hold only for calls about `game`."""

    game: str
    rules: Mapping[str, object]
    players: int
    seed: int
    workers: int | None


_current = ContextVar[Defaults | None]("defaults", default=None)


@contextmanager
def use_defaults(defaults: Defaults | None) -> Iterator[None]:
    token = _current.set(defaults)
    try:
        yield
    finally:
        _current.reset(token)


def _is_about(game: str, given: object, position: Mapping[str, Any]) -> bool:
    if given is None:
        return key_of(position.get("game", "")) == game
    return rulebook.find(given).name == game


def _missing_arguments(defaults: Defaults, given: Mapping[str, Any]) -> dict[str, Any]:
    """What to add to a call's arguments. A position's own rules and players count as given."""
    if given.get("run") is not None:  # a stored run has its own
        return {}
    found: dict[str, Any] = {"seed": defaults.seed, "workers": defaults.workers}
    position = {} if given.get("position") is None else read_document(given["position"]).entries
    is_same_game = _is_about(defaults.game, given.get("game"), position)
    if is_same_game and "players" not in position:
        found["players"] = defaults.players
    found = {name: value for name, value in found.items() if name not in given}
    if is_same_game:
        stated = merge_rules(position.get("rules"))
        asked = {key: value for key, value in defaults.rules.items() if key not in stated}
        found["rules"] = merge_rules(asked, given.get("rules"))
    return found


def _fill_in(bound: inspect.BoundArguments, defaults: Defaults) -> None:
    parameters = bound.signature.parameters
    given = {
        name: value
        for name, value in bound.arguments.items()
        if value is not None or parameters[name].default is not None
    }
    missing = _missing_arguments(defaults, given)
    bound.arguments.update({name: missing[name] for name in missing.keys() & parameters})


def with_defaults(function: Callable[P, R]) -> Callable[P, R]:
    """Make a public function take the current defaults. What it calls in turn takes none."""

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> R:
        if (defaults := _current.get()) is None:
            return function(*arguments, **keywords)
        bound = inspect.signature(function).bind(*arguments, **keywords)
        _fill_in(bound, defaults)
        with use_defaults(None):
            return function(*bound.args, **bound.kwargs)

    return call

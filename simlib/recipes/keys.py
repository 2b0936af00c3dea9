"""The keys of a run, which are its command's own options, and the shapes of their values."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from simlib.commands.advise import advise
from simlib.commands.balance import balance
from simlib.commands.compare import compare
from simlib.commands.odds import odds
from simlib.commands.replay import replay
from simlib.commands.score import score
from simlib.commands.simulate import simulate
from simlib.commands.tournament import tournament
from simlib.commands.train import train
from simlib.commands.tune import tune
from simlib.commands.what_if import what_if
from simlib.core.options import Option
from simlib.inputs.errors import InputError
from simlib.results.result import Result
from simlib.studies.registry import study

_FUNCTIONS: list[Callable[..., Result]] = [
    score, odds, simulate, compare, tournament, tune, advise, replay, study, what_if, train,
    balance,
]  # fmt: skip
COMMANDS = {function.__name__: function for function in _FUNCTIONS}
OF_THE_BATCH = ("out", "workers", "scheduler")
RULES = ("rules", "versus_rule")
COUNTS = ("hands", "matches")
STRATEGIES = ("strategy", "strategies", "first", "second", "against")

_FLAGS = {
    "rule": "rules",
    "strategy": "strategies",
    "parameter": "parameters",
    "bound": "bounds",
    "weight": "weights",
}
_TWINS = {"study": "strategy", "advise": "strategies"}  # second names for another keyword
_GOALS = ("vary", "bounds", "weights")
_LISTS = {"strategies", "parameters", "against", "cards", "holding", "up", "dead", *_GOALS}
_TABLES = {"parameters", "position", *_GOALS}
_SWITCH = Option("", named=(False, True))


@cache
def options(command: str) -> dict[str, Any]:
    """The keyword arguments of a command's function, with their defaults."""
    found = inspect.signature(COMMANDS[command]).parameters
    return {
        name: one.default
        for name, one in found.items()
        if name != _TWINS.get(command) and one.kind != one.VAR_KEYWORD
    }


def required_keys(command: str) -> list[str]:
    """The keys that a run must have. Without a name, `study` would only list the studies."""
    keys = [key for key, default in options(command).items() if default is inspect.Parameter.empty]
    return [*keys, "name"] if command == "study" else keys


def takes_any_key(command: str) -> bool:
    """Whether the game decides, as it does for `score`."""
    found = inspect.signature(COMMANDS[command]).parameters.values()
    return any(one.kind == one.VAR_KEYWORD for one in found)


def keys_of(*commands: str) -> list[str]:
    every = dict.fromkeys(key for command in commands for key in options(command))
    return [key for key in every if key not in OF_THE_BATCH]


def option_for(command: str, key: str) -> str | None:
    """The option that `key` names, spelt as in Python or as on the command line."""
    return next((name for name in (key, _FLAGS.get(key)) if name in keys_of(command)), None)


def spellings(key: str) -> list[str]:
    return [key, *(flag for flag, name in _FLAGS.items() if name == key)]


def coerce_value(command: str, key: str, value: Any) -> Any:
    """`value` as the command takes it. Numbers become text, as they are on the command line."""
    if key in RULES and not isinstance(value, dict):
        raise InputError(f"{key} must be a table, like {{ max_hands = 50 }}, not {value!r}")
    if isinstance(value, dict):
        if key not in (*RULES, *_TABLES):
            raise InputError(f"{key} must be a text or a number, not the table {value!r}")
        return value
    if key not in options(command):
        return value
    is_switch = isinstance(options(command)[key], bool)
    if isinstance(value, list):
        if is_switch or key not in _LISTS or (key == "against" and command != "score"):
            raise InputError(f"{key} takes one value: to try each, write sweep.{key} = {value!r}")
        if not value:
            raise InputError(f"{key} is an empty list: put something in it, or leave it out")
        return [" ".join(map(str, item)) if isinstance(item, list) else str(item) for item in value]
    return bool(_SWITCH.encode(key, value)) if is_switch else str(value)


def format_value(value: Any) -> str:
    """A value for people to read."""
    if isinstance(value, dict):
        return ", ".join(f"{key}={format_value(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(format_value, value))
    return str(value).lower() if isinstance(value, bool) else str(value)

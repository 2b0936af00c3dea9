"""The keys of a run, which are its command's declared arguments, and the reading of values."""

from collections.abc import Callable
from functools import cache
from typing import Any

import simlib
from simlib.commands import declarations
from simlib.commands.arguments import Argument, Shape
from simlib.core.options import Option
from simlib.inputs.errors import InputError
from simlib.results.result import Result
from simlib.text.words import key_of

COMMANDS = {name: one for name, one in declarations.COMMANDS.items() if one.in_recipes}
_EVERY_ARGUMENT = [argument for command in COMMANDS.values() for argument in command.arguments]

OF_THE_BATCH = ("out", "workers", "scheduler")
RULES = {argument.name for argument in _EVERY_ARGUMENT if argument.shape == Shape.RULES}
COUNTS = ("hands", "matches")
STRATEGIES = ("strategy", "strategies", "first", "second", "against", "start")

_SWITCH = Option("", named=(False, True))


def function_of(command: str) -> Callable[..., Result]:
    function: Callable[..., Result] = getattr(simlib, command)
    return function


@cache
def arguments_of(command: str) -> dict[str, Argument]:
    return {argument.name: argument for argument in COMMANDS[command].arguments}


def required_keys(command: str) -> list[str]:
    """The keys that a run must have. Without a name, `study` would only list the studies."""
    keys = [key for key, argument in arguments_of(command).items() if argument.is_required]
    return [*keys, "name"] if command == "study" else keys


def is_default_switch(command: str, key: str, value: Any) -> bool:
    """Whether `value` only sets a switch to what it is already."""
    argument = arguments_of(command).get(key)
    return value is (argument is not None and argument.shape == Shape.SWITCH_ON)


def keys_of(*commands: str) -> list[str]:
    every = dict.fromkeys(key for command in commands for key in arguments_of(command))
    return [key for key in every if key not in OF_THE_BATCH]


@cache
def spellings(key: str) -> list[str]:
    """A key's name in Python, and its flag's if that differs: `rules` and `rule`."""
    flags = [
        key_of(argument.flag.removeprefix("--"))
        for argument in _EVERY_ARGUMENT
        if argument.name == key and argument.flag and not argument.is_switch
    ]
    return list(dict.fromkeys([key, *flags]))


def option_for(command: str, key: str) -> str | None:
    """The argument that `key` names, in either of its spellings."""
    return next((name for name in keys_of(command) if key in spellings(name)), None)


def coerce_value(command: str, key: str, value: Any) -> Any:
    """`value` as the command takes it. Numbers become text, as they are on the command line."""
    argument = arguments_of(command).get(key)
    shape = argument and argument.shape
    if isinstance(value, dict):
        if shape not in (Shape.RULES, Shape.LIST_OR_TABLE, Shape.DOCUMENT):
            raise InputError(f"{key} must be a text or a number, not the table {value!r}")
        return value
    if shape == Shape.RULES:
        raise InputError(f"{key} must be a table, like {{ max_hands = 50 }}, not {value!r}")
    if argument is None:  # a game's own keyword
        return value
    if isinstance(value, list):
        if not argument.is_list:
            raise InputError(f"{key} takes one value: to try each, write sweep.{key} = {value!r}")
        if not value:
            raise InputError(f"{key} is an empty list: put something in it, or leave it out")
        return [" ".join(map(str, item)) if isinstance(item, list) else str(item) for item in value]
    return bool(_SWITCH.encode(key, value)) if argument.is_switch else str(value)


def format_value(value: Any) -> str:
    """A value for people to read."""
    if isinstance(value, dict):
        return ", ".join(f"{key}={format_value(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(format_value, value))
    return str(value).lower() if isinstance(value, bool) else str(value)

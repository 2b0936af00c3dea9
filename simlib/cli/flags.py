"""A declared argument as typer's parameter, and what typer parsed as the function's value."""

import inspect
import re
from typing import Annotated, Any

import typer

from simlib.commands.arguments import Argument, Shape
from simlib.inputs.errors import InputError


def parameter(name: str, argument: Argument) -> inspect.Parameter:
    kind: Any = str | None
    default: Any = inspect.Parameter.empty if argument.is_required else None
    if argument.is_list or argument.shape in (Shape.RULES, Shape.CONDITION):
        kind = list[str] | None
    if argument.flag is None:  # hidden, since `SimlibCommand` lists it
        info = typer.Argument(metavar=argument.metavar, help=argument.help, hidden=True)
    elif argument.is_switch:
        kind = bool
        default = argument.shape == Shape.SWITCH_ON and not _only_turns_off(argument)
        info = typer.Option(argument.flag, help=argument.help)
    else:
        info = typer.Option(
            argument.flag, metavar=argument.metavar, help=argument.help, show_default=False
        )
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, info]
    )


def _only_turns_off(argument: Argument) -> bool:
    """As `--no-browser` does, where `--infer/--no-infer` has both."""
    return argument.shape == Shape.SWITCH_ON and "/" not in str(argument.flag)


def value_of(argument: Argument, parsed: Any) -> Any:
    """None if the function is to take its default."""
    if argument.shape == Shape.SWITCH_ON:
        return not parsed if _only_turns_off(argument) else parsed
    if parsed in (None, False, []):
        return None
    if argument.shape == Shape.RULES:
        return _read_pairs(argument, parsed)
    if argument.shape == Shape.HANDS:
        return [[hand] for hand in parsed]
    if argument.shape == Shape.CONDITION:
        if len(parsed) > 1:  # all but the last would be lost
            raise InputError(f"give {argument.flag} once, and join its parts with 'and' or 'or'")
        return parsed[0]
    return parsed


def _read_pairs(argument: Argument, written: list[str]) -> dict[str, str]:
    """KEY=VALUE, as often as the flag was given, or in a comma list."""
    found = {}
    for pair in (one for many in written for one in re.split(r",(?=[^,]*=)", many)):
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(
                f"{argument.flag} {pair!r} must be written KEY=VALUE, like max_hands=50"
            )
        found[key.strip()] = value.strip()
    return found

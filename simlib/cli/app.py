"""The command line, built from the declarations. Each command calls its function and prints."""

import inspect
import os
import sys
from typing import Any

import typer

import simlib
from simlib.cli import flags
from simlib.cli.game_keywords import GameKeywordsCommand
from simlib.cli.usage import SimlibCommand, SimlibGroup
from simlib.commands.arguments import Argument, Command, Shape, switch
from simlib.commands.declarations import COMMANDS
from simlib.inputs.errors import InputError
from simlib.text.words import printable

_JSON = switch("json", "Print one JSON object.")
_CSV = switch("csv", "Print the table as CSV.")
_ALL_METRICS = switch("all_metrics", "Print every recorded fact, and not only who won.")

app = typer.Typer(
    cls=SimlibGroup,
    help="Odds, simulation and strategy for six little-known card games.",
    epilog="Start with: simlib games",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _printing_flags(command: Command) -> list[Argument]:
    """The flags that the function never sees."""
    if not command.has_result:
        return []
    return [_ALL_METRICS, _JSON, _CSV] if command.name == "simulate" else [_JSON, _CSV]


def _call(command: Command, parsed: list[Any], game_keywords: dict[str, Any]) -> Any:
    varargs = []
    keywords = dict(game_keywords)
    for argument, written in zip(command.arguments, parsed, strict=True):
        if (value := flags.value_of(argument, written)) is None:
            continue
        if argument.shape == Shape.VARARGS:
            varargs = value
        elif argument.name in keywords:  # a list that is both positional and a flag
            keywords[argument.name] += value
        else:
            keywords[argument.name] = value
    try:
        return getattr(simlib, command.name)(*varargs, **keywords)
    except AssertionError as failure:
        if command.name != "conform":
            raise
        print(f"simlib: the game does not conform: {printable(failure)}", file=sys.stderr)
        raise typer.Exit(1) from None


def _print_result(result: Any, json: bool, csv: bool, **text_options: bool) -> None:
    if json:
        text = result.to_json()
    elif csv:
        text = result.to_csv().rstrip("\n")
    else:
        text = result.to_text(**text_options) if text_options else str(result)
    try:
        print(text, flush=True)  # now, while typer is there to hush a closed pipe
    except BrokenPipeError:
        raise
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would try again
        raise InputError(f"cannot write the result: {error.strerror}") from None


def _add_command(command: Command) -> None:
    # Named by place, since two arguments may fill one keyword.
    arguments = {f"argument_{place}": one for place, one in enumerate(command.arguments)}
    printing = {one.name: one for one in _printing_flags(command)}

    def run(ctx: typer.Context, **parsed: Any) -> None:
        if parsed.get("json") and parsed.get("csv"):
            raise InputError("give --json or --csv, not both")
        result = _call(command, [parsed[name] for name in arguments], ctx.obj or {})
        if command.has_result:
            _print_result(result, **{name: parsed[name] for name in printing})

    context = inspect.signature(run).parameters["ctx"]
    parameters = [flags.parameter(name, one) for name, one in (arguments | printing).items()]
    vars(run)["__signature__"] = inspect.Signature([context, *parameters])  # which typer reads
    run.__name__ = command.name
    heading = "Examples" if len(command.examples) > 1 else "Example"
    examples = "\n".join(f"  simlib {example}" for example in command.examples)
    app.command(
        cls=GameKeywordsCommand if command.has_game_keywords else SimlibCommand,
        help=command.summary,
        epilog=f"\b\n{heading}:\n{examples}",
    )(run)


for _command in COMMANDS.values():
    _add_command(_command)

"""The command line as a thin shell: each command passes what was given to its function."""

import os
import sys
from collections.abc import Callable
from typing import Any

import typer

import simlib
from simlib.cli.flags import pairs
from simlib.cli.usage import SimlibCommand, SimlibGroup
from simlib.inputs.errors import InputError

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


def command(*examples: str, kind: type[SimlibCommand] = SimlibCommand) -> Any:
    lines = "\n".join(f"  simlib {example}" for example in examples)
    heading = "Examples" if len(examples) > 1 else "Example"
    return app.command(cls=kind, epilog=f"\b\n{heading}:\n{lines}")


def run(
    name: str, arguments: dict[str, Any], *first: str, show: Callable[[Any], str] = str
) -> None:
    """Call `simlib.<name>` with the arguments that were given, and print its result."""
    given = {
        key: value
        for key, value in arguments.items()
        if value not in (None, False, [], (), {}) or key == "infer"
    }
    as_json, as_csv = given.pop("json", False), given.pop("csv", False)
    if as_json and as_csv:
        raise InputError("give --json or --csv, not both")
    for key, flag in (("rules", "--rule"), ("versus_rule", "--versus-rule")):
        if key in given:
            given[key] = pairs(flag, given[key])
    result = getattr(simlib, name)(*first, **given)
    text = result.to_json() if as_json else result.to_csv().rstrip("\n") if as_csv else show(result)
    try:
        print(text, flush=True)  # now, while typer is there to hush a closed pipe
    except BrokenPipeError:
        raise
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would try again
        raise InputError(f"cannot write the result: {error.strerror}") from None

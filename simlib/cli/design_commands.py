"""Commands for those who design games."""

import sys
from typing import Annotated

import typer

from simlib.cli import flags
from simlib.cli.app import command, run
from simlib.cli.flags import Text, Texts, argument, text
from simlib.text.words import printable

_VARY = "An option to change, with its values as A,B or LOW:HIGH. Repeatable; by default, all."
_MEASURES = (
    "seat_edge, hand_edge, skill, decisions, minutes, comebacks, lead_changes, choices, "
    "unfinished or tied"
)


@command(
    "balance vodka --vary pile --vary target=101,200",
    "balance vodkapolis --players 4 --minutes 5:30",
)
def balance(
    game: flags.Game,
    vary: Annotated[Texts, text("OPTION[=VALUES]", _VARY)] = None,
    max_changes: Annotated[
        Text, text("N", "How many options may change at once; by default 2.")
    ] = None,
    minutes: Annotated[Text, text("LOW:HIGH", "How long a match should last.")] = None,
    bounds: Annotated[
        Texts,
        text(
            "MEASURE=LOW:HIGH", f"A limit on {_MEASURES}, like skill=70%:. Repeatable.", "--bound"
        ),
    ] = None,
    weights: Annotated[
        Texts, text("MEASURE=N", "How much a measure counts, or `changes`. Repeatable.", "--weight")
    ] = None,
    pace: Annotated[Text, text("N", "Seconds that a decision takes; by default 4.")] = None,
    strategy: Annotated[Text, text("NAME", "Who fills the table; by default expert.")] = None,
    against: Annotated[
        Text, text("NAME", "The weaker player, for skill; by default greedy.")
    ] = None,
    effort: flags.Effort = None,
    players: flags.Players = None,
    rules: flags.Rule = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    out: flags.Out = None,
    scheduler: flags.Scheduler = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Search for rules that are fair, reward skill and do not drag."""
    run("balance", locals())


@command("fork vodka my_vodka")
def fork(
    game: Annotated[str, argument("GAME", "One of simlib's own games.")],
    folder: Annotated[str, argument("FOLDER", "A new folder. The game takes its name.")],
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Write a game out as your own, to edit. Its folder is code that simlib will run."""
    run("fork", locals())


@command("conform ./my_vodka")
def conform(game: flags.Game, json: flags.Json = False, csv: flags.Csv = False) -> None:
    """Test that a game of your own is sound, and shows no seat a hidden card."""
    try:
        run("conform", locals())
    except AssertionError as failure:
        print(f"simlib: the game does not conform: {printable(failure)}", file=sys.stderr)
        raise typer.Exit(1) from None

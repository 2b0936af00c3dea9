"""The options that commands share. Values stay text, for the Python functions to check."""

import re
from typing import Annotated, Any

import typer

from simlib.inputs.errors import InputError


def text(metavar: str, doc: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=doc, show_default=False)


def switch(name: str, doc: str) -> Any:
    return typer.Option(name, help=doc)


def argument(metavar: str, doc: str) -> Any:
    return typer.Argument(metavar=metavar, help=doc, hidden=True)  # `SimlibCommand` lists it


Text = str | None
Texts = list[str] | None
Cards = Texts  # a repeated flag adds cards, where the last alone would lose some

Game = Annotated[str, argument("GAME", "A game, as `simlib games` lists them, or a game's folder.")]
MaybeGame = Annotated[Text, argument("[GAME]", "A game. A position file names its own.")]
Rule = Annotated[Texts, text("KEY=VALUE", "A house rule. Repeatable.", "--rule")]
Players = Annotated[Text, text("N", "How many play.")]
Seed = Annotated[Text, text("N", "Makes the result repeatable.")]
Workers = Annotated[Text, text("N", "Threads; by default one for each core.")]
Out = Annotated[Text, text("DIR", "Keep the run in this folder, or resume or extend it there.")]
Scheduler = Annotated[Text, text("ADDRESS", "Run on the Dask cluster with this scheduler.")]
Hands = Annotated[Text, text("COUNT", "Play single hands: 1000000, 1e6 or 1M.")]
Matches = Annotated[Text, text("COUNT", "Play whole matches.")]
Strategies = Annotated[
    Texts,
    text(
        "NAME",
        "random, greedy, expert, master, search:rollouts=2000, mine.npz or my_bot.py:function. "
        "Repeatable, or a comma list.",
        "--strategy",
    ),
]
Holding = Annotated[Cards, text("CARDS", "Your cards.")]
Up = Annotated[Cards, text("CARDS", "What lies face up: up cards, pile, pile tops or chain.")]
Seat = Annotated[Text, text("N", "Your seat, from 0 on the dealer's left.")]
Dealer = Annotated[bool, switch("--dealer", "You dealt.")]
Position = Annotated[Text, text("FILE", "A moment at a table, or a hand's record, in TOML.")]
Effort = Annotated[Text, text("LEVEL", "quick, standard (the default) or deep.")]
Infer = Annotated[
    bool,
    typer.Option("--infer/--no-infer", help="Read the others' cards from how they have played."),
]
Json = Annotated[bool, switch("--json", "Print one JSON object.")]
Csv = Annotated[bool, switch("--csv", "Print the table as CSV.")]


def pairs(flag: str, written: list[str]) -> dict[str, str]:
    """KEY=VALUE, as often as the flag was given, or in a comma list."""
    found = {}
    for pair in (one for many in written for one in re.split(r",(?=[^,]*=)", many)):
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"{flag} {pair!r} must be written KEY=VALUE, like max_hands=50")
        found[key.strip()] = value.strip()
    return found

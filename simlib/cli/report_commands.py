"""Commands that answer questions in words and pictures."""

from typing import Annotated

from simlib.cli import flags
from simlib.cli.app import command, run
from simlib.cli.flags import Text, Texts, argument, text

_NAME = "The study, or your own as my_study.py:question; without it, the list."
_STUDY = "Add a study of your own, such as my_study.py:question. Repeatable."


@command("study scribblage", "study scribblage call-value --effort quick")
def study(
    game: flags.Game,
    name: Annotated[Text, argument("[NAME]", _NAME)] = None,
    effort: flags.Effort = None,
    strategies: flags.Strategies = None,
    players: flags.Players = None,
    rules: flags.Rule = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Answer one question from a report."""
    run("study", locals())


@command("report winnow --effort quick --out my-reports")
def report(
    games: Annotated[Texts, argument("[GAME]...", "By default, all six.")] = None,
    out: Annotated[Text, text("DIR", "Where to write; by default reports.")] = None,
    studies: Annotated[Texts, text("FILE:FUNCTION", _STUDY, "--study")] = None,
    effort: flags.Effort = None,
    players: flags.Players = None,
    rules: flags.Rule = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Write the strategy reports, as HTML and PDF."""
    run("report", {**locals(), "games": None}, *games or [])

"""Commands that describe the games."""

from simlib.cli import flags
from simlib.cli.app import command, run


@command("games")
def games(json: flags.Json = False, csv: flags.Csv = False) -> None:
    """List the games, their player counts and strategies."""
    run("games", locals())


@command("rules vodka")
def rules(
    game: flags.Game, rules: flags.Rule = None, json: flags.Json = False, csv: flags.Csv = False
) -> None:
    """Say how a game is played: options, defaults and rulings."""
    run("rules", locals())

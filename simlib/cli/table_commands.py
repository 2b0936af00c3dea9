"""Commands for a player at a table."""

from typing import Annotated

import simlib
from simlib.cli import flags
from simlib.cli.app import command, run
from simlib.cli.flags import Cards, Text, Texts, argument, switch, text
from simlib.inputs.errors import InputError


@command("play", "play vodka --rule whole_pile=never")
def play(
    game: Annotated[Text, argument("[GAME]", "The game to offer first, or its folder.")] = None,
    rules: flags.Rule = None,
    players: flags.Players = None,
    port: Annotated[Text, text("N", "The port to listen on; 0 takes a free one.")] = None,
    no_browser: Annotated[bool, switch("--no-browser", "Only print the address.")] = False,
    seed: flags.Seed = None,
) -> None:
    """Learn and play the games in your browser, with a coach."""
    house = flags.pairs("--rule", rules or [])
    simlib.play(game, rules=house, players=players, port=port, browser=not no_browser, seed=seed)


def _once(flag: str, written: Texts) -> Text:
    """A repeated flag would silently lose all but its last value."""
    if written and len(written) > 1:
        raise InputError(f"give {flag} once, and join its parts with 'and' or 'or'")
    return written[0] if written else None


@command(
    'odds fizzbin --size 7 --holding "Ks 2h" --dead 7c',
    "odds vodka --hands 1e8",
    'odds vodka --event "count(7) >= 2 and count(J) >= 1"',
    'odds fizzbin --event "royal or full" --given "count(hearts) == 0"',
)
def odds(
    game: flags.Game,
    event: Annotated[
        Texts, text("EVENT", "Give the chance of this: counts of cards, outcomes, and, or, not.")
    ] = None,
    given: Annotated[Texts, text("EVENT", "Count only the hands in which this holds.")] = None,
    size: Annotated[Text, text("N", "Cards in the hand, the holding included.")] = None,
    holding: Annotated[Cards, text("CARDS", "Cards that the hand includes.")] = None,
    dead: Annotated[Cards, text("CARDS", "Cards that are out of the pack.")] = None,
    crib: Annotated[bool, switch("--crib", "Score it as the crib or scribble.")] = False,
    hands: Annotated[Text, text("COUNT", "Sample so many hands, instead of counting.")] = None,
    rules: flags.Rule = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Give the chances of a hand as dealt, exactly where possible."""
    run("odds", locals() | {"event": _once("--event", event), "given": _once("--given", given)})


@command(
    'advise scribblage --holding "7c 7d Jh 4s" --dealer',
    'advise scribblage --holding "7c 4d Jh" --up 4s',
)
def advise(
    game: flags.MaybeGame = None,
    holding: flags.Holding = None,
    up: flags.Up = None,
    seat: flags.Seat = None,
    dealer: flags.Dealer = False,
    position: flags.Position = None,
    show: Annotated[bool, switch("--show", "Rank by the exact value of the show alone.")] = False,
    infer: flags.Infer = True,
    strategy: Annotated[Text, text("NAME", "How all play; by default expert.")] = None,
    effort: flags.Effort = None,
    players: flags.Players = None,
    rules: flags.Rule = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Rank every move in a position."""
    run("advise", locals())

"""Commands for a player at a table."""

from typing import Annotated

from simlib.cli import flags
from simlib.cli.app import command, run
from simlib.cli.flags import Cards, Text, Texts, argument, switch, text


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


@command(
    'score scribblage "7c 7d Jh" --up "7h 4s"',
    'score fizzbin "Ks 2h 7c 7d" --against "Jc Js 4d"',
    "score avinas --points 58 --sevens 2",
)
def score(
    game: flags.Game,
    cards: Annotated[Texts, argument("[CARDS]", "The cards to value.")] = None,
    against: Annotated[Texts, text("CARDS", "Another player's hand. Repeatable.")] = None,
    up: Annotated[Cards, text("CARDS", "The up cards.")] = None,
    crib: Annotated[bool, switch("--crib", "The cards are the crib or scribble.")] = False,
    play: Annotated[bool, switch("--play", "Score the last card of this count.")] = False,
    penalty: Annotated[bool, switch("--penalty", "The cards were left in hand.")] = False,
    trump: Annotated[Text, text("SUIT", "The trump suit of a trick.")] = None,
    points: Annotated[Text, text("N", "The declarers' card points.")] = None,
    sevens: Annotated[Text, text("N", "Sevens shown in the deal.")] = None,
    knocks: Annotated[Text, text("N", "1 for a knock, 2 with a knock back.")] = None,
    tricks: Annotated[Text, text("N", "Tricks that the declarers took.")] = None,
    defender_points: Annotated[Text, text("N", "The defenders' points, after a stop.")] = None,
    rules: flags.Rule = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Value a hand, meld, trick or finished deal, item by item."""
    run("score", {**locals(), "against": [[hand] for hand in against or []]})


@command('odds fizzbin --size 7 --holding "Ks 2h" --dead 7c', "odds vodka --hands 1e8")
def odds(
    game: flags.Game,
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
    run("odds", locals())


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
    strategy: Annotated[Text, text("NAME", "How all play on; by default expert.")] = None,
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

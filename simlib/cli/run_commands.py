"""Commands that play many hands."""

from typing import Annotated

from simlib.cli import flags
from simlib.cli.app import command, run
from simlib.cli.flags import Cards, Text, Texts, argument, switch, text


@command("simulate vodka --hands 1e4 --strategy greedy,random", "simulate avinas --matches 1000")
def simulate(
    game: flags.MaybeGame = None,
    hands: flags.Hands = None,
    matches: flags.Matches = None,
    strategies: flags.Strategies = None,
    players: flags.Players = None,
    rules: flags.Rule = None,
    holding: Annotated[Cards, text("CARDS", "Cards that one seat is always dealt.")] = None,
    up: flags.Up = None,
    seat: flags.Seat = None,
    dealer: flags.Dealer = False,
    position: flags.Position = None,
    infer: flags.Infer = True,
    cards: Annotated[bool, switch("--cards", "Keep the cards in the rows.")] = False,
    moves: Annotated[bool, switch("--moves", "Keep a row for every move, with --out.")] = False,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    out: flags.Out = None,
    scheduler: flags.Scheduler = None,
    all_metrics: Annotated[
        bool, switch("--all-metrics", "Print every recorded fact, and not only who won.")
    ] = False,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Play many hands or matches, and estimate every recorded fact."""
    arguments = locals() | {"all_metrics": None}  # it changes only the printing
    run("simulate", arguments, show=lambda result: result.to_text(all_metrics=all_metrics))


@command("what-if avinas --phase lead --hands 1e4", "what-if vodka --phase take --first-moves")
def what_if(
    game: flags.Game,
    phase: Annotated[Text, text("NAME", "The kind of decision; by default, every kind.")] = None,
    seat: Annotated[Text, text("N", "Whose decision, from 0 on the dealer's left.")] = None,
    measure: Annotated[Text, text("NAME", "value (the default), win, or a recorded fact.")] = None,
    first_moves: Annotated[
        bool, switch("--first-moves", "Try single moves, and let the strategy go on from each.")
    ] = False,
    hands: flags.Hands = None,
    strategies: flags.Strategies = None,
    players: flags.Players = None,
    rules: flags.Rule = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Play every move out at some decisions, on the same deals."""
    run("what_if", locals())


@command("replay runs/vodka 1234", "replay --position deal.toml")
def replay(
    folder: Annotated[Text, argument("[DIR]", "A run that simulate --out stored.")] = None,
    n: Annotated[Text, argument("[N]", "The number of one of its hands or matches.")] = None,
    position: Annotated[Text, text("FILE", "A hand's record, in TOML.")] = None,
    game: Annotated[Text, text("FOLDER", "The game's folder, if it is your own.")] = None,
    player: Annotated[Text, text("N", "Tell it as this player saw it.")] = None,
    infer: flags.Infer = True,
    strategies: flags.Strategies = None,
    effort: flags.Effort = None,
    rules: flags.Rule = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Go through one hand or match, move by move."""
    run("replay", {**locals(), "folder": None, "run": folder})


@command(
    "compare scribblage expert greedy --until-decided",
    "compare scribblage expert --versus-rule call=none",
)
def compare(
    game: flags.Game,
    first: Annotated[Text, argument("FIRST", "The strategy that takes one side.")] = None,
    second: Annotated[Text, argument("[SECOND]", "The one that takes all the others.")] = None,
    hands: flags.Hands = None,
    matches: flags.Matches = None,
    versus_rule: Annotated[Texts, text("KEY=VALUE", "Compare with this rule. Repeatable.")] = None,
    versus_game: Annotated[Text, text("GAME", "Compare with this game, such as a fork.")] = None,
    until_decided: Annotated[
        bool, switch("--until-decided", "Stop once one is better; the count is a ceiling.")
    ] = False,
    precision: Annotated[Text, text("X", "Stop once the interval is within ±X.")] = None,
    players: flags.Players = None,
    rules: flags.Rule = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    out: flags.Out = None,
    scheduler: flags.Scheduler = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Compare two strategies, rules or games on the same deals."""
    run("compare", locals())


@command("tournament avinas --strategy random,greedy,expert")
def tournament(
    game: flags.Game,
    entrants: Annotated[Texts, argument("[STRATEGY]...", "By default, the game's own.")] = None,
    strategies: flags.Strategies = None,
    hands: flags.Hands = None,
    matches: flags.Matches = None,
    players: flags.Players = None,
    rules: flags.Rule = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    out: flags.Out = None,
    scheduler: flags.Scheduler = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Play all against all, and rate them."""
    strategies, entrants = [*(entrants or []), *(strategies or [])], None
    run("tournament", locals())


@command("tune fizzbin expert --generations 3 --hands 200")
def tune(
    game: flags.Game,
    strategy: Annotated[Text, argument("[STRATEGY]", "By default, expert.")] = None,
    against: Annotated[Text, text("NAME", "The opponent; by default the untuned one.")] = None,
    parameters: Annotated[
        Texts, text("NAME[=LOW:HIGH]", "Search only these. Repeatable.", "--parameter")
    ] = None,
    generations: Annotated[Text, text("N", "Rounds of the search; by default 20.")] = None,
    hands: flags.Hands = None,
    matches: flags.Matches = None,
    players: flags.Players = None,
    rules: flags.Rule = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    out: flags.Out = None,
    scheduler: flags.Scheduler = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Search for a strategy's best parameters."""
    run("tune", locals())


@command("train avinas --out mine.npz", "train vodka --against greedy --minutes 2 --out reply.npz")
def train(
    game: flags.Game,
    out: Annotated[Text, text("FILE", "Where the weights go; by default GAME.npz.")] = None,
    against: Annotated[Text, text("NAME", "Learn to beat this one strategy.")] = None,
    hands: Annotated[Text, text("COUNT", "How many hands to learn from.")] = None,
    minutes: Annotated[Text, text("N", "Or about how long to take; by default 10.")] = None,
    players: flags.Players = None,
    rules: flags.Rule = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Train a strategy that is strong and fast, under any rules."""
    run("train", locals())

"""`make calibration`: how far does advice hold against players of every kind?

One seat plays `expert`, and all the others play as one opponent. At some of that seat's choices,
picked at random, what the advice believes is set against the true deal.
"""

import argparse
import math
import random
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benchmarks.tables import header, row
from simlib import rulebook
from simlib.advice.adviser import Adviser
from simlib.advice.card_locations import card_locations, places_of_cards
from simlib.charts.kinds import Lines, Series
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.history.hand import History
from simlib.history.observer import Observer
from simlib.inference.information_set import InformationSet
from simlib.parallel.pool import Pool
from simlib.parallel.work import Halt
from simlib.search.work import InferredPoints, Lineup, pad_lines, play_on
from simlib.stats.intervals import Estimate, t_interval
from simlib.strategies.spec import policies, read_strategy

RULES = {"winnow": {"draw": "dealt"}}  # otherwise it hides nothing
SURE = 0.9
BELIEFS = ["hand", "card", "is_pack", "probability", "at_random", "is_true"]
CARELESSNESS = 0.2  # the share of the careless player's moves that are made at random
# The last two had no part in making the model.
OPPONENTS = ("expert", "master", "greedy", "search", "careless", "self-taught", "eccentric")


class Position(NamedTuple):
    known: InformationSet
    state: Any  # the true one


def setup_of(game: str) -> Setup:
    return Setup.of(rulebook.find(game), RULES.get(game))


def _strategy_of(game: str, opponent: str, dice: random.Random) -> str:
    if opponent == "self-taught":  # who looks ahead, and knows no rule of thumb
        return "search:rollouts=150:policy=random"
    if opponent == "eccentric":  # who has other rules of thumb in every hand
        parameters = policies(rulebook.find(game))["expert"].parameters.items()
        drawn = (f"{name}={dice.uniform(one.low, one.high):.3f}" for name, one in parameters)
        return ":".join(["expert", *drawn])
    return {"careless": "expert", "search": "search:rollouts=200"}.get(opponent, opponent)


def position(game: str, opponent: str, hand: int, seed: int) -> Position | None:
    """One of the expert's choices in a hand, after somebody else has moved."""
    setup, dice = setup_of(game), random.Random(f"{seed} {hand}")
    seat = hand % setup.players
    names = [_strategy_of(game, opponent, dice) for _ in range(setup.players)]
    names[seat] = "expert"
    minds = [read_strategy(setup.game, name).mind(setup.game) for name in names]
    stepper = Stepper(setup, minds, seed=seed, unit=hand)
    stepper.deal()
    history, choices, has_news = History(setup, stepper.opening, clone(stepper.state)), [], False
    while not stepper.over and len(history.moves) < 300:
        legal, is_own = stepper.legal(), stepper.turn == seat
        if is_own and has_news and len(legal) > 1:
            choices.append(history)
        has_news |= not is_own
        is_slip = opponent == "careless" and not is_own and dice.random() < CARELESSNESS
        history = history.then(move := dice.choice(legal) if is_slip else stepper.choose())
        stepper.play(move)
    if not choices:
        return None
    chosen = dice.choice(choices)
    return Position(InformationSet.of_observer(setup, Observer(chosen, seat)), chosen.state)


def beliefs(game: str, opponent: str, effort: float, seed: int, hand: int) -> list[tuple]:
    """A row for each place of each unseen card: the chances given, and whether it was there."""
    if (found := position(game, opponent, hand, seed)) is None:
        return []
    known, state = found
    worlds = Adviser(known, None, effort, hand, Pool(1)).worlds(0.6, 4000)
    truth = places_of_cards(known.setup.game, np.array([state], state.dtype), known.seat)
    number_of = known.setup.pack.names.index
    return [
        (hand, one.card, one.place.is_pack, one.probability, one.at_random, is_true)
        for one in card_locations(known, worlds, hand)
        for is_true in [bool(truth[one.place][0, number_of(one.card)])]
    ]


def promise(game: str, effort: float, seed: int, hand: int) -> list[tuple]:
    """What the advice promises for playing on, less what that gets from the true deal."""
    if (found := position(game, "expert", hand, seed)) is None:
        return []
    known, state = found
    adviser = Adviser(known, None, effort, hand, Pool(1))
    adviser.endgame = None  # the experts do not play with their cards face up
    promised = adviser.trials([()], 0.03).values.mean()
    truth = InferredPoints(adviser.game, np.array([[state]], state.dtype), known.seat, hand)
    experts = Lineup(adviser.game, [read_strategy(adviser.game, "expert")] * known.setup.players)
    (points,) = truth.batches(range(32), Halt())
    got = play_on(experts, Halt(), points, pad_lines([()])).values.mean()
    return [(hand, known.seat, promised - got)]


def mean_by_hand(values: pd.Series, hands: pd.Series) -> Estimate:
    """Rows from one hand are correlated, so the hand is the unit."""
    residuals = (values - values.mean()).groupby(hands).sum()
    n = len(residuals)
    variance = (residuals**2).sum() / len(values) ** 2 * n / (n - 1) if n > 1 else math.inf
    return t_interval(values.mean(), variance, max(n, 2))


def format_mean(found: Estimate, digits: int, scale: int = 1) -> str:
    return f"{found.value * scale:+z.{digits}f} ± {found.half_width * scale:.{digits}f}"


def log_loss_gain(rows: pd.DataFrame) -> Estimate:
    """Over no inference, for an unseen card. A place that was left out counts as 1 in 10,000."""
    cards = rows.groupby(["hand", "card"])[["probability", "at_random"]]
    true = rows[rows["is_true"]].set_index(["hand", "card"]).reindex(cards.size().index)
    logs = np.log(true[["probability", "at_random"]].fillna(0).clip(lower=1e-4))
    by_hand = (logs["probability"] - logs["at_random"]).groupby("hand").mean()
    return mean_by_hand(by_hand, by_hand.index.to_series())


def sure_claims(rows: pd.DataFrame) -> str:
    """How much more often than was claimed the cards were where it was sure of, in points."""
    sure = rows[(rows["probability"] >= SURE) & ~rows["is_pack"] & (rows["at_random"] < 1)]
    if sure["hand"].nunique() < 5:
        return f"{sure['is_true'].sum()} of {len(sure)}" if len(sure) else "none"
    return format_mean(mean_by_hand(sure["is_true"] - sure["probability"], sure["hand"]), 0, 100)


def trust_table(found: dict[tuple[str, str], pd.DataFrame]) -> Iterator[str]:
    games, opponents = (list(dict.fromkeys(part)) for part in zip(*found, strict=True))
    yield header("gain in log loss; sure claims", *opponents)
    for game in games:
        cells = (found[game, opponent] for opponent in opponents)
        yield row(game, *(f"{format_mean(log_loss_gain(r), 3)}; {sure_claims(r)}" for r in cells))


def promise_table(found: dict[str, pd.DataFrame]) -> Iterator[str]:
    yield header("against `expert`", "promised less got, by seat")
    for game, rows in found.items():
        digits = 1 if rows["error"].std() > 8 else 2
        seats = (mean_by_hand(one["error"], one["hand"]) for _, one in rows.groupby("seat"))
        yield row(game, ", ".join(format_mean(one, digits) for one in seats))


def reliability_chart(found: dict[tuple[str, str], pd.DataFrame]) -> Lines:
    """Over all the games, for each opponent: how much more often than claimed a claim held."""
    claimed, series = np.linspace(0.05, 0.95, 10), []
    for opponent in dict.fromkeys(opponent for _, opponent in found):
        parts = [rows.assign(game=game) for (game, one), rows in found.items() if one == opponent]
        rows = pd.concat(parts, ignore_index=True).query("not is_pack and at_random < 1")
        hands = rows["game"] + rows["hand"].astype(str)
        errors = (rows["is_true"] - rows["probability"]).groupby(
            (rows["probability"] * 10).astype(int).clip(upper=9)
        )
        by_tenth = {tenth: mean_by_hand(some, hands[some.index]) for tenth, some in errors}
        figures = np.array([by_tenth.get(tenth, [np.nan] * 3) for tenth in range(10)])
        series.append(Series(opponent, *figures.T.clip(-claimed, 1 - claimed)))
    title = "How often a card is where the advice says, against each opponent"
    labels = "the chance claimed, %", "true less claimed"
    return Lines(title, 100 * claimed, series, *labels, reference=0, percent=True)


def run_hands(
    measure: Callable[[int], list[tuple]], hands: int, columns: list[str]
) -> pd.DataFrame:
    first = [one for hand in range(4) for one in measure(hand)]  # so that one process compiles
    with ProcessPoolExecutor() as pool:
        rest = [one for some in pool.map(measure, range(4, hands), chunksize=4) for one in some]
    return pd.DataFrame(first + rest, columns=columns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=rulebook.GAMES)
    parser.add_argument("--opponents", nargs="*", default=OPPONENTS)
    parser.add_argument("--hands", type=int, default=100, help="for each game and opponent")
    parser.add_argument("--promises", type=int, default=1500, help="hands for each game")
    parser.add_argument("--effort", type=float, default=0.3, help="1 is `standard`")
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--chart", type=Path, help="a file for the reliability curves")
    asked = parser.parse_args()
    found = {
        (game, one): run_hands(
            partial(beliefs, game, one, asked.effort, asked.seed), asked.hands, BELIEFS
        )
        for game in asked.games
        for one in asked.opponents
    }
    if found:
        print(*trust_table(found), sep="\n", flush=True)
    if asked.chart:
        asked.chart.write_text(reliability_chart(found).svg(), encoding="utf-8")
    if asked.promises:
        measures = {game: partial(promise, game, 1.0, asked.seed) for game in asked.games}
        columns = ["hand", "seat", "error"]
        errors = {game: run_hands(one, asked.promises, columns) for game, one in measures.items()}
        print("", *promise_table(errors), sep="\n")


if __name__ == "__main__":
    main()

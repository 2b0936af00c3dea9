"""`make calibration`: does advice get what it promises?

Positions are choices picked at random from hands of self-play. `promised` is the mean of roll-outs
from deals imagined for the seat that is to move, and `got` is the mean from the true deal.
"""

import argparse
import math
import random
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

from simlib import rulebook
from simlib.advice.adviser import Adviser
from simlib.advice.card_locations import card_locations, locations_table, places_of_cards
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.state import AnyState
from simlib.engine.stepper import Stepper
from simlib.history.hand import History
from simlib.history.observer import Observer
from simlib.inference.chains import full_burn_in, sample_chain
from simlib.inference.information_set import InformationSet
from simlib.inputs.arguments import EFFORTS
from simlib.parallel.pool import Pool
from simlib.parallel.work import Halt
from simlib.search.work import (
    ImaginedPoints,
    InferredPoints,
    Lineup,
    PointSource,
    pad_lines,
    play_on,
)
from simlib.stats.intervals import Estimate, t_interval
from simlib.strategies.spec import assumed_play, read_strategy

# For each game: hands, and the chance that a choice is picked.
SAMPLES = {
    "cribbage": (3000, 0.2),
    "scribblage": (3000, 0.3),
    "vodka": (3000, 0.25),
    "vodkapolis": (5000, 0.08),
    "fizzbin": (3000, 0.04),
    "avinas": (3000, 0.12),
    "winnow": (300, 0.15),
}
RULES = {"winnow": {"draw": "dealt"}}  # otherwise it hides nothing
ROLLOUTS, THINNING = 32, 8  # for each estimate of each position


def setup_of(game: str) -> Setup:
    return Setup.of(rulebook.find(game), RULES.get(game))


def positions(game: str, others: str, hand: int) -> Iterator[tuple[InformationSet, AnyState]]:
    """Some choices of the experts in one hand. Against `others`, only one seat is an expert."""
    setup, dice = setup_of(game), random.Random(hand)
    names = ["expert" if seat == hand % setup.players else others for seat in range(setup.players)]
    minds = [read_strategy(setup.game, name).mind(setup.game) for name in names]
    stepper = Stepper(setup, minds, seed=1, unit=hand)
    stepper.deal()
    history, observers = History(setup, stepper.opening, clone(stepper.state)), {}
    share = SAMPLES[game][1] * setup.players / names.count("expert")
    while not stepper.over:
        seat = stepper.turn
        if dice.random() < share and names[seat] == "expert" and len(stepper.legal()) > 1:
            observer, followed = observers.get(seat) or (
                Observer(history, seat),
                len(history.moves),
            )
            for move in history.moves[followed:]:
                observer.follow(move)
            observers[seat] = observer, len(history.moves)
            yield InformationSet.of_observer(setup, observer), clone(stepper.state)
        history = history.then(move := stepper.choose())
        setup.game.play.play(stepper.state, move)


def _value(lineup: Lineup, source: PointSource) -> float:
    (points,) = source.batches(range(ROLLOUTS), Halt())
    return float(play_on(lineup, Halt(), points, pad_lines([()])).values.mean())


def promises(name: str, others: str, hands: range) -> pd.DataFrame:
    """A row for each position. Two chains each make a promise, so that one can sort the other."""
    game, seats, rows = rulebook.find(name), range(setup_of(name).players), []
    expert, rival = (read_strategy(game, one) for one in ("expert", others))
    everybody, experts = (
        assumed_play(game, [expert for _ in seats]),
        Lineup(game, [expert for _ in seats]),
    )
    real = [Lineup(game, [expert if one == seat else rival for one in seats]) for seat in seats]
    for hand in hands:
        for information_set, state in positions(name, others, hand):
            seat, seed, found = (
                information_set.seat,
                1000 * hand + int(information_set.view.public.turns),
                [],
            )
            sampler = None if information_set.is_fresh else information_set.sampler(everybody.minds)
            for chain in range(2):
                source: PointSource = ImaginedPoints(game, information_set.view, 4 * seed + chain)
                if sampler:
                    how = full_burn_in(sampler), THINNING, ROLLOUTS
                    worlds = sample_chain(sampler, everybody, seed, chain, *how)
                    source = InferredPoints(game, worlds[None], seat, 4 * seed + chain)
                found.append(_value(experts, source))
            blind = _value(experts, ImaginedPoints(game, information_set.view, 4 * seed + 2))
            truth = InferredPoints(game, np.array([[state]], state.dtype), seat, 4 * seed + 3)
            rows.append((hand, seat, *found, blind, _value(real[seat], truth)))
    return pd.DataFrame(rows, columns=["hand", "seat", "first", "second", "blind", "got"])


def log_losses(name: str, others: str, hands: range) -> pd.DataFrame:
    """A row for each position: the mean loss on an unseen card, at `advise`'s quick effort."""
    game, rows = rulebook.find(name), []
    for hand in hands:
        for information_set, state in positions(name, others, hand):
            adviser = Adviser(
                information_set, read_strategy(game, "expert"), EFFORTS["quick"], hand, Pool(1)
            )
            locations = card_locations(information_set, adviser.worlds(0.6, 1000), hand)
            table = locations_table(locations)
            places = places_of_cards(game, np.array([state], state.dtype), information_set.seat)
            number_of = information_set.setup.pack.names.index
            true = table.loc[[bool(places[one.place][0, number_of(one.card)]) for one in locations]]
            # A place that it leaves out is taken as 1 in 10,000.
            missed = table["card"].nunique() - len(true)
            losses = (
                -np.log(true[column].clip(lower=1e-4)).sum() - missed * math.log(1e-4)
                for column in ("probability", "at_random")
            )
            if len(table):
                rows.append((hand, *(loss / table["card"].nunique() for loss in losses)))
    return pd.DataFrame(rows, columns=["hand", "inferred", "blind"])


def mean_by_hand(values: pd.Series, hands: pd.Series) -> Estimate:
    """Positions from one hand are correlated, so the hand is the unit."""
    residuals = (values - values.mean()).groupby(hands).sum()
    n = len(residuals)
    return t_interval(values.mean(), (residuals**2).sum() / len(values) ** 2 * n / (n - 1), n)


def _cell(values: pd.Series, hands: pd.Series, digits: int) -> str:
    found = mean_by_hand(values, hands)
    return f"{found.value:+z.{digits}f} ± {found.half_width:.{digits}f}"


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _header(*cells: str) -> str:
    return f"\n{_row(*cells)}\n{_row(*['---'] * len(cells))}"


def _digits(rows: pd.DataFrame) -> int:
    return 1 if rows["got"].std() > 15 else 2


def by_seat(found: dict[str, pd.DataFrame], rivals: dict[str, pd.DataFrame]) -> Iterator[str]:
    yield _header("game", "seat", "positions", "not inferred", "inferred", "against `greedy`")
    for game, every in found.items():
        for seat, rows in every.groupby("seat"):
            against = rivals[game][rivals[game]["seat"] == seat]
            errors = [
                (rows["blind"], rows),
                *(((r["first"] + r["second"]) / 2, r) for r in (rows, against)),
            ]
            cells = [_cell(one - r["got"], r["hand"], _digits(every)) for one, r in errors]
            yield _row(game, seat, f"{len(rows):,}", *cells)


def by_fifth(found: dict[str, pd.DataFrame]) -> Iterator[str]:
    yield _header("game", "lowest fifth", "second", "third", "fourth", "highest")
    for game, rows in found.items():
        both = pd.concat([rows, rows.rename(columns={"first": "second", "second": "first"})])
        both = both.reset_index(drop=True)
        fifths = both.groupby(pd.qcut(both["first"].rank(method="first"), 5), observed=True)
        yield _row(
            game, *(_cell(r["second"] - r["got"], r["hand"], _digits(rows)) for _, r in fifths)
        )


def by_log_loss(found: dict[str, pd.DataFrame]) -> Iterator[str]:
    yield _header("game", "positions", "not inferred", "inferred", "change")
    for game, rows in found.items():
        means = (f"{rows[column].mean():.3f}" for column in ("blind", "inferred"))
        yield _row(
            game, len(rows), *means, _cell(rows["inferred"] - rows["blind"], rows["hand"], 3)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(SAMPLES))
    parser.add_argument("--scale", type=float, default=1, help="multiply every sample")
    asked = parser.parse_args()

    def run(
        measure: Callable[..., pd.DataFrame], others: str, share: float
    ) -> dict[str, pd.DataFrame]:
        found = {}
        for game in asked.games:
            measure(game, others, range(8))  # so that only one process compiles
            hands = range(max(round(SAMPLES[game][0] * share * asked.scale), 10))
            with ProcessPoolExecutor() as pool:
                parts = pool.map(partial(measure, game, others), [hands[n::20] for n in range(20)])
                found[game] = pd.concat([part for part in parts if len(part)], ignore_index=True)
        return found

    found = run(promises, "expert", 1)
    print(*by_seat(found, run(promises, "greedy", 0.2)), *by_fifth(found), sep="\n", flush=True)
    print(*by_log_loss(run(log_losses, "expert", 0.03)), sep="\n")


if __name__ == "__main__":
    main()

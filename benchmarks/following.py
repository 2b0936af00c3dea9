"""`python -m benchmarks.following`: what a player gains on `master` by following `quick` advice.

One seat follows it through single hands, and the others are `master`s. Wherever the advice is not
`master`'s own move, `master`s play both out from the true deal, with the same luck. The differences
add up to the gain over a `master` in that seat, with less noise than two scores would have.
"""

import argparse
from functools import partial

import numpy as np

from benchmarks.calibration import format_mean, mean_by_hand, run_hands
from benchmarks.tables import header, row
from simlib import rulebook
from simlib.advice.adviser import Adviser
from simlib.advice.ranking import best_line
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.history.hand import History
from simlib.history.observer import Observer
from simlib.inference.information_set import InformationSet
from simlib.inputs.arguments import EFFORTS
from simlib.parallel.pool import Pool
from simlib.parallel.work import Halt
from simlib.search.work import InferredPoints, Lineup, pad_lines, play_on
from simlib.strategies.spec import read_strategy

HANDS = {"fizzbin": 50, "scribblage": 2000, "cribbage": 600, "vodka": 200, "vodkapolis": 100}
USUAL_HANDS, LUCKS = 300, 64


def gain(game: str, seed: int, hand: int) -> list[tuple]:
    setup = Setup.of(rulebook.find(game))
    masters = Lineup(setup.game, [read_strategy(setup.game, "master")] * setup.players)
    stepper = Stepper(setup, masters.minds(), seed=seed, unit=hand)
    stepper.deal()
    seat, total = hand % setup.players, 0.0
    observer = Observer(History(setup, stepper.opening, clone(stepper.state)), seat)
    while not stepper.over:
        line = (stepper.choose(),)
        if stepper.turn == seat and len(stepper.legal()) > 1:
            known, key = (
                InformationSet.of_observer(setup, observer),
                1000 * hand + len(observer.steps),
            )
            usual, line = line, best_line(Adviser(known, None, EFFORTS["quick"], key, Pool(1)))
            if line != usual:
                truth = np.array([[stepper.state]], stepper.state.dtype)
                (points,) = InferredPoints(setup.game, truth, seat, key).batches(
                    range(LUCKS), Halt()
                )
                values = play_on(masters, Halt(), points, pad_lines([line, ()])).values
                total += float(np.mean(values[:, 0] - values[:, 1]))
                stepper.minds["plan"][seat] = 0
        for move in line:
            stepper.play(move)
            observer.follow(move)
    return [(hand, total)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=rulebook.GAMES)
    parser.add_argument("--scale", type=float, default=1, help="multiply every sample")
    parser.add_argument("--seed", type=int, default=1000)
    asked = parser.parse_args()
    print(header("game", "hands", "gain on `master`, a hand"))
    for game in asked.games:
        hands = round(HANDS.get(game, USUAL_HANDS) * asked.scale)
        rows = run_hands(partial(gain, game, asked.seed), hands, ["hand", "gain"])
        print(
            row(game, hands, format_mean(mean_by_hand(rows["gain"], rows["hand"]), 2)), flush=True
        )


if __name__ == "__main__":
    main()

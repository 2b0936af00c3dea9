"""Fit the constants behind `prospects` to matches between experts.

    python -m tests.rulebook.scribblage.pace

prints the table `PACES` of `simlib.rulebook.scribblage.outlook`. Run it when `expert` changes.
"""

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

from simlib import rulebook
from simlib.commands.simulate import simulate
from simlib.compiler.kernels import kernel
from simlib.core.setup import Setup
from simlib.rulebook.scribblage.outlook import Pace, chance_at_pace
from simlib.rulebook.scribblage.state import Public

TABLES: list[tuple[str, dict[str, object], int]] = [("cribbage", {}, 2)] + [
    ("scribblage", {"call": call, "partners": partners}, players)
    for call in ("none", "any")
    for players, partners in ((2, False), (3, False), (4, False), (4, True))
]
_GUESS = Pace(2.0, 0.0, 4.0, 8.0, 5.0, 2.5)
_LEAST = Pace(0.0, 0.0, 0.0, 1.0, 0.0, 0.5)  # so that every race ends


def hand_starts(setup: Setup, matches: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """By hand and seat: the score before the deal, and whether that seat went on to win."""
    name, rules, players = setup.game.name, setup.settings, setup.players
    run = simulate(name, matches=matches, rules=rules, players=players, seed=seed)
    hands = run.hands
    results = pd.DataFrame(run.matches)
    winners = np.reshape(results["outcome"] == "win", (-1, players))
    before = hands.groupby(["match", "player"])["score"].cumsum() - hands["score"]
    won = winners[hands["match"], hands["player"]]
    by_seat = np.argsort(np.reshape(hands["seat"], (-1, players)))
    totals, wins = (
        np.take_along_axis(np.reshape(x, by_seat.shape), by_seat, 1) for x in (before, won)
    )
    return totals, wins


@kernel
def _chances(public: Public, totals: np.ndarray, pace: Pace, chances: np.ndarray) -> None:
    """For one seat of each row, in rotation. `prospects` numbers seats as in the hand before."""
    for row in range(len(totals)):
        for seat in range(public.players):
            public.standing[(seat + 1) % public.players].total = totals[row, seat]
        chances[row] = chance_at_pace(public, (row + 1) % public.players, pace)


def errors(pace: np.ndarray, setup: Setup, totals: np.ndarray, wins: np.ndarray) -> np.ndarray:
    chances = np.empty(len(totals))
    rows = np.arange(len(totals))
    _chances(setup.blank_state(in_match=True).public, totals, Pace(*map(float, pace)), chances)
    return chances - wins[rows, rows % setup.players]


def fit(setup: Setup, matches: int = 8000, seed: int = 1) -> Pace:
    data = (setup, *hand_starts(setup, matches, seed))
    guess = _GUESS._replace(play=2.0 * (setup.players > 2))
    found = least_squares(
        errors, guess, bounds=(_LEAST, np.inf), args=data, diff_step=0.01, ftol=1e-5
    )
    pace = Pace(*found.x.round(1).tolist())
    return pace if setup.players > 2 else pace._replace(play=0.0)  # two players never use it


if __name__ == "__main__":
    for game, rules, players in TABLES:
        print(f"Pace{tuple(fit(Setup.of(rulebook.find(game), rules, players)))},", flush=True)

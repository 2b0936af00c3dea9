"""Elo ratings from the results of pairs, by the model of Bradley and Terry."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from simlib.stats.intervals import ALPHA, Estimate

ELO = 400 / math.log(10)
_RESAMPLES = 1000


class PairResult(NamedTuple):
    """The `share` of wins of `first` on one side, against `second` on all the others.

    `trials` is the effective number of games.
    """

    first: int
    second: int
    share: float
    trials: float


def elo_ratings(meetings: Sequence[PairResult], specs: int, sides: int) -> list[Estimate]:
    """Ratings with a mean of 0, and intervals from a parametric bootstrap.

    Half a win is added to each side of each meeting, so that a clean sweep has a finite rating.
    """
    first, second, share, trials = map(np.array, zip(*meetings, strict=True))
    design = np.eye(specs)[first] - np.eye(specs)[second]
    wins, games = share * trials + 0.5, trials + 1
    resampled = np.random.default_rng(0).beta(wins, games - wins, (_RESAMPLES, len(meetings)))
    shares = np.vstack([wins / games, resampled])
    # Fit to the shares unweighted by `trials`, so that one close pair cannot outvote the rest.
    strength = np.zeros((len(shares), specs))
    for _ in range(100):
        expected = special.expit(strength @ design.T - math.log(sides - 1))
        slope = (shares - expected) @ design
        curve = np.einsum("sm,mi,mj->sij", expected * (1 - expected), design, design)
        step = np.linalg.solve(curve + 1 / specs, slope[..., None])[..., 0]
        strength += step / np.maximum(1, abs(step).max(axis=1, keepdims=True))
        if abs(step).max() < 1e-8:
            break
    low, high = np.quantile(strength[1:] * ELO, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    rows = zip(strength[0] * ELO, low, high, strict=True)
    return [Estimate(*map(float, row)) for row in rows]

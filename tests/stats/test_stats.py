"""Each interval's coverage, by simulation."""

import numpy as np
import pytest
from scipy import special, stats

from simlib.stats.intervals import ALPHA, Ratio, proportion
from simlib.stats.ratings import ELO, PairResult, elo_ratings
from simlib.stats.samples import mean
from simlib.stats.sequential import looks


def coverage(estimates, truth):
    return np.mean([estimate.side_of(truth) == 0 for estimate in estimates])


@pytest.mark.parametrize(
    ("trials", "chance"), [(20, 0.5), (1000, 0.0005), (1000, 0.3), (500, 0.97)]
)
def test_proportions(trials, chance):
    hits = np.arange(trials + 1)
    covered = [proportion(k, trials).side_of(chance) == 0 for k in hits]
    assert stats.binom.pmf(hits, trials, chance)[covered].sum() > 0.94


def test_proportions_match_scipy():
    for hits, method in ((3, "exact"), (40, "wilson")):
        assert proportion(hits, 90)[1:] == pytest.approx(
            stats.binomtest(hits, 90).proportion_ci(method=method)
        )


def test_no_estimate_looks_exact():
    assert proportion(0, 1000).high > 0
    assert mean([2.0] * 100).low < 2 < mean([2.0] * 100).high


def test_means():
    dice = np.random.default_rng(1)
    assert 0.935 < coverage(map(mean, dice.exponential(3, (2000, 200))), 3) < 0.965


@pytest.mark.parametrize("is_rate", [False, True])
def test_ratios_allow_for_clusters(is_rate):
    dice, estimates = np.random.default_rng(2), []
    for _ in range(1500):
        h = dice.integers(1, 12, 150)
        y = dice.binomial(h, dice.beta(1, 3, 150))  # the hands of one match are alike
        sums = map(int, (y.sum(), y @ y, y @ h, h.sum(), h @ h))
        estimates.append(Ratio(150, *sums).estimate(is_rate))
    assert 0.93 < coverage(estimates, 0.25) < 0.97


def test_repeated_looks_keep_their_promise():
    sizes, risks = map(np.array, zip(*looks(10**9), strict=True))
    assert risks.sum() < ALPHA and sizes[-1] == 10**9
    steps = np.sqrt(np.diff(sizes, prepend=0))
    z = (
        abs((np.random.default_rng(3).standard_normal((20_000, len(sizes))) * steps).cumsum(1))
        / sizes**0.5
    )
    assert (z > special.ndtri(1 - risks / 2)).any(axis=1).mean() < ALPHA
    assert (z > 1.96).any(axis=1).mean() > 0.3  # what looking without care would cost


@pytest.mark.parametrize("sides", [2, 4])
def test_ratings(sides):
    dice, truth, found = np.random.default_rng(4), np.array([-150, 30, 120]), []
    for _ in range(150):
        meetings = []
        for a, b in [(0, 1), (0, 2), (2, 1)]:
            chance = special.expit((truth[a] - truth[b]) / ELO - np.log(sides - 1))
            meetings.append(PairResult(a, b, dice.binomial(400, chance) / 400, 400))
        found.append(elo_ratings(meetings, 3, sides))
    covered = [coverage(own, truth[n]) for n, own in enumerate(zip(*found, strict=True))]
    assert 0.91 < np.mean(covered) < 0.985


def test_a_clean_sweep_has_a_finite_rating():
    winner, _ = elo_ratings([PairResult(0, 1, 1.0, 100)], 2, 2)
    assert 0 < winner.low < winner.value < winner.high < np.inf

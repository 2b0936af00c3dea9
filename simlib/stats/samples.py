"""Means with 95% intervals, from arrays of values."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from simlib.stats.intervals import ALPHA, Estimate, clustered_rate_interval, proportion, t_interval


def mean(values: ArrayLike) -> Estimate:
    """The mean of independent values; for true and false, their rate."""
    sample = np.asarray(values)
    n = len(sample)
    if n == 0:
        return Estimate(np.nan, np.nan, np.nan)
    if sample.dtype == bool:
        return proportion(int(sample.sum()), n)
    variance = float(sample.var(ddof=1, dtype=float)) / n if sample.min() < sample.max() else 0.0
    return t_interval(float(sample.mean(dtype=float)), variance, n)


def clustered_mean(values: np.ndarray, clusters: int) -> Estimate:
    """The mean where value n is in cluster n % clusters, and only clusters are independent."""
    if clusters == len(values):
        return mean(values)
    means = values.reshape(-1, clusters).mean(axis=0)
    variance = float(means.var(ddof=1)) / clusters if means.min() < means.max() else 0.0
    if values.dtype != bool:
        return t_interval(float(means.mean()), variance, clusters)
    # With few clusters, Student's factor matters more than the rate's lopsidedness.
    widening = float(special.stdtrit(clusters - 1, 1 - ALPHA / 2) / special.ndtri(1 - ALPHA / 2))
    return clustered_rate_interval(float(means.mean()), variance * widening**2, clusters)


def means_by_group(
    values: np.ndarray, groups: np.ndarray, clusters: np.ndarray, count: int
) -> np.ndarray:
    """A row of (mean, low, high) for each of `count` groups, where only clusters are independent.

    Groups are numbered from 0, and a value of group -1 is left out.
    """
    kept, is_rate = groups >= 0, values.dtype == bool
    values = values[kept].astype(float)
    groups = groups[kept]
    span = clusters.max(initial=0) + 1
    means = np.bincount(groups, values, count) / (sizes := np.bincount(groups, minlength=count))
    cells, cell_of = np.unique(groups * span + clusters[kept], return_inverse=True)
    residuals = np.bincount(cell_of, values - means[groups], len(cells))
    residuals[np.abs(residuals) < 1e-9] = 0
    units = np.bincount(cells // span, minlength=count)
    squares = np.bincount(cells // span, residuals**2, count)
    variances = squares * units / np.maximum(units - 1, 1) / sizes**2
    figures = zip(means.tolist(), variances.tolist(), units.tolist(), strict=True)
    return np.array(
        [(clustered_rate_interval if is_rate else t_interval)(*one) for one in figures]
    ).reshape(-1, 3)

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

"""Intervals for values that are all at hand."""

import numpy as np
from numpy.typing import ArrayLike

from simlib.stats.intervals import Estimate, around, proportion


def mean(values: ArrayLike) -> Estimate:
    """The mean of independent values; for true and false, their rate."""
    sample = np.asarray(values)
    n = len(sample)
    if n == 0:
        return Estimate(np.nan, np.nan, np.nan)
    if sample.dtype == bool:
        return proportion(int(sample.sum()), n)
    variance = float(sample.var(ddof=1, dtype=float)) / n if sample.min() < sample.max() else 0.0
    return around(float(sample.mean(dtype=float)), variance, n)

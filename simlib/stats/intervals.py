"""95% intervals from sums, so that runs need keep no rows."""

import math
from typing import NamedTuple

from scipy import special

ALPHA = 0.05
FEW_HITS = 10  # below this, Wilson's interval covers too seldom


class Estimate(NamedTuple):
    """A value, and the ends of its confidence interval."""

    value: float
    low: float
    high: float

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    def side_of(self, even: float = 0.0) -> int:
        """1 if the whole interval is above `even`, -1 if below, and otherwise 0."""
        return int(self.low > even) - int(self.high < even)


def proportion(hits: float, trials: float, alpha: float = ALPHA) -> Estimate:
    """A rate with Wilson's interval, or Clopper and Pearson's where hits or misses are few."""
    rate, misses = hits / trials, trials - hits
    if min(hits, misses) < FEW_HITS:
        low = special.betaincinv(hits, misses + 1, alpha / 2) if hits > 0 else 0.0
        high = special.betaincinv(hits + 1, misses, 1 - alpha / 2) if misses > 0 else 1.0
        return Estimate(rate, float(low), float(high))
    z = float(special.ndtri(1 - alpha / 2))
    centre = (hits + z * z / 2) / (trials + z * z)
    half = z * math.sqrt(hits * misses / trials + z * z / 4) / (trials + z * z)
    return Estimate(rate, centre - half, centre + half)


def t_interval(value: float, variance: float, n: int, alpha: float = ALPHA) -> Estimate:
    """Student's interval for an estimate with this `variance`, from `n` independent units.

    Units that all agree do not make it exact: as many as could have been missed may be 1 off.
    """
    if n < 2:
        return Estimate(value, -math.inf, math.inf)
    if variance > 0:
        half = float(special.stdtrit(n - 1, 1 - alpha / 2)) * math.sqrt(variance)
    else:
        half = proportion(0, n, alpha).high
    return Estimate(value, value - half, value + half)


def clustered_rate_interval(rate: float, variance: float, n: int, alpha: float = ALPHA) -> Estimate:
    """The interval of a rate whose trials come in `n` clusters.

    It is that of as many independent trials as would give this `variance`.
    """
    if variance > 0 and 0 < rate < 1:
        trials = rate * (1 - rate) / variance * (n - 1) / n
        return proportion(rate * trials, trials, alpha)._replace(value=rate)
    if n < 2:
        return proportion(rate * n, n, alpha)
    missed = proportion(0, n, alpha).high
    return Estimate(rate, rate * (1 - missed), rate + (1 - rate) * missed)


def variance_of_mean(total: int, squares: int, n: int) -> float:
    """The variance of a mean from its sums, in Python's integers so that nothing cancels."""
    return (n * squares - total * total) / (n * n * (n - 1)) if n > 1 else 0.0


class Ratio(NamedTuple):
    """The sums for a ratio y / h over `n` units, such as points over hands in `n` matches."""

    n: int
    y: int
    yy: int
    yh: int
    h: int
    hh: int

    @property
    def value(self) -> float:
        return self.y / self.h

    @property
    def variance(self) -> float:
        return covariance(self, self, self.yy, self.yh, self.yh, self.hh)

    def estimate(self, is_rate: bool) -> Estimate:
        return (clustered_rate_interval if is_rate else t_interval)(
            self.value, self.variance, self.n
        )


def covariance(a: Ratio, b: Ratio, ya_yb: int, ya_hb: int, yb_ha: int, ha_hb: int) -> float:
    """The covariance of two ratios over the same units, by the delta method."""
    if a.n < 2:
        return 0.0
    residuals = ya_yb * a.h * b.h - ya_hb * a.h * b.y - yb_ha * b.h * a.y + ha_hb * a.y * b.y
    return residuals * a.n / ((a.h * b.h) ** 2 * (a.n - 1))

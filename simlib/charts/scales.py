"""Where an axis starts and ends, and what its ticks say."""

import math
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from simlib.charts.style import text_width
from simlib.text.numbers import decimals, format_fixed, round_to_digits

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Scale(NamedTuple):
    """An axis's ends, ticks and labels."""

    low: float
    high: float
    ticks: list[float]
    labels: list[str]
    log: bool

    def apply(self, axes: Axes, side: str) -> None:
        if self.log:
            axes.set(**{f"{side}scale": "log"})
        axis = getattr(axes, f"{side}axis")
        axis.set_ticks(self.ticks, self.labels)
        axis.set_ticks([], minor=True)
        axes.set(**{f"{side}lim": (self.low, self.high)})

    @property
    def label_width(self) -> float:
        return max(map(text_width, self.labels), default=0)


def choose_scale(
    numbers: Iterable[float | None],
    room: float,
    *,
    percent: bool = False,
    log: bool = False,
    from_zero: bool = False,
    whole: bool = False,
    upright: bool = False,
) -> Scale:
    """A scale that covers `numbers`, with as many ticks as read well in `room` points."""
    known = [n for n in numbers if n is not None and math.isfinite(n) and (n > 0 or not log)]
    if log:
        known = [math.log10(number) for number in known]
    low = min(known, default=0)
    high = max(known, default=1)
    if from_zero:
        low, high = (math.floor(low - 0.2), high) if log else (min(low, 0), max(high, 0))
    pad = (high - low) * 0.04 or abs(high) * 0.1 or 1
    low = low if from_zero and (log or low == 0) else low - pad
    high = high + pad
    ends = (10**low, 10**high) if log else (low, high)
    for bins in range(10, 0, -1):
        if log and high - low >= 2:
            powers = range(math.ceil(low), math.floor(high) + 1)
            ticks = [10.0**power for power in powers[:: math.ceil(len(powers) / (bins + 1))]]
        elif log and high - low >= 0.8:
            firsts = (1, 2, 5) if bins > 5 else (1, 3) if bins > 2 else (1,)
            powers = range(math.floor(low), math.ceil(high))
            ticks = [first * 10.0**power for power in powers for first in firsts]
        else:
            ticks = list(MaxNLocator(bins, steps=[1, 2, 5, 10], integer=whole).tick_values(*ends))
        ticks = [tick for tick in ticks if ends[0] * (1 - 1e-9 * log) <= tick <= ends[1]]
        found = Scale(ends[0], ends[1], ticks, _tick_labels(ticks, percent, log), log)
        if len(ticks) * (26 if upright else found.label_width * (1 + 0.3 * log) + 14) <= room:
            break
    return found


def _tick_labels(ticks: list[float], percent: bool, log: bool) -> list[str]:
    shown = [tick * 100 if percent else tick for tick in ticks]
    unit = "%" if percent else ""
    if log or max(map(abs, shown), default=0) >= 1e6:
        return [_short_number(number) + unit for number in shown]
    places = decimals(round_to_digits(shown[1] - shown[0], 1)) if len(shown) > 1 else 2
    return [format_fixed(number, places) + unit for number in shown]


def _short_number(number: float) -> str:
    if number > 0 and not 1e-5 < number < 1e12:
        rounded = Decimal(f"{number:.0e}")
        (first,) = rounded.as_tuple().digits
        return (f"{first}×10" if first > 1 else "10") + str(rounded.adjusted()).translate(
            _SUPERSCRIPTS
        )
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(number) >= size:
            return _short_number(number / size) + suffix
    return format_fixed(number, decimals(number))

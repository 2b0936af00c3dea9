"""Words computed from figures, so that a sentence changes when its data do.

A figure is a plain number, a `(value, low, high)` such as an Estimate, or a row with those names:

    >>> gain = (-0.4213, -0.5331, -0.3095)
    >>> judge(gain, f"gains {estimate(gain)}", f"costs {estimate(size(gain))}", "changes little")
    'costs 0.42 (0.31 to 0.53)'
    >>> f"{percent(0.023892)}, or {one_in(0.023892)}"
    '2.39%, or 1 in 41.9'

Prose has two marks: `backticks` for cards (`Ks 10h`, `3bh`, `10cu`) or code, and **bold**. Pass a
user's text, such as a title or the name of a strategy, through `verbatim` to keep it as it is.

In a game's own study, a figure is written out only once the study returns (see `held_figures`).
So put it in the finding's text, and do not measure, cut or print it.
"""

import math
from collections.abc import Iterable
from typing import Any, TypeVar

from simlib.stats.intervals import Estimate
from simlib.text.held_figures import write_figure, write_value
from simlib.text.markup import verbatim
from simlib.text.numbers import Figure, decimals
from simlib.text.words import listing, plural, plural_of

# Those that `simlib.game_studies` promises.
__all__ = [
    "comparison",
    "effect",
    "estimate",
    "figure",
    "judge",
    "listing",
    "number",
    "one_in",
    "percent",
    "percentage_points",
    "plural",
    "size",
    "stands_out",
    "swing",
    "verbatim",
]

Choice = TypeVar("Choice")


def _value_of(row: Any) -> Any:
    """In a table, a value of any name comes just before its interval."""
    if hasattr(row, "value"):
        return row.value
    names = list(row._fields if hasattr(row, "_fields") else row.index)
    return list(row)[names.index("low") - 1]


def figure(source: Any) -> Estimate:
    """Any figure as an Estimate. A plain number is exact."""
    if getattr(source, "ndim", 0) == 2:  # a DataFrame
        if len(source) != 1:
            raise ValueError(f"a figure is one row of a table, and this has {len(source)}")
        source = source.iloc[0]
    if hasattr(source, "low"):
        source = _value_of(source), source.low, source.high
    return Estimate(*map(float, source if isinstance(source, Iterable) else [source] * 3))


def number(source: Any, *, signed: bool = False, places: int | None = None) -> str:
    """'0.42': the value alone, rounded to `places` or else to what its interval supports."""
    shown = Figure.of(*figure(source), signed=signed)
    return write_value(shown if places is None else shown.with_places(places))


def percent(source: Any, *, signed: bool = False) -> str:
    """'2.4%': a fraction alone, rounded to what its interval supports."""
    return write_value(Figure.of(*figure(source), percent=True, signed=signed))


def estimate(source: Any, unit: str = "", *, percent: bool = False, signed: bool = False) -> str:
    """'0.42 points (0.31 to 0.53)'. An exact figure has no brackets."""
    return write_figure(Figure.of(*figure(source), percent=percent, signed=signed), unit)


def percentage_points(source: Any, *, signed: bool = False) -> str:
    """A difference of two shares, as '4.2 percentage points (2.4 to 6.0)'."""
    return estimate([100 * end for end in figure(source)], "percentage points", signed=signed)


def effect(
    source: Any, unit: str, unclear: str = "makes no clear difference", costs: str = "costs"
) -> str:
    """'gains 0.42 points (0.31 to 0.53)', 'costs ...' or `unclear`, as a sentence's predicate."""
    amount = estimate(size(source), unit)
    return judge(source, f"gains {amount}", f"{costs} {amount}", unclear)


def swing(source: Any) -> str:
    """What a choice does to the chance of the match, as a verb and what follows it."""
    amount = percentage_points(size(source))
    return judge(
        source,
        f"adds {amount} to your chance of the match",
        f"takes {amount} off your chance of the match",
        "makes no clear difference to the match",
    )


def so_many(count: int, total: int, noun: str) -> str:
    """'2 of the 3 rules', 'All 3 rules', 'None of the 3 rules' or 'No rule', as a subject."""
    if count == total == 1:
        return f"The one {noun}"
    if total == 1:
        return f"No {noun}"
    if count == total == 2:
        return f"Both {plural_of(noun)}"
    lead = "All" if count == total > 1 else f"{count or 'None'} of the"
    return f"{lead} {plural(total, noun)}"


def one_in(source: Any) -> str:
    """A chance as '1 in 11,782', or 'about 1 in 420' if it was sampled."""
    value, low, high = figure(source)
    if value <= 0:
        return "never" if high <= 0 else f"less than 1 in {math.floor(1 / high):,}"
    if low == high:
        return f"1 in {number(1 / value)}"
    places = decimals(1 / value, 1 / high, 1 / low if low > 0 else 2 / value)
    places = max(places, -math.floor(math.log10(1 / value)))  # never round the only digit away
    return f"about 1 in {number(1 / value, places=places)}"


def judge(source: Any, above: Choice, below: Choice, unclear: Choice, even: float = 0) -> Choice:
    """`above` if the whole interval is above `even`, `below` if below, and otherwise `unclear`."""
    return (unclear, above, below)[figure(source).side_of(even)]


def stands_out(figures: Iterable[Any]) -> bool:
    """Whether the highest is clearly above every other, and so may be called the best or most."""
    *others, top = sorted(one for one in map(figure, figures) if not math.isnan(one.value))
    return all(
        top.value - other.value > math.hypot(top.value - top.low, other.high - other.value)
        for other in others
    )


def comparison(source: Any, even: float = 0) -> str:
    """'better than', 'worse than' or 'not clearly different from'."""
    return judge(source, "better than", "worse than", "not clearly different from", even)


def size(source: Any) -> Estimate:
    """The figure turned positive, for a sentence whose verb carries the sign."""
    value, low, high = figure(source)
    return Estimate(value, low, high) if value >= 0 else Estimate(-value, -high, -low)

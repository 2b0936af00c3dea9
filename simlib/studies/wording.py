"""Words computed from figures, so that a sentence changes when its data do.

A figure is a plain number, a `(value, low, high)` such as an Estimate, or a row with those names:

    >>> gain = (-0.4213, -0.5331, -0.3095)
    >>> judge(gain, f"gains {estimate(gain)}", f"costs {estimate(size(gain))}", "changes little")
    'costs 0.42 (0.31 to 0.53)'
    >>> f"{percent(0.023892)}, or {one_in(0.023892)}"
    '2.39%, or 1 in 41.9'

Prose has two marks: `backticks` for cards (`Ks 10h`, `3bh`, `10cu`) or code, and **bold**. Pass a
user's text, such as a title or the name of a strategy, through `verbatim` to keep it as it is.
"""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from simlib.results.card_faces import face
from simlib.stats.intervals import Estimate
from simlib.text.numbers import decimals, format_fixed, format_with_interval

Choice = TypeVar("Choice")

# Unicode sets these code points aside for a program's own use, so no text has a right to them.
_HIDE = str.maketrans("`*", "\ufdd0\ufdd1")
_SHOW = str.maketrans("\ufdd0\ufdd1", "`*")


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


def number(source: Any, *, signed: bool = False) -> str:
    """'0.42': the value alone, rounded to what its interval supports."""
    return format_with_interval(*figure(source), signed=signed)[0]


def percent(source: Any, *, signed: bool = False) -> str:
    """'2.4%': a fraction alone, rounded to what its interval supports."""
    return format_with_interval(*figure(source), percent=True, signed=signed)[0]


def estimate(source: Any, unit: str = "", *, percent: bool = False, signed: bool = False) -> str:
    """'0.42 points (0.31 to 0.53)'. An exact figure has no brackets."""
    value, interval = format_with_interval(*figure(source), percent=percent, signed=signed)
    return " ".join(part for part in (value, unit, interval and f"({interval})") if part)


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
        return f"Both {plural(total, noun).removeprefix('2 ')}"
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
    return f"about 1 in {format_fixed(1 / value, places)}"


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


def listing(items: Iterable[object], word: str = "and") -> str:
    """'a, b and c', or 'none'."""
    *rest, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(rest)} {word} {last}" if rest else last


def plural(count: float, noun: str, nouns: str | None = None) -> str:
    """'1 hand', '20,000 hands', '3 matches'."""
    text = number(count)
    many = nouns or noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")
    return f"{text} {noun if text == '1' else many}"


def verbatim(text: object) -> str:
    """A user's text, safe to put in prose or a table: nothing in it will be read as a mark."""
    return str(text).translate(_HIDE)


class Stretch(NamedTuple):
    """A stretch of prose in one style."""

    text: str
    ticked: bool
    bold: bool


def runs(prose: str) -> Iterator[Stretch]:
    for outer, part in enumerate(re.split(r"\*\*(.+?)\*\*", prose)):
        for inner, text in enumerate(re.split(r"`([^`]+)`", part)):
            if text:
                yield Stretch(text.translate(_SHOW), ticked=inner % 2 == 1, bold=outer % 2 == 1)


def strip_markup(prose: str) -> str:
    """Prose as bare text, for a terminal or a CSV file."""
    return "".join(run.text for run in runs(prose))


def _with_suit_signs(text: str) -> str:
    faces = [one for word in text.split() if (one := face(word))]
    is_cards = len(faces) == len(text.split())
    return " ".join(one.text + one.letters + one.sign for one in faces) if is_cards else text


def with_signs(prose: str) -> str:
    """Prose as bare text for a chart, with cards as K♠ and 3b♥."""
    return "".join(_with_suit_signs(text) if ticked else text for text, ticked, _ in runs(prose))


def round_places(value: float) -> int:
    """How many decimals a player would use."""
    return sum(abs(value) < least for least in (9.95, 0.25, 0.01))


def _round_figure(found: re.Match[str]) -> str:
    if found[1] is None:  # in backticks
        return found[0]
    value = float(found[1].replace(",", ""))
    sign = found[2]
    if sign and 99 < value < 100:  # nearly certain is not certain
        return "over 99%"
    if sign and 0 < value < 0.1:
        return "under 0.1%"
    places = min(round_places(value), len(found[1].partition(".")[2]), 1 if sign else 3)
    return f"{value:,.{places}f}{sign}"


def in_round_figures(prose: str) -> str:
    """Prose without its intervals, and with no decimals that a player would not use.

    >>> in_round_figures("It wins 88.87% (88.78% to 88.95%), or 1 in 41.9, by 0.283 points.")
    'It wins 89%, or 1 in 42, by 0.3 points.'
    """
    bare = re.sub(r" \([+−]?[\d.,]+%? to [+−]?[\d.,]+%?\)", "", prose)
    rounded = re.sub(r"`[^`]*`|(\d[\d,]*\.\d+)(%?)", _round_figure, bare)
    return re.sub(r"(?:(?:under|over) |[+−])(?=(?:under|over) )", "", rounded)

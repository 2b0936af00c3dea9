"""A study's sentences, read back as figures."""

import re
from typing import NamedTuple

import numpy as np

from simlib.stats.intervals import Estimate

NUMBER = r"[−+]?\d+(?:,\d{3})*(?:\.\d+)?%?"
FIGURE = re.compile(rf"({NUMBER})(?:(?:[a-zA-Z -]|'s)*\(({NUMBER}) to ({NUMBER})\))?")


def value_of(text):
    number = float(text.replace("−", "-").replace(",", "").rstrip("%"))
    return number / 100 if text.endswith("%") else number


class Quoted(NamedTuple):
    """A figure as it was written. Without an interval, its ends are its value."""

    text: str
    value: float
    low: float
    high: float
    rounding: float
    before: str  # the words that lead up to it

    def rounds(self, number):
        return abs(abs(self.value) - abs(number)) <= self.rounding

    def is_(self, estimate):
        """With its interval, whether or not a verb has taken its sign."""
        written = np.array([self.value, self.low, self.high])
        value, low, high = estimate
        return any(
            np.abs(written - ends).max() <= self.rounding
            for ends in ([value, low, high], [-value, -high, -low])
        )

    def meets(self, low, high):
        """Whether two samples could be of one thing: their intervals, each doubled, overlap."""
        slack = (self.high - self.low + high - low) / 2 + self.rounding
        return self.low - slack <= high and low - slack <= self.high


def figures_in(prose):
    """All but those in code, in cards and in quoted advice."""
    prose, found = re.sub(r"`[^`]*`|“[^”]*”", "X", prose), []
    for match in FIGURE.finditer(prose):
        text = match[1]
        digits = text.rstrip("%").replace(",", "")
        places = len(digits.partition(".")[2])
        if text == "0" and match[2]:  # only its ends show how it was rounded
            digits = f"{np.gcd(*(int(value_of(end)) for end in match.groups()[1:])) or 1}"
        if digits != "0" and not places and (match[2] or "about" in prose[: match.start()]):
            places = len(digits.rstrip("0")) - len(digits)
        rounding = 0.5001 * 10.0**-places / (100 if text.endswith("%") else 1)
        ends = [value_of(one or text) for one in match.groups()]
        scale = 100 if "percentage point" in prose[match.end(1) :][:18] else 1
        numbers = (number / scale for number in (*ends, rounding))
        found.append(Quoted(match[0], *numbers, prose[: match.start()]))
    return found


def after(words, prose):
    """The figure that follows these words."""
    assert words in prose, prose
    return figures_in(prose.partition(words)[2])[0]


def column(table, name):
    """Its estimates, by the table's first column."""
    frame = table.frame
    ends = frame.iloc[:, frame.columns.get_loc(name) :].iloc[:, :3].to_numpy(float)
    return {label: Estimate(*row) for label, row in zip(frame.iloc[:, 0], ends, strict=True)}


def numbers_of(finding):
    """Every number in its tables, charts and tips, with those in their labels."""
    numbers = [end for tip in finding.tips for end in tip.worth]
    for table in finding.tables:
        for cell in [*table.frame.columns, *table.frame.to_numpy().flat]:
            words = re.findall(NUMBER, cell) if isinstance(cell, str) else None
            numbers += [cell] if words is None else map(value_of, words)
    for chart in finding.charts:
        numbers += [getattr(chart, "reference", None), *getattr(chart, "x", ())]
        numbers = [number for one in numbers for number in getattr(one, "values", [one])]
        numbers += [value for one in getattr(chart, "series", ()) for value in one.values]
    numbers = np.array(numbers, float)
    return numbers[np.isfinite(numbers)].tolist()

"""Numbers written with no more digits than their intervals support."""

import math
from dataclasses import dataclass, replace

MINUS = "−"
HYPHEN = "-"  # the minus of a command's table, whose numbers get pasted into programs


def _magnitude(number: float) -> int:
    return math.floor(math.log10(abs(number)) + 1e-9)


def round_to_digits(number: float, digits: int) -> float:
    """With so many significant digits."""
    return float(f"{number:.{digits}g}")


def decimals(value: float, low: float | None = None, high: float | None = None) -> int:
    """The decimal places worth showing; negative to round to tens, hundreds and so on.

    The margin of error keeps one digit, or two if it starts with 1 or 2. A number with no margin
    keeps three digits, and all that come before the point.
    """
    margin = 0.0 if low is None or high is None else (high - low) / 2
    if not math.isfinite(value):
        return 0
    if low is None or high is None or not 1e-12 * abs(value) < margin < math.inf:
        places = max(0, 2 - _magnitude(value)) if value else 0
        while places and math.isclose(round(value, places - 1), value, rel_tol=1e-9):
            places -= 1
        return places
    places = -_magnitude(margin / 3)
    # An interval that misses zero must not seem to touch it.
    if low > 0 or high < 0:
        places = max(places, min(places + 2, -_magnitude(min(abs(low), abs(high)))))
    return places


def rough_decimals(value: float) -> int:
    """The decimal places that a player would use."""
    return sum(abs(value) < least for least in (9.95, 0.25, 0.01))


def format_fixed(value: float, places: int, signed: bool = False, minus: str = MINUS) -> str:
    """`value` to so many places, with commas."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else f"{minus}∞"
    rounded = round(value, places)
    sign = minus if rounded < 0 else "+" if signed and rounded > 0 else ""
    return f"{sign}{abs(rounded):,.{max(places, 0)}f}"


@dataclass(frozen=True)
class Figure:
    """A value, its interval, and how they are rounded. As text it is '2.4% (2.1% to 2.7%)'."""

    value: float  # as it is shown, so 2.4 for 2.4%
    ends: tuple[float, ...]  # none if it is exact
    places: int
    percent: bool = False
    signed: bool = False
    minus: str = MINUS

    @classmethod
    def of(
        cls,
        value: float,
        low: float | None = None,
        high: float | None = None,
        *,
        percent: bool = False,
        signed: bool = False,
        minus: str = MINUS,
    ) -> "Figure":
        """Rounded to what its interval supports. With `percent`, the numbers are fractions."""
        scale = 100 if percent else 1
        value *= scale
        ends = () if low is None or high is None or not low < high else (low * scale, high * scale)
        places = decimals(value, *ends)
        if percent and not ends and 99 < value < 100:  # nearly certain is not certain
            places = max(places, decimals(round_to_digits(100 - value, 2)))
        return cls(value, ends, places, percent, signed, minus)

    def with_places(self, places: int) -> "Figure":
        return replace(self, places=places)

    def with_most_places(self, places: int) -> "Figure":
        return self.with_places(min(self.places, places))

    def _format(self, number: float, percent: bool) -> str:
        sign = "%" if percent and not math.isnan(number) else ""
        return format_fixed(number, self.places, self.signed, self.minus) + sign

    @property
    def text(self) -> str:
        """'2.4%'."""
        return self._format(self.value, self.percent)

    @property
    def interval(self) -> str:
        """'2.1% to 2.7%', or nothing if it is exact."""
        return " to ".join(self._format(end, self.percent) for end in self.ends)

    @property
    def bare_interval(self) -> str:
        """'2.1 to 2.7'."""
        return " to ".join(self._format(end, False) for end in self.ends)

    @property
    def compact(self) -> str:
        """'2.4% (2.1 to 2.7)', for a narrow column."""
        return f"{self.text} ({self.bare_interval})" if self.ends else self.text

    @property
    def rough(self) -> str:
        """`text` with no decimals that a player would not use."""
        shown = round(self.value, self.places)
        if self.percent and 99 < abs(shown) < 100:  # nearly certain is not certain
            return "over 99%"
        if self.percent and 0 < abs(shown) < 0.1:
            return "under 0.1%"
        most = min(rough_decimals(shown), 1 if self.percent else 3)
        return replace(self, value=shown).with_most_places(most).text

    def __str__(self) -> str:
        return f"{self.text} ({self.interval})" if self.ends else self.text


def format_gain(value: float, margin: float, percent: bool) -> tuple[str, str]:
    """('+2.4%', '±0.3'): in round figures, with the margin of error rounded up to match."""
    gain = Figure.of(value, percent=percent, signed=True)
    places = rough_decimals(gain.value)
    margin *= 100 if percent else 1
    if math.isfinite(margin):
        margin = math.ceil(margin * 10**places) / 10**places
    return gain.with_places(places).text, f"±{format_fixed(margin, places)}" if margin else "exact"


def format_exact(value: float) -> str:
    """A number in a command's table that has no interval: five digits, or all before the point."""
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e18 else f"{value:.5g}"


def format_estimate(value: float, low: float, high: float, percent: bool = False) -> str:
    """'4.21 (4.10 to 4.32)' for a command's table, or only the value where it is exact."""
    if 0 < high - low < math.inf:
        return str(Figure.of(value, low, high, percent=percent, minus=HYPHEN))
    exact = "" if math.isnan(value) else format_exact(value)
    return exact if low == high else f"{exact} (no interval)"


def format_duration(seconds: float) -> str:
    units = (("days", 86_400), ("h", 3600), ("min", 60), ("s", 1))
    name, length = next((unit for unit in units if seconds >= 2 * unit[1]), units[-1])
    return f"{round_to_digits(seconds / length, 2):,g} {name}" if seconds >= 0.1 else "under 0.1 s"


def format_bytes(size: float) -> str:
    units = (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3))
    name, length = next((unit for unit in units if size >= unit[1]), units[-1])
    return f"{round_to_digits(size / length, 2):,g} {name}"

"""Numbers written with no more digits than their intervals support."""

import math

MINUS = "−"


def _magnitude(number: float) -> int:
    return math.floor(math.log10(abs(number)) + 1e-9)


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


def format_fixed(value: float, places: int, signed: bool = False) -> str:
    """`value` to so many places, with commas and a true minus sign."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else f"{MINUS}∞"
    rounded = round(value, places)
    sign = MINUS if rounded < 0 else "+" if signed and rounded > 0 else ""
    return f"{sign}{abs(rounded):,.{max(places, 0)}f}"


def format_with_interval(
    value: float,
    low: float | None = None,
    high: float | None = None,
    *,
    percent: bool = False,
    signed: bool = False,
) -> tuple[str, str]:
    """A value and its interval, as ('2.4%', '2.1% to 2.7%'). An exact one has no interval."""
    scale, unit = (100, "%") if percent else (1, "")
    bounds = [] if low is None or high is None or not low < high else [low * scale, high * scale]
    places = decimals(value * scale, *bounds)
    if percent and not bounds and 99 < value * scale < 100:  # nearly certain is not certain
        places = max(places, decimals(float(f"{100 - value * scale:.2g}")))
    middle, *ends = (
        format_fixed(number, places, signed) + ("" if math.isnan(number) else unit)
        for number in (value * scale, *bounds)
    )
    return middle, " to ".join(ends)

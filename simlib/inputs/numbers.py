"""Numbers as people write them."""

import re
from fractions import Fraction

from simlib.inputs.errors import InputError

LARGEST = 2**53 - 1  # beyond this, pandas and JSON readers round

_GROUPED = re.compile(r"[+-]?\d{1,3}(,\d{3})+", re.ASCII)
_PLAIN = re.compile(r"([+-]?\d+(?:_\d+)*(?:\.\d+)?(?:e[+-]?\d{1,2})?)\s*([kmb]?)", re.ASCII)
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}


def _parse_whole(value: object) -> int | None:
    text = str(value).strip().lower()
    if _GROUPED.fullmatch(text):
        text = text.replace(",", "")
    if len(text) > 40 or not (match := _PLAIN.fullmatch(text)):
        return None
    number = Fraction(match[1]) * _SCALES[match[2]]
    return int(number) if number == int(number) else None


def whole_number(name: str, value: object, low: int, high: int = LARGEST) -> int:
    """`value` as an integer from `low` to `high`."""
    number = _parse_whole(value)
    if number is None or not low <= number <= high:
        wanted = str(low) if low == high else f"a whole number from {low} to {high}"
        raise InputError(f"{name} must be {wanted}, not {value!r}")
    return number


def count(name: str, value: object) -> int:
    """`value` as a number of hands, matches or the like."""
    number = _parse_whole(value)
    if number is None or not 1 <= number <= 10**15:
        raise InputError(
            f"{name} must be a whole number from 1 to 1e15, written like 1000000, 1_000_000, "
            f"1,000,000, 1e6 or 1M, not {value!r}"
        )
    return number


def real_number(name: str, value: object, low: float, high: float) -> float:
    """`value` as a float from `low` to `high`."""
    try:
        number = float(str(value))
    except ValueError:
        number = float("nan")
    if not low <= number <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")
    return number

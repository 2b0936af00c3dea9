"""Plurals and lists, and users' text made safe to show or to look up."""

import math
import unicodedata
from collections.abc import Iterable
from numbers import Integral

from simlib.text.numbers import Figure


def printable(text: object) -> str:
    """`text` with every character that could steer a terminal spelt out."""
    return "".join(
        letter.encode("unicode_escape").decode()
        if unicodedata.category(letter) in {"Cc", "Cf", "Cs", "Zl", "Zp"}
        else letter
        for letter in str(text)
    )


def key_of(text: object) -> str:
    """A key as it is looked up, whatever its letter case, and with - for _."""
    return str(text).strip().lower().replace("-", "_")


def plural_of(noun: str) -> str:
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def singular_of(unit: str) -> str:
    """For a unit that is named in the plural, such as `hands` or `matches`."""
    return unit.removesuffix("es" if unit.endswith(("xes", "ches", "shes")) else "s")


def plural(count: float, noun: str) -> str:
    """'1 hand', '20,000 hands', '3 matches'."""
    if isinstance(count, Integral):  # which may be too large for a float
        return f"{count:,} {noun if count == 1 else plural_of(noun)}"
    return f"{Figure.of(count).text} {noun if math.isclose(count, 1) else plural_of(noun)}"


def listing(items: Iterable[object], word: str = "and", *, comma: bool = False) -> str:
    """'a, b and c', or 'none'. `comma` puts one before the last too, as clauses need."""
    *rest, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(rest)}{',' * comma} {word} {last}" if rest else last


def either(choices: Iterable[object]) -> str:
    """'a, b or c'."""
    return listing(choices, "or")


def rule_texts(rules: Iterable[tuple[str, object]]) -> list[str]:
    """Each rule as `--rule` takes it: 'pile=4'."""
    return [f"{name}={str(value).lower()}" for name, value in rules]

"""What the user wants of the rules, and the one number, merit, by which rule sets are ranked."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from scipy.special import expit, logit

from simlib.balancing.measures import LENGTHS, MEASURES, Measurements
from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.numbers import real_number
from simlib.stats.intervals import Estimate
from simlib.text.words import key_of

Pairs = Mapping[str, Any] | Iterable[str] | str | None  # "NAME=VALUE", alone or in a list

CHANGE_WEIGHT = 0.01
_ENOUGH_SKILL = 0.85  # a game is no better for the weaker player's never winning
_NEARLY_CERTAIN = 0.995  # so that a share of 1 has odds


def named_values(given: Pairs, argument: str, example: str) -> dict[str, Any]:
    """Read "NAME=VALUE" pairs into a dict, with None for a name that has no value.

    A comma parts two names, or two values of one.
    """
    if given is None or isinstance(given, Mapping):
        return {key_of(name): value for name, value in (given or {}).items()}
    if not isinstance(given, Iterable):
        raise InputError(f"{argument} must be written like {example}, not {given!r}")
    found: dict[str, Any] = {}
    for text in [given] if isinstance(given, str) else map(str, given):
        for part in re.split(r",(?=[^,]*=)" if "=" in text else ",", text):
            names, equals, value = part.partition("=")
            if (name := key_of(names)) in found:
                raise InputError(f"{argument} names {name} twice: give it once, like {example}")
            found[name] = value.strip() if equals else None
    return found


def _read_number(what: str, written: object, most: float) -> float:
    text = str(written).strip()
    if text.endswith("%"):
        return real_number(f"{what}, in percent,", text[:-1], 0, 100 * most) / 100
    return real_number(what, written, 0, most)


def _read_bounds(name: str, given: Any) -> tuple[float, float]:
    ends = given.split(":") if isinstance(given, str) else given
    example = "0.6: or :5%" if MEASURES[name].is_share else "5:15 or :15"
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise InputError(f"the bounds of {name} must be LOW:HIGH, like {example}, not {given!r}")
    most = 1 if MEASURES[name].is_share else 1e9
    low, high = (
        usual
        if end is None or not str(end).strip()
        else _read_number(f"a bound of {name}", end, most)
        for end, usual in zip(ends, (0.0, math.inf), strict=True)
    )
    if low > high or (name in LENGTHS and high == 0):
        raise InputError(f"nothing can meet the bounds {given!r} of {name}: write LOW:HIGH")
    return low, high


@dataclass(frozen=True)
class Goals:
    """The weight that the user gives to each measure, and the bounds that it must keep to."""

    weights: Mapping[str, float]  # of each measure, and of `changes`
    bounds: Mapping[str, tuple[float, float]]
    usual_minutes: float = math.inf  # of a match under the rules as they are

    @classmethod
    def read(cls, weights: Pairs, bounds: Pairs, minutes: object) -> "Goals":
        chosen = {name: float(one.weight) for name, one in MEASURES.items()}
        chosen["changes"], limits = CHANGE_WEIGHT, {}
        with about("weights"):
            for name, value in named_values(weights, "a weight", "skill=2").items():
                if name not in chosen:
                    raise unknown("measure", name, chosen)
                chosen[name] = real_number(f"the weight of {name}", value, -1000, 1000)
        with about("bounds"):
            for name, value in named_values(bounds, "a bound", "skill=0.7:").items():
                if name not in MEASURES:
                    raise unknown("measure", name, MEASURES)
                limits[name] = _read_bounds(name, value)
        with about("minutes"):
            if minutes is not None:
                if "minutes" in limits:
                    raise InputError("give minutes, or a bound on minutes, not both")
                limits["minutes"] = _read_bounds("minutes", minutes)
        return cls(chosen, limits)

    def with_usual_minutes(self, minutes: float) -> "Goals":
        return replace(self, usual_minutes=minutes)

    @property
    def free_minutes(self) -> float:
        """How long a match may be before what it gains by its length is taken off."""
        low, high = self.bounds.get("minutes", (0, math.inf))
        return high if high < math.inf else max(low, self.usual_minutes)

    def _merit(self, values: Mapping[str, float], sides: int) -> float:
        """The weighted sum of the measures, with what a long match gains by its length taken off.

        A match k times as long has about 1/√k of the edge, and √k times skill's log-odds.
        """
        stretch = math.sqrt(max(values["minutes"] / self.free_minutes, 1))
        share = min(max(values["skill"], 1 - _NEARLY_CERTAIN), _NEARLY_CERTAIN)
        odds = (logit(share) - logit(1 / sides)) / stretch  # as between two sides
        judged = {
            **values,
            "seat_edge": values["seat_edge"] * stretch,
            "skill": min(expit(odds), _ENOUGH_SKILL),
            **{name: math.log2(max(values[name], 0.1)) for name in LENGTHS},
        }
        return sum(
            self.weights[name] * one.better * judged[name]
            for name, one in MEASURES.items()
            if not math.isnan(judged[name])
        )

    def merit(self, found: Measurements, changes: int) -> Estimate:
        """A rule set's merit, with an interval that takes the measures as independent."""
        values = {name: figure.value for name, figure in found.figures.items()}
        merit = self._merit(values, found.sides)
        margins = []
        for name, figure in found.figures.items():
            ends = [self._merit({**values, name: end}, found.sides) for end in figure[1:]]
            margins.append(max(abs(end - merit) for end in ends))
        merit = merit - self.weights["changes"] * changes
        half = math.hypot(*margins)
        return Estimate(merit, merit - half, merit + half)

    def missed_bounds(self, found: Measurements) -> dict[str, float]:
        """How far each measure is outside its bounds, if it is: as a share, or in doublings."""
        misses = {}
        for name, (low, high) in self.bounds.items():
            value = found.figures[name].value
            if not low <= value <= high:
                end = low if value < low or math.isnan(value) else high
                value = 0.0 if math.isnan(value) else value
                apart = abs(math.log2((value + 0.1) / (end + 0.1)))
                misses[name] = abs(value - end) if MEASURES[name].is_share else apart
        return misses

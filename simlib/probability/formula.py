"""An event as data: tests of the form "this sum is at least that", joined by `and` and `or`.

There is no `not`, since the opposite of such a test is another one.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np


@dataclass(frozen=True, eq=False)
class Sum:
    """A number that depends on a hand: so much for each card, the up card and the outcome."""

    by_card: np.ndarray
    by_up: np.ndarray
    by_outcome: np.ndarray

    def __add__(self, other: "Sum") -> "Sum":
        return Sum(
            self.by_card + other.by_card,
            self.by_up + other.by_up,
            self.by_outcome + other.by_outcome,
        )

    def __mul__(self, factor: int) -> "Sum":
        return Sum(self.by_card * factor, self.by_up * factor, self.by_outcome * factor)

    @property
    def constant(self) -> int | None:
        """Its value, if that is the same for every hand."""
        varies = self.by_card.any() or self.by_up.any() or np.ptp(self.by_outcome)
        return None if varies else int(self.by_outcome[0])


class AtLeast(NamedTuple):
    """The test `sum >= least`."""

    sum: Sum
    least: int


class Junction(NamedTuple):
    """Formulas joined by `and`, or by `or`."""

    every: bool  # whether all the parts must hold, or only one
    parts: tuple["Formula", ...]


Formula = AtLeast | Junction
ALWAYS, NEVER = Junction(True, ()), Junction(False, ())


def at_least(total: Sum, least: int) -> Formula:
    """The test `total >= least`, or ALWAYS or NEVER if the total is constant."""
    if total.constant is not None:
        return ALWAYS if total.constant >= least else NEVER
    shared = int(total.by_outcome[0])  # moved across, so that a sum of counts has only zeros there
    return AtLeast(replace(total, by_outcome=total.by_outcome - shared), least - shared)


def join(every: bool, parts: Iterable[Formula]) -> Formula:
    """Join parts by `and` if `every`, or else by `or`, dropping the constant and the repeated."""
    kept: list[Formula] = []
    for part in parts:
        if isinstance(part, AtLeast):
            kept.append(part)
        elif part.every == every:
            kept += part.parts
        elif part.parts:
            kept.append(part)
        else:
            return part
    distinct = tuple(dict.fromkeys(kept))
    return distinct[0] if len(distinct) == 1 else Junction(every, distinct)


def negate(formula: Formula) -> Formula:
    if isinstance(formula, AtLeast):
        return AtLeast(formula.sum * -1, 1 - formula.least)
    return Junction(not formula.every, tuple(map(negate, formula.parts)))


def tests_in(formula: Formula) -> Iterator[AtLeast]:
    if isinstance(formula, AtLeast):
        yield formula
    else:
        for part in formula.parts:
            yield from tests_in(part)


def map_tests(formula: Formula, change: Callable[[AtLeast], Formula]) -> Formula:
    """The formula with `change` applied to each of its tests."""
    if isinstance(formula, AtLeast):
        return change(formula)
    return join(formula.every, (map_tests(part, change) for part in formula.parts))


def _without_outcomes(formula: Formula, amount: Callable[[np.ndarray], int]) -> Formula:
    """The formula with a fixed amount in each sum, in place of those that go by the outcome."""

    def change(test: AtLeast) -> Formula:
        if not test.sum.by_outcome.any():
            return test
        known = np.full_like(test.sum.by_outcome, amount(test.sum.by_outcome))
        return at_least(replace(test.sum, by_outcome=known), test.least)

    return map_tests(formula, change)


def with_outcome(formula: Formula, outcome: int) -> Formula:
    """Simplify a formula for a hand that is known to have this outcome."""
    return _without_outcomes(formula, lambda amounts: amounts[outcome])


def with_best_outcomes(formula: Formula) -> Formula:
    """A formula of counts alone, which every hand that fits `formula` also fits."""
    return _without_outcomes(formula, np.max)

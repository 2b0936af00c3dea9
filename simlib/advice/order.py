"""The order of the moves, where their values often cannot tell them apart."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from simlib.advice.adviser import Sample
from simlib.stats.intervals import Estimate

AIMS = ("win", "match-score")


def _add(parts: Sequence[Estimate]) -> Estimate:
    """The sum of independent estimates."""
    value = sum(part.value for part in parts)
    margin = math.hypot(*(part.half_width for part in parts))
    return Estimate(value, value - margin, value + margin)


@dataclass(frozen=True)
class Criterion:
    """A figure for each line: the sum of the means of some independent samples."""

    samples: Sequence[Sample]
    trifle: float = math.inf  # a line that seems worse by more is no contender, however unsure
    _is_close: dict[tuple[int, int], bool] = field(default_factory=dict, init=False)

    def estimate(self, line: int) -> Estimate:
        return _add([sample.mean(line) for sample in self.samples])

    @cached_property
    def _means(self) -> list[float]:
        return list(np.sum([sample.figures.mean(axis=0) for sample in self.samples], axis=0))

    def _contends(self, line: int, best: int) -> bool:
        if self._means[best] - self._means[line] > self.trifle:
            return False
        if (line, best) not in self._is_close:
            loss = _add([sample.difference(best, line) for sample in self.samples])
            self._is_close[line, best] = loss.low <= 0
        return self._is_close[line, best]

    def contenders(self, lines: Sequence[int]) -> Iterator[int]:
        """The best of `lines`, and after it those that are not clearly worse."""
        best, *others = sorted(lines, key=lambda line: -self._means[line])
        yield best
        yield from (line for line in others if self._contends(line, best))


@dataclass(frozen=True)
class Favourites:
    """Lines that go before any others that are level with them."""

    lines: Collection[int]

    def contenders(self, lines: Sequence[int]) -> Iterator[int]:
        return iter([line for line in lines if line in self.lines] or lines)


def order_lines(count: int, criteria: Sequence[Criterion | Favourites]) -> list[int]:
    """Lines from the best. Each criterion decides only among those that the last left level."""
    waiting, order = list(range(count)), []
    while waiting:
        level = waiting
        for criterion in criteria[:-1]:
            level = list(criterion.contenders(level))
        order.append(best := next(criteria[-1].contenders(level)))
        waiting.remove(best)
    return order

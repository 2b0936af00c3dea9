"""The order of the moves in a match, where the chance of winning often cannot tell them apart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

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

    def estimate(self, line: int) -> Estimate:
        return _add([sample.mean(line) for sample in self.samples])

    def contenders(self, lines: Sequence[int]) -> list[int]:
        """The best of `lines`, and after it those that are not clearly worse."""
        means = np.sum([sample.figures.mean(axis=0) for sample in self.samples], axis=0)
        best, *others = sorted(lines, key=lambda line: -means[line])
        losses = (_add([one.difference(best, line) for one in self.samples]) for line in others)
        close = [loss.low <= 0 and loss.value <= self.trifle for loss in losses]
        return [best, *compress(others, close)]


def order_lines(count: int, criteria: Sequence[Criterion]) -> list[int]:
    """Lines from the best. Each criterion decides only among those that the last left level."""
    waiting, order = list(range(count)), []
    while waiting:
        level = waiting
        for criterion in criteria:
            level = criterion.contenders(level)
        order.append(level[0])
        waiting.remove(level[0])
    return order

"""The measures of a game, from the tally of a survey. docs/balance.md defines each."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from simlib.balancing.survey import COUNTS, Survey
from simlib.results.duel_estimates import DuelEstimates
from simlib.runs.duel import WHOLE
from simlib.stats.intervals import (
    ALPHA,
    Estimate,
    Ratio,
    clustered_rate_interval,
    proportion,
    t_interval,
)


class Measure(NamedTuple):
    words: str
    better: int  # 1 if more is better, and -1 if less is
    weight: float  # by default; for a length, that of each doubling
    is_share: bool = True


MEASURES = {
    "seat_edge": Measure("the best seat's edge in a match", -1, 2),
    "hand_edge": Measure("the best seat's edge in a hand", -1, 0.3),
    "skill": Measure("the better player's share of matches", 1, 1),
    "decisions": Measure("the number of decisions in a match", -1, 0, False),
    "minutes": Measure("the length of a match in minutes", -1, 0.02, False),
    "comebacks": Measure("the share of comebacks", 1, 0),
    "lead_changes": Measure("the number of lead changes", 1, 0, False),
    "choices": Measure("the share of moves that are choices", 1, 0),
    "unfinished": Measure("the share of unfinished matches", -1, 1),
    "tied": Measure("the share of tied matches", -1, 0.25),
}
EDGES, LENGTHS = ("seat_edge", "hand_edge"), ("decisions", "minutes")

MOST_UNFINISHED = 0.05
_FEWEST_CHOICES = 0.05
_UNKNOWN = Estimate(np.nan, np.nan, np.nan)


class Measurements(NamedTuple):
    """Every measure of one rule set, on one sample of matches."""

    figures: Mapping[str, Estimate]
    matches: int
    sides: int
    hands: float  # a match
    capped_hands: Estimate

    def fault(self, clearly: bool = True) -> str:
        """Why these rules are unplayable, or "". With `clearly`, an interval must show it."""
        low, high = (1, 2) if clearly else (0, 0)
        if self.capped_hands[low] > 0.5:
            return "most hands do not finish"
        if self.figures["unfinished"][low] > MOST_UNFINISHED:
            return "too many matches do not finish"
        if self.figures["tied"][low] > 0.5:
            return "most matches are tied"
        return "there is hardly a choice" if self.figures["choices"][high] < _FEWEST_CHOICES else ""


def _edge(shares: list[Estimate]) -> Estimate:
    """How far the highest share is above an even one.

    The shares' intervals hold all at once, so this one holds too.
    """
    return Estimate(*(max(max(ends) - 1 / len(shares), 0.0) for ends in zip(*shares, strict=True)))


def measure_survey(survey: Survey, n: int, tally: Any) -> Measurements:
    """Work out every measure from a survey's tally of `n` matches."""
    sides = survey.job.setup.sides
    width = len(COUNTS) + 2 * sides
    sums, squares, by_hands, by_moves = np.reshape(tally[: 4 * width], (4, width)).tolist()
    place = {name: at for at, name in enumerate(COUNTS)}

    def per_match(at: int) -> Ratio:
        return Ratio(n, sums[at], squares[at], sums[at], n, n)

    def per_hand(at: int) -> Ratio:
        return Ratio(n, sums[at], squares[at], by_hands[at], sums[0], squares[0])

    def mean(name: str, scale: int = 1) -> Estimate:
        ratio = per_match(place[name])
        return Estimate(
            *(max(end / scale, 0.0) for end in t_interval(ratio.value, ratio.variance, n))
        )

    def edge(ratios: list[Ratio]) -> Estimate:
        alpha = ALPHA if sides == 2 else ALPHA / sides  # of two shares, one tells the other
        return _edge(
            [
                clustered_rate_interval(r.value / WHOLE, r.variance / WHOLE**2, n, alpha)
                for r in ratios
            ]
        )

    at, won = place["decisions"], sums[place["won"]]
    choices = Ratio(n, sums[at], squares[at], by_moves[at], max(sums[1], 1), squares[1])
    duel = survey.duel
    figures = {
        "seat_edge": edge([per_match(len(COUNTS) + side) for side in range(sides)]),
        "hand_edge": edge([per_hand(len(COUNTS) + sides + side) for side in range(sides)]),
        "skill": DuelEstimates(duel, n, tally[4 * width :]).estimate() if duel else _UNKNOWN,
        "decisions": mean("decisions"),
        "minutes": mean("seconds", 60),
        "comebacks": proportion(sums[place["comebacks"]], won) if won else _UNKNOWN,
        "lead_changes": mean("lead_changes"),
        "choices": choices.estimate(is_rate=True),
        "unfinished": proportion(sums[place["unfinished"]], n),
        "tied": proportion(sums[place["tied"]], n),
    }
    capped = per_hand(place["capped_hands"]).estimate(is_rate=True)
    return Measurements(figures, n, sides, sums[0] / n, capped)

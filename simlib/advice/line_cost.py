"""What a line of play lost against the best, judged from what its player could see."""

from collections.abc import Sequence
from typing import NamedTuple

from simlib.advice.adviser import Adviser
from simlib.advice.reasons import explain_difference
from simlib.core.game import Line
from simlib.stats.intervals import Estimate

_CHOOSING, _MEASURING = 0.15, 0.1  # shares of the effort of one `advise`
_NO_LOSS = Estimate(0.0, 0.0, 0.0)
_TRIFLE = 0.03  # of the spread of the hand's results


class LineCost(NamedTuple):
    best: Line
    loss: Estimate
    value: Estimate  # of the line played
    spread: float = 0  # the standard deviation of what it leads to; 0 where that is solved
    reason: str = ""  # what the best line does better

    @property
    def is_mistake(self) -> bool:
        """Whether it surely lost more than a trifle."""
        return bool(self.loss.low > _TRIFLE * self.spread)


def price_line(adviser: Adviser, lines: Sequence[Line], played: Line) -> LineCost:
    """What `played` lost against the best of `lines`.

    The best is chosen on some deals and measured on others, so that luck is no loss.
    """
    if solved := adviser.exact_analysis():
        values = {
            line: float(max(v for known, v in solved.values.items() if known[0] == line[0]))
            for line in [*lines, played]
        }
        best = max(values, key=lambda line: (values[line], line == played))
        lost, value = values[best] - values[played], values[played]
        return LineCost(best, Estimate(lost, lost, lost), Estimate(value, value, value))
    lines = list(dict.fromkeys([*lines, played]))
    trials = adviser.trials(lines, _CHOOSING)
    own = lines.index(played)
    means = dict(zip(lines, trials.values.mean(axis=0).tolist(), strict=True))
    best = max(lines, key=lambda line: (means[line], line == played))
    found = LineCost(
        played, _NO_LOSS, adviser.estimate(trials, own), float(trials.values[:, own].std())
    )
    if best == played:
        return found
    pair = adviser.trials([best, played], _MEASURING)
    loss = pair.mean(pair.values[:, 0] - pair.values[:, 1])
    reason = explain_difference(
        adviser.reasons, pair.measures[:, :, 0], pair.measures[:, :, 1], pair.mean
    )
    return found._replace(best=best, loss=loss, reason=reason) if loss.value > 0 else found

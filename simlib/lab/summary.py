"""From a run's tally to its table of estimates."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from simlib.runs.job import Job
from simlib.runs.meter import Metric
from simlib.runs.simulation import meters
from simlib.stats.intervals import ALPHA, Estimate, Ratio, around, covariance

_OUTCOMES = ("win", "tie", "capped", "passed")


class _Line(NamedTuple):
    name: str
    metric: Metric
    sums: Ratio
    meter: int


def _name(metric: Metric, prefix: str) -> str:
    if metric.fact == "outcome":
        return f"{prefix}{metric.level}"
    return prefix + metric.fact + (f"={metric.level}" if metric.level else "")


def metric_lines(job: Job, tally: Any) -> list[_Line]:
    """By player: the match's metrics, if there are any, and then the hands'."""
    layout, lines, at = job.game.layout, [], 2
    shared = layout.facts.fields().keys() & layout.match_facts.fields().keys()
    for number, meter in enumerate(meters(job)):
        totals, squares, products = tally[at : at + 3 * meter.width].reshape(3, -1)
        at += 3 * meter.width
        for metric in meter.metrics:
            if metric.fact == "outcome" and metric.level not in _OUTCOMES:
                continue
            prefix = "hand_" if job.in_match and number == 0 and metric.fact in shared else ""
            own = totals[metric.place], squares[metric.place], products[metric.place]
            sums = Ratio(*map(int, (tally[0], *own, totals[-1], squares[-1])))
            lines.append(_Line(_name(metric, prefix), metric, sums, number))
    return sorted(lines, key=lambda line: (line.metric.player, -line.meter))


def _never_passed(*lines: _Line) -> bool:
    """Most games have no passed hands, and need no row to say so."""
    return lines[0].metric[1:3] == ("outcome", "passed") and not any(one.sums.y for one in lines)


def _estimate(line: _Line) -> Estimate:
    found = line.sums.estimate(line.metric.is_rate)
    # Whole numbers add up to the sum of their squares only if each is 0 or 1: a rare count.
    if line.sums.y == line.sums.yy and line.sums.n > 1:
        return found._replace(low=max(found.low, 0.0))
    return found


def summary(job: Job, tally: Any) -> pd.DataFrame:
    rows = [
        (metric.player, job.entrants[metric.player].label, line.name, *_estimate(line))
        for line in metric_lines(job, tally)
        if (metric := line.metric) and not _never_passed(line)
    ]
    return pd.DataFrame(rows, columns=["player", "strategy", "metric", "value", "low", "high"])


def _differences(job: Job, tally: Any, alpha: float) -> Iterator[tuple[Any, ...]]:
    widths = [meter.width for meter in meters(job)]
    length = 2 + 3 * sum(widths)
    crosses = [
        part.reshape(3, -1)
        for part in (tally[2 * length :][: 3 * widths[0]], tally[-3 * widths[-1] :])
    ]
    for base, changed in zip(
        metric_lines(job, tally), metric_lines(job, tally[length:]), strict=True
    ):
        if _never_passed(base, changed):
            continue
        a, b, cross = base.sums, changed.sums, crosses[base.meter]
        ya_yb, ya_hb, yb_ha = map(int, cross[:, base.metric.place])
        apart = a.variance + b.variance
        variance = max(apart - 2 * covariance(a, b, ya_yb, ya_hb, yb_ha, int(cross[0, -1])), 0.0)
        difference = around(b.value - a.value, variance, a.n, alpha)
        saving = apart / variance if variance else None
        yield base.metric.player, base.name, a.value, b.value, *difference, saving


def differences(job: Job, tally: Any, alpha: float = ALPHA) -> pd.DataFrame:
    """The same for a `RuleTrial`: each metric under both sets of rules, and its paired change."""
    columns = ["player", "metric", "base", "changed", "value", "low", "high", "pairing"]
    return pd.DataFrame(_differences(job, tally, alpha), columns=columns).astype({"pairing": float})

"""From a run's tally to its table of estimates."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from simlib.runs.job import Job, TableName
from simlib.runs.simulation import tally_shape
from simlib.runs.tally import Metric, PairedTally, Shape, Tally
from simlib.stats.intervals import ALPHA, Estimate, Ratio, t_interval

_OUTCOMES = ("win", "tie", "capped", "passed")


class NamedMetric(NamedTuple):
    name: str
    table: TableName
    metric: Metric


def named_metrics(shape: Shape, outcomes: Sequence[str] = _OUTCOMES) -> list[NamedMetric]:
    """By player: the match's metrics, if there are any, and then the hands'."""
    of_match = {metric.fact for metric in shape["matches"].metrics} if "matches" in shape else ()
    found = []
    for table, sums in reversed(list(shape.items())):
        for metric in sums.metrics:
            name = f"{metric.fact}={metric.level}" if metric.level else metric.fact
            if metric.fact == "outcome" and (name := str(metric.level)) not in outcomes:
                continue
            prefix = "hand_" if table == "hands" and metric.fact in of_match else ""
            found.append(NamedMetric(prefix + name, table, metric))
    return sorted(found, key=lambda named: named.metric.player)


def metric_names(job: Job) -> list[str]:
    """The names of the metrics that a run of `job` can have."""
    return list(dict.fromkeys(named.name for named in named_metrics(tally_shape(job))))


def _is_worth_a_row(metric: Metric, *sums: Ratio) -> bool:
    """Whether to list a metric. Most games have no passed hands, and need no row to say so."""
    return (metric.fact, metric.level) != ("outcome", "passed") or any(one.y for one in sums)


def _estimate(metric: Metric, sums: Ratio) -> Estimate:
    found = sums.estimate(metric.is_rate)
    # Whole numbers add up to the sum of their squares only if each is 0 or 1: a rare count.
    if sums.y == sums.yy and sums.n > 1:
        return found._replace(low=max(found.low, 0.0))
    return found


def summary(tally: Tally, labels: Sequence[str]) -> pd.DataFrame:
    """The table of a run's estimates. `labels` name each player's strategy."""
    rows = [
        (metric.player, labels[metric.player], name, *_estimate(metric, sums))
        for name, table, metric in named_metrics(tally.shape)
        if _is_worth_a_row(metric, sums := tally.ratio(table, metric))
    ]
    return pd.DataFrame(rows, columns=["player", "strategy", "metric", "value", "low", "high"])


def differences(
    tally: PairedTally, alpha: float = ALPHA, outcomes: Sequence[str] = _OUTCOMES
) -> pd.DataFrame:
    """Each metric under both sets of rules, and its paired change."""
    rows = []
    for name, table, metric in named_metrics(tally.shape, outcomes):
        base, changed = (side.ratio(table, metric) for side in tally.sides)
        if _is_worth_a_row(metric, base, changed):
            apart = base.variance + changed.variance
            variance = max(apart - 2 * tally.covariance(table, metric), 0.0)
            change = t_interval(changed.value - base.value, variance, base.n, alpha)
            saving = apart / variance if variance else None
            rows.append((metric.player, name, base.value, changed.value, *change, saving))
    columns = ["player", "metric", "base", "changed", "value", "low", "high", "pairing"]
    return pd.DataFrame(rows, columns=columns).astype({"pairing": float})

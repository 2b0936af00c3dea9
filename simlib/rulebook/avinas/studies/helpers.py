"""What the studies of Avinas share."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simlib import Result
from simlib.findings import Context, Finding, mean
from simlib.game_studies import Estimate, frame_by

FEWEST = 10  # cases, for a row of a table


def opponents(context: Context) -> str:
    return f"`{context.strategy_name}`"


def estimates_table(heading: str, columns: Mapping[str, Mapping[Any, Estimate]]) -> pd.DataFrame:
    """A table of estimates, whose intervals have columns such as "gain low" and "gain high"."""
    return frame_by(heading, columns, "{} ")


def estimates_by_key(groups: Result) -> dict[Any, Estimate]:
    """The rows of a run's `group` that came up often enough, by their key or tuple of keys."""
    table = groups.table.set_index(list(groups.table)[:-4]).query(f"n >= {FEWEST}")
    ends = table[["value", "low", "high"]].to_numpy().tolist()
    return {key: Estimate(*one) for key, one in zip(table.index, ends, strict=True)}


def mean_by_count(counts: np.ndarray, values: np.ndarray) -> dict[int, Estimate]:
    """The mean value for each count that came up often enough."""
    found, times = np.unique(counts, return_counts=True)
    return {count: mean(values[counts == count]) for count in found[times >= FEWEST].tolist()}


class Threshold(NamedTuple):
    least: int
    gain: Estimate  # on the hands that reach it


def best_threshold(counts: np.ndarray, gains: np.ndarray) -> Threshold | None:
    """The lowest count at which to call, chosen on half the deals and measured on the rest.

    It is the one whose total gain has the highest lower bound. Gives None if there are too few
    deals.
    """
    first, fresh = slice(0, None, 2), slice(1, None, 2)

    def sure_total(least: int) -> float:
        chosen = gains[first][counts[first] >= least]
        return float(chosen.sum() - 2 * np.sqrt(np.square(chosen).sum()))

    tried = [
        n for n in np.unique(counts[first]).tolist() if 2 * (counts[fresh] >= n).sum() >= FEWEST
    ]
    if not tried:
        return None
    least = max(tried, key=sure_total)
    return Threshold(least, mean(gains[fresh][counts[fresh] >= least]))


def does_not_arise(context: Context, reason: str) -> Finding:
    return Finding(
        f"The question does not arise at this table: {reason}.",
        verdict="does not arise",
        is_open=True,
        method="Nothing could be measured.",
        strategies=[context.strategy_name],
    )

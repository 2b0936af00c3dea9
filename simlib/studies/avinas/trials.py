"""Running the studies' own kernels over many deals, and summing up what they find."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simlib.charts.kinds import Series
from simlib.core.records import new
from simlib.core.setup import Setup
from simlib.engine import contract
from simlib.engine.rollouts import LINEUP
from simlib.inputs.errors import StrategyError
from simlib.rulebook.avinas.game import GAME
from simlib.rulebook.avinas.state import SEATS
from simlib.runs.pool import Pool
from simlib.runs.work import Halt, Piece, Work
from simlib.stats.intervals import Estimate
from simlib.stats.samples import mean
from simlib.strategies.spec import read_strategy
from simlib.studies.study import Context, Finding

SEARCH = "search:rollouts=100"
FEWEST = 10  # cases, for a row of a table
_SEARCHES_A_HAND = 10


def setup_of(context: Context) -> Setup:
    return Setup.of(GAME, context.rules)


def sized(context: Context, quick: int) -> int:
    """A sample size, cut down if the user's strategy searches."""
    rollouts = read_strategy(GAME, context.strategy).rollouts
    return max(context.size(quick) // (1 + _SEARCHES_A_HAND * rollouts), FEWEST)


def opponents(context: Context) -> str:
    return f"`{context.strategy_name}`"


@dataclass(frozen=True)
class _Trial(Work):
    context: Context
    kernel: Callable[..., Any]
    row: np.dtype[Any]
    orders: tuple[Any, ...]
    noun = "deals"
    grain = 1

    def prepare(self) -> None:
        self.run(range(0), Halt())

    def run(self, span: range, halt: Halt) -> Piece:
        spec, lineup = read_strategy(GAME, self.context.strategy), new(LINEUP)
        lineup.minds[:SEATS] = spec.mind(GAME)
        rows, engine = np.zeros(len(span), self.row), contract.bound(GAME, self.kernel)
        try:
            count = engine(*self.orders, lineup, self.context.seed, span.start, rows)
        except Exception as error:
            if spec.user is None:
                raise
            raise StrategyError(
                f"strategy {spec.label} failed or made an illegal move: `simlib simulate` "
                f"will show where ({type(error).__name__}: {error})"
            ) from error
        return Piece(span, np.array([len(span)]), rows[:count].copy())


def rows_of(
    context: Context, kernel: Callable[..., Any], row: np.dtype[Any], deals: int, *orders: Any
) -> Any:
    """The rows that `kernel(*orders, lineup, seed, first_deal, rows)` fills and counts."""
    pieces = Pool(context.workers).pieces(_Trial(context, kernel, row, orders), range(deals))
    return np.concatenate([piece.rows for piece in pieces])


def frame(rows: Mapping[Any, Sequence[Estimate]], label: str, *names: str) -> pd.DataFrame:
    """A row for each key, with an estimate and its interval under each name."""
    columns = [column for name in names for column in (name, f"{name} low", f"{name} high")]
    cells = [[key, *(end for one in row for end in one)] for key, row in rows.items()]
    return pd.DataFrame(cells, columns=[label, *columns])


def series(table: pd.DataFrame, name: str) -> Series:
    """One of `frame`'s estimates, for a chart."""
    return Series(name, table[name], table[f"{name} low"], table[f"{name} high"])


def by_count(counts: Any, *measures: Any) -> dict[int, list[Estimate]]:
    """The mean of each measure, for each count that came up often enough."""
    found, times = np.unique(counts, return_counts=True)
    common = found[times >= FEWEST].tolist()
    return {count: [mean(one[counts == count]) for one in measures] for count in common}


class Threshold(NamedTuple):
    least: int
    gain: Estimate  # on the hands that reach it


def threshold(counts: Any, gains: Any) -> Threshold | None:
    """The count from which a call surely gains most in half the deals, measured on the rest."""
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
        method="Nothing could be measured.",
        strategies=[context.strategy_name],
    )

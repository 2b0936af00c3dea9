"""What the studies of Scribblage share in their sampling and their words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from simlib.charts.kinds import Series
from simlib.rulebook.scribblage.scoring import highest_value
from simlib.rulebook.scribblage.state import Call, Phase
from simlib.stats.intervals import Estimate
from simlib.studies import wording
from simlib.studies.scribblage.forks import Case, Forks, forks, setup_of
from simlib.studies.study import Context, Finding

RANKS: tuple[str, ...] = (
    "ace",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
)
SEARCH = "search:rollouts=100"
FEWEST = 30  # cases, for a row of a table

NO_CALLS = Finding(
    "The question does not arise, since these rules allow no call.",
    verdict="no calls",
    method="Nothing was played.",
)


def has_calls(context: Context) -> bool:
    return bool(setup_of(context).rules.call != Call.NONE)


def searching(context: Context) -> Context:
    return replace(context, strategies=(SEARCH,))


def at_table(context: Context, players: int, partners: bool = False) -> Context:
    return replace(context.under(partners=partners), players=players)


def chances_to_call(
    context: Context, quick: int, cases: Sequence[Case] = (Case(),), fresh: bool = False
) -> Forks:
    """Those of the dealer's opponents."""
    sides, dealer = setup_of(context).sides, context.players - 1
    seats = [seat for seat in range(dealer) if (dealer - seat) % sides]
    return forks(context, Phase.CALL, seats, quick, cases, fresh=fresh)


def pips(context: Context, cards: Any) -> Any:
    return np.minimum(cards // 4 + 1, highest_value(setup_of(context).rules))


def a_card(rank: int) -> str:
    return f"{'an' if RANKS[rank][0] in 'ae' else 'a'} {RANKS[rank]}"


def turned(gain: Estimate) -> Estimate:
    """One side's gain as the other's."""
    return Estimate(-gain.value, -gain.high, -gain.low)


def pays(gain: Estimate) -> str:
    """'gains 1.2 points (...)', 'costs ...', or that it is too close to say."""
    amount = wording.estimate(wording.size(gain), "points")
    unclear = f"is about even, at {wording.estimate(gain, 'points', signed=True)}"
    return wording.judge(gain, f"gains {amount}", f"costs {amount}", unclear)


def frame(heading: str, columns: Mapping[str, Mapping[Any, Estimate]]) -> pd.DataFrame:
    """A row for each label, and a column with its interval for each set of estimates."""
    labels = list(next(iter(columns.values())))
    table = {heading: labels}
    for name, estimates in columns.items():
        prefix = f"{name}_" * (len(columns) > 1)
        for place, key in enumerate([name, f"{prefix}low", f"{prefix}high"]):
            table[key] = [estimates[label][place] for label in labels]
    return pd.DataFrame(table)


def series(name: str, estimates: Mapping[Any, Estimate]) -> Series:
    return Series(name, *zip(*estimates.values(), strict=True))

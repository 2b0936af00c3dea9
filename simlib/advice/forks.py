"""What each line of play comes to, from really dealt hands."""

from collections.abc import Callable
from typing import TypeVar

from simlib.core.setup import Setup
from simlib.engine.forking import Fit
from simlib.runs.jobs.fork import (
    DealtPoints,
    Forking,
    Lineup,
    Moment,
    PlayOn,
    Points,
    each_move,
    padded,
    reimagined,
)
from simlib.runs.pool import Pool
from simlib.strategies.spec import StrategySpec

__all__ = [
    "Fit",
    "Kept",
    "Lineup",
    "Moment",
    "PlayOn",
    "Points",
    "each_move",
    "fork_deals",
    "padded",
    "reimagined",
]

Kept = TypeVar("Kept")

_GRAIN = 128  # deals. A measure costs some time however few it gets, which tiny pieces would waste


def fork_deals(
    setup: Setup,
    strategy: StrategySpec,
    moment: Moment,
    measure: Callable[[Points, PlayOn], Kept],
    deals: range,
    seed: int,
    workers: int | None,
) -> list[Kept]:
    """What `measure` makes of each batch of the hands that come to `moment`, in order.

    Where batches end depends on timing, so what it makes of one point must not depend on others.
    """
    lineup = Lineup(setup.game, [strategy] * setup.players)
    grain = 1 if strategy.is_slow else _GRAIN
    work = Forking(DealtPoints(setup, lineup, moment, seed), lineup, measure, grain)
    return [kept for piece in Pool(workers).rows(work, deals) for kept in piece]

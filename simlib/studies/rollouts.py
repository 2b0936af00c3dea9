"""What each line of play comes to, from really dealt hands."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from simlib.core.setup import Setup
from simlib.history.match_score import read_score_alone
from simlib.inputs.toml import read_document
from simlib.parallel.pool import Pool
from simlib.search.points import FilterVerdict
from simlib.search.work import (
    DealtPoints,
    DecisionFilter,
    Lineup,
    PlayOn,
    Points,
    RolloutWork,
    each_move,
    pad_lines,
    reimagine,
)
from simlib.strategies.spec import StrategySpec

__all__ = [
    "DecisionFilter",
    "FilterVerdict",
    "Kept",
    "Lineup",
    "PlayOn",
    "Points",
    "each_move",
    "pad_lines",
    "reimagine",
    "roll_out_deals",
]

Kept = TypeVar("Kept")

_GRAIN = 128  # deals. A measure costs some time however few it gets, which tiny pieces would waste


def roll_out_deals(
    setup: Setup,
    strategy: StrategySpec,
    decision_filter: DecisionFilter,
    measure: Callable[[Points, PlayOn], Kept],
    deals: range,
    seed: int,
    workers: int | None,
    position: Mapping[str, Any] | None = None,
) -> list[Kept]:
    """What `measure` makes of each batch of the hands that come to `decision_filter`, in order.

    Where batches end depends on timing, so what it makes of one point must not depend on others.
    """
    lineup = Lineup(setup.game, [strategy] * setup.players)
    grain = 1 if strategy.is_slow else _GRAIN
    score = read_score_alone(setup, read_document(position)) if position else None
    work = RolloutWork(
        DealtPoints(setup, lineup, decision_filter, seed, score), lineup, measure, grain
    )
    return [kept for piece in Pool(workers).rows(work, deals) for kept in piece]

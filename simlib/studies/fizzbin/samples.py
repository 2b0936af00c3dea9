"""Played hands as arrays, and estimates from them.

An array has a row for each independent unit, and a column for each of the observations in it that
depend on one another: the seats of a hand, or one player's hands from every seat.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from simlib import rulebook
from simlib.core.setup import Setup
from simlib.lab.odds import odds
from simlib.lab.simulate import simulate
from simlib.rulebook.fizzbin.play import first_stack
from simlib.stats.intervals import Estimate, Ratio
from simlib.studies.common.sizes import rollouts_of
from simlib.studies.study import Context

PLAYERS = rulebook.find("fizzbin").players
SEARCH = "search:rollouts=100"
HUNTER = "expert:hoard=0:hold_out=5"  # keeps only what a royal needs, and waits for one
CHASER = "expert:chase=0"  # plays for three-quarters from almost any start
_FEWEST = 30
_USUAL_STACK = 22
_SEARCHES_A_HAND = 60

Facts = Mapping[str, Any]


def setup_of(context: Context) -> Setup:
    return Setup.of(rulebook.find(context.game), context.rules, context.players)


def cards_dealt(context: Context) -> list[int]:
    setup = setup_of(context)
    return list(setup.game.hand_sizes(setup.rules, setup.players))


def stack_size(context: Context) -> int:
    return int(first_stack(setup_of(context).rules, context.players))


def seating(context: Context, players: int) -> Context:
    return replace(context, players=players)


def sample_size(context: Context, quick: int) -> int:
    """Hands to play; fewer if the user's strategy searches."""
    return max(context.size(quick) // (1 + _SEARCHES_A_HAND * rollouts_of(context)), _FEWEST)


def search_size(context: Context, quick: int) -> int:
    """Hands for `SEARCH`. A longer stack makes both more decisions and longer roll-outs."""
    cost = max((stack_size(context) / _USUAL_STACK) ** 2, 0.2)
    return max(round(context.size(quick) / cost), _FEWEST // 2)


def _arrays(rows: pd.DataFrame, width: int) -> Facts:
    facts = ["score", "dealt_class", "final_class", "turns", "ended_hand", "drew_kronk"]
    columns = {name: rows[name] for name in facts}
    columns |= {name: rows[name].cat.codes for name in facts if name.endswith("class")}
    return {name: column.to_numpy().reshape(-1, width) for name, column in columns.items()}


def by_seat(context: Context, strategies: Any, hands: int, **fixed: Any) -> Facts:
    """Each fact by hand and seat. Classes are numbered as in `Class`."""
    run = simulate(context.game, hands=hands, strategies=strategies, **fixed, **context.shared)
    return _arrays(run.hands, context.players)


def from_every_seat(context: Context, own: Any, others: Any, hands: int) -> Facts:
    """The facts of one player, who takes each seat in turn, by round of deals."""
    players = context.players
    whole_round = context.under(match_hands=players, max_hands=players)
    strategies = [own, *[others] * (players - 1)]
    run = simulate(
        context.game, matches=hands // players, strategies=strategies, **whole_round.shared
    )
    return _arrays(run.hands.iloc[::players], players)


def average(values: Any, where: Any = None) -> Estimate:
    """The mean of the observations `where` something holds; for true and false, their rate.

    It is not a number if too few are chosen.
    """
    chosen = np.ones(values.shape, bool) if where is None else where
    y, h = (values * chosen).sum(axis=1, dtype=np.int64), chosen.sum(axis=1, dtype=np.int64)
    if where is not None and h.sum() < _FEWEST:
        return Estimate(np.nan, np.nan, np.nan)
    sums = map(int, (y.sum(), y @ y, y @ h, h.sum(), h @ h))
    return Ratio(len(y), *sums).estimate(is_rate=values.dtype == bool)


def exact_chances(context: Context, size: int) -> list[float]:
    """Of each class, in so many cards as dealt."""
    return list(odds(context.game, size=size, rules=context.rules).table["probability"])


def frame(rows: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """A table in which each Estimate is followed by the ends of its interval."""

    def spread(row: Mapping[str, Any]) -> dict[str, Any]:
        cells: dict[str, Any] = {}
        for name, cell in row.items():
            is_estimate = isinstance(cell, Estimate)
            names = [name, f"{name}_low", f"{name}_high"] if is_estimate else [name]
            cells.update(zip(names, cell if is_estimate else [cell], strict=True))
        return cells

    return pd.DataFrame(map(spread, rows))


def ends(rows: Sequence[Mapping[str, Any]], name: str) -> list[tuple[float, ...]]:
    """The values, lows and highs of one column of Estimates, as a Series takes them."""
    return list(zip(*(row[name] for row in rows), strict=True))

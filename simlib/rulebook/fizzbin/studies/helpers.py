"""Played hands as arrays, and estimates from them.

An array has a row for each independent unit, and a column for each of the observations in it that
depend on one another: the seats of a hand, or one player's hands from every seat.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from simlib import odds, simulate
from simlib.findings import Context
from simlib.game_studies import Estimate, Ratio
from simlib.rulebook.fizzbin.game import GAME
from simlib.rulebook.fizzbin.play import initial_stack_size

PLAYERS = GAME.players
SEARCH = "search:rollouts=100"
HUNTER = "expert:hoard=0:hold_out=5"  # keeps only what a royal needs, and waits for one
CHASER = "expert:chase=0"  # plays for three-quarters from almost any start
_FEWEST = 30
_USUAL_STACK = 22

Facts = Mapping[str, np.ndarray]


def cards_dealt(context: Context) -> list[int]:
    setup = context.setup
    return list(setup.game.hand_sizes(setup.rules, setup.players))


def stack_size(context: Context) -> int:
    return int(initial_stack_size(context.setup.rules, context.players))


def with_players(context: Context, players: int) -> Context:
    return replace(context, players=players)


def search_size(context: Context, quick: int) -> int:
    """How many hands `SEARCH` should play. A longer stack makes more and longer roll-outs."""
    cost = max((stack_size(context) / _USUAL_STACK) ** 2, 0.2)
    return max(round(context.size(quick) / cost), _FEWEST // 2)


def _arrays(rows: pd.DataFrame, width: int) -> Facts:
    facts = ["score", "dealt_class", "final_class", "turns", "ended_hand", "drew_kronk"]
    columns = {name: rows[name] for name in facts}
    columns |= {name: rows[name].cat.codes for name in facts if name.endswith("class")}
    return {name: column.to_numpy().reshape(-1, width) for name, column in columns.items()}


def play_by_seat(context: Context, strategies: Any, hands: int, **fixed: Any) -> Facts:
    """Play hands, and return each fact by hand and seat. Classes are numbered as in `Class`."""
    run = simulate(context.game, hands=hands, strategies=strategies, **fixed, **context.shared)
    return _arrays(run.hands, context.players)


def play_from_every_seat(context: Context, own: Any, others: Any, hands: int) -> Facts:
    """Play one player in each seat in turn, and return his facts by round of deals and hand."""
    players = context.players
    whole_round = context.under(match_hands=players, max_hands=players)
    strategies = [own, *[others] * (players - 1)]
    run = simulate(
        context.game, matches=hands // players, strategies=strategies, **whole_round.shared
    )
    return _arrays(run.hands.iloc[::players], players)


def average(values: np.ndarray, where: np.ndarray | None = None) -> Estimate:
    """The mean of `values`, or of those `where` something holds; for booleans, their rate.

    It is not a number if too few are chosen.
    """
    chosen = np.ones(values.shape, bool) if where is None else where
    y = (values * chosen).sum(axis=1, dtype=np.int64)
    h = chosen.sum(axis=1, dtype=np.int64)
    if where is not None and h.sum() < _FEWEST:
        return Estimate(np.nan, np.nan, np.nan)
    sums = map(int, (y.sum(), y @ y, y @ h, h.sum(), h @ h))
    return Ratio(len(y), *sums).estimate(is_rate=values.dtype == bool)


def exact_chances(context: Context, size: int) -> list[float]:
    """The exact chance of each class in a dealt hand of `size` cards."""
    return list(odds(context.game, size=size, rules=context.rules).table["probability"])

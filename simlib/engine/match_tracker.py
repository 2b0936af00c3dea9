"""The course of a match: its length, and who was ahead after each hand.

A side is ahead if the game's `prospects` give it the best chance, which at most games is to say
that it has the highest total. So a game in which points are a penalty needs nothing more.
"""

from typing import Any

import numpy as np

from simlib.compiler.calling import address_of
from simlib.compiler.kernels import kernel
from simlib.compiler.memory import blank, record_at
from simlib.core.game import Game
from simlib.core.options import BaseRules
from simlib.core.records import Array, Record, array, field
from simlib.core.state import MOST_SEATS, AnyState
from simlib.engine import contract
from simlib.engine.control import CONTROL, Control

_LEVEL = 1e-9  # chances that differ by less are the same
_NOBODY = -1


class MatchProgress(Record):
    decisions: int = field("Moves chosen from two or more")
    forced: int = field("Moves that were the only one")
    lead_changes: int = field("How often the lead went to another side than had it last")
    behind: int = field("The sides that were behind after half of the hands, as a mask")


class _TrackerState(Record):
    rows: int = field("The address of a `MatchProgress` for each match")
    first: int = field("The number of the first of them")
    leader: int = field("The side that was last ahead alone")
    behind: Array = array(BaseRules.options()["max_hands"].high, "After each hand", np.uint8)


class _Standings(Record):
    by_side: Array = array(MOST_SEATS, "Higher is better", np.float64)


MATCH_PROGRESS = MatchProgress.dtype()
_TRACKER_STATE = _TrackerState.dtype()
_STANDINGS = _Standings.dtype()
_ROW_BYTES = MATCH_PROGRESS.itemsize


@kernel
def _track_hand(state: AnyState, control: Control) -> int:
    """Sides are those of the players, and not of their seats in this hand."""
    public = state.public
    watch = record_at(_TRACKER_STATE, control.watcher_state)
    row = record_at(MATCH_PROGRESS, watch.rows + _ROW_BYTES * (control.unit - watch.first))
    row.decisions += control.decisions
    row.forced += control.forced
    control.decisions = control.forced = 0
    standings = blank(_STANDINGS).by_side
    best = -np.inf
    for seat in range(public.sides):
        if control.finished:
            merit = float(contract.match_result(state, seat, contract.blank_match_facts(public)))
        else:
            merit = contract.prospects(state, seat)
        standings[(seat + public.hand_number) % public.sides] = merit
        best = max(best, merit)
    behind, ahead, leader = 0, 0, _NOBODY
    for side in range(public.sides):
        if standings[side] < best - _LEVEL:
            behind |= 1 << side
        else:
            ahead, leader = ahead + 1, side
    if public.hand_number == 0:
        watch.leader = _NOBODY
    if ahead == 1:
        row.lead_changes += watch.leader != _NOBODY and watch.leader != leader
        watch.leader = leader
    watch.behind[public.hand_number] = behind
    row.behind = watch.behind[(public.hand_number - 1) // 2] if public.hand_number else 0
    return 0


class MatchTracker:
    """Fills in `rows`, one for each match of `span`. It takes over the count of decisions."""

    def __init__(self, game: Game, span: range) -> None:
        self.rows, self._watch = np.zeros(len(span), MATCH_PROGRESS), np.zeros(1, _TRACKER_STATE)
        self._watch["rows"], self._watch["first"] = self.rows.ctypes.data, span.start
        note = contract.specialise(game, _track_hand)
        self._address = address_of(note, game.layout.state_dtype, CONTROL)

    def attach(self, control: Any) -> None:
        control.watcher = self._address
        control.watcher_state = self._watch.ctypes.data

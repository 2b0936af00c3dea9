"""The work of `what_if`: every line at each decision, played out on the deal as it lies."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simlib.advice.what_if_points import Decisions, RunDecisions
from simlib.core.moves import write_line
from simlib.core.records import each_at
from simlib.engine.lines import new_line_context
from simlib.parallel.work import Halt, Piece, Work
from simlib.runs.move_rows import MoveBuffer, distinct_moves
from simlib.search.open_lines import PARTIAL_LINE, complete_lines, find_continuations, log_lines
from simlib.search.points import END_OF_LINE, NO_LINE
from simlib.search.work import Points, play_on, run_kernel, unpack_masks

MOST_LINES = 100  # at one decision. Beyond that, the strategy finishes each first move


class TriedLines(NamedTuple):
    """The lines tried, with an item for each in every array. A decision's lines come together."""

    match: np.ndarray  # the unit, which may be a lone hand
    hand: np.ndarray  # in its match
    step: np.ndarray
    player: np.ndarray
    seat: np.ndarray
    move: pd.Categorical
    chosen: np.ndarray
    value: np.ndarray
    facts: np.ndarray
    standings: np.ndarray
    keys: list[Any]


def _empty_lines(count: int) -> np.ndarray:
    lines = np.zeros(count, PARTIAL_LINE)
    lines["owner"], lines["moves"] = np.arange(count), END_OF_LINE
    return lines


def _extend_lines(lines: np.ndarray) -> np.ndarray:
    """Each line with each move that can follow it."""
    parents, moves = np.nonzero(unpack_masks(lines["onward"]))
    longer = lines.take(parents)
    longer["moves"][np.arange(len(longer)), longer["length"]] = moves
    longer["length"] += 1
    return longer


def _distinct_lines(lines: np.ndarray) -> np.ndarray:
    """Keep only the first of the lines that come to the same state."""
    return lines.compress(~pd.Index(lines["outcome"] + lines["owner"]).duplicated())


def _join_in_order(parts: list[np.ndarray]) -> np.ndarray:
    """Join arrays of lines, in the order of their points."""
    lines = np.concatenate([part.view(f"V{PARTIAL_LINE.itemsize}") for part in parts]).view(
        PARTIAL_LINE
    )
    return lines.take(np.argsort(lines["owner"], kind="stable"))


@dataclass(frozen=True)
class WhatIf(Work):
    """Tries every line at each decision. A piece's `rows` are a list of `TriedLines`.

    `select` is given a roll-out point, and gives None to pass it over, or else a function from a
    line's name to its key.
    """

    source: RunDecisions
    first_moves: bool
    select: Callable[[Any], Callable[[str], Any] | None] | None = None
    grain: int = 1

    @property
    def noun(self) -> str:
        return self.source.job.noun

    def end_of_piece(self, first: int, units: int) -> int:
        return self.source.job.end_of_piece(super().end_of_piece(first, units))

    def run(self, span: range, halt: Halt) -> Piece:
        batches = [self._try_lines(found, halt) for found in self.source.batches(span, halt)]
        return Piece(span, np.array([len(span)]), batches)

    def _call(self, kernel: Any, halt: Halt, points: Points, lines: np.ndarray) -> np.ndarray:
        lineup = self.source.lineup
        context, _worlds = new_line_context(lineup.game)
        minds = [lineup.minds()] if kernel is complete_lines else []
        control = halt.control(threading.get_ident())
        run_kernel(kernel, control, lineup, lineup, each_at(points), lines, context, *minds)
        return lines

    def _open_lines(self, points: Points, taken: np.ndarray, halt: Halt) -> np.ndarray:
        start = _empty_lines(len(points))
        start["onward"] = points["moves"]
        growing = firsts = _extend_lines(start)
        if self.first_moves:
            firsts["outcome"] = firsts["moves"][:, 0]
            return firsts
        ended = list[np.ndarray]()
        counts = np.zeros(len(points))
        crowded = np.zeros(len(points), bool)
        while not ended or len(growing):
            growing = _distinct_lines(self._call(find_continuations, halt, points, growing))
            goes_on = growing["onward"].any(axis=1)
            ended.append(growing.compress(~goes_on))
            counts += np.bincount(ended[-1]["owner"], minlength=len(points))
            growing = growing.compress(goes_on)
            crowded |= counts + np.bincount(growing["owner"], minlength=len(points)) > MOST_LINES
            growing = _extend_lines(growing.compress(~crowded[growing["owner"]]))
        every = _join_in_order(ended)
        owners = firsts["owner"]
        others = firsts.compress(
            crowded[owners] & (firsts["moves"][:, 0] != points["usual"][owners])
        )
        others = self._call(complete_lines, halt, points, others)
        return _distinct_lines(
            _join_in_order([every.compress(~crowded[every["owner"]]), taken, others])
        )

    def _names(self, points: Points, lines: np.ndarray, halt: Halt) -> pd.Categorical:
        setup, lineup = self.source.job.setup, self.source.lineup
        log = MoveBuffer(setup.game, int(lines["length"].sum()))
        control = halt.control(threading.get_ident())
        control.move_log = log.address
        run_kernel(log_lines, control, lineup, lineup, each_at(points), lines)
        move_codes, moves = distinct_moves(setup, log.rows)
        codes = np.full((len(lines), lines["length"].max(initial=1)), -1, np.int64)
        codes[log.rows["unit"], log.rows["step"]] = move_codes
        kinds = np.zeros(len(lines), np.int64)
        for column in codes.T:
            kinds = pd.factorize(kinds * (len(moves) + 1) + column + 1)[0]
        examples = codes[np.unique(kinds, return_index=True)[1]].tolist()
        names = [write_line(moves[code] for code in one if code >= 0) for one in examples]
        place, levels = pd.factorize(pd.Index(names, dtype=str))
        return pd.Categorical.from_codes(place[kinds], levels)

    def _decisions(self, found: Decisions, halt: Halt) -> tuple[Decisions, np.ndarray, list[Any]]:
        """Those that count, the line really taken at each, and what gives each its keys."""
        points = found.points
        taken = _empty_lines(len(points))
        if self.first_moves:
            taken["outcome"], taken["length"] = points["usual"], 1
        else:
            self._call(complete_lines, halt, points, taken)
        kept, keyers, busy_until = [], [], (-1, 0, 0)
        moments = zip(*(points[name].tolist() for name in ("unit", "passes", "step")), strict=True)
        for place, (moment, length) in enumerate(zip(moments, taken["length"], strict=True)):
            if moment < busy_until:  # it is inside the line of the decision before
                continue
            busy_until = moment[0], moment[1], moment[2] + length
            if keyer := self.select is None or self.select(points[place]):
                kept.append(place)
                keyers.append(keyer)
        taken = taken.take(kept)
        taken["owner"] = np.arange(len(kept))
        return found.take(kept), taken, keyers

    def _try_lines(self, found: Decisions, halt: Halt) -> TriedLines:
        (points, standings), taken, keyers = self._decisions(found, halt)
        lines = self._open_lines(points, taken, halt)
        owners = lines["owner"]
        names = self._names(points, lines, halt)
        chosen = lines["outcome"] == taken["outcome"][owners]
        places = np.arange(len(lines)) - np.searchsorted(owners, owners)
        longest = lines["length"].max(initial=1)
        grid = np.full((len(points), places.max(initial=0) + 1, longest), NO_LINE)
        # Left to itself, the strategy plays the very hand that a run would have.
        grid[owners, places] = np.where(chosen[:, None], END_OF_LINE, lines["moves"][:, :longest])
        values, facts = play_on(
            self.source.lineup, halt, points, grid, whole_match=True, facts=True
        )
        seats, keys = points["seat"][owners], []
        if self.select:
            keys = [keyers[at](name) for at, name in zip(owners.tolist(), names, strict=True)]
        job, passes = self.source.job, points["passes"][owners]
        return TriedLines(
            match=points["unit"][owners],
            hand=passes + job.first_hand,
            step=points["step"][owners].astype(np.int32),
            player=((seats + passes) % job.players).astype(np.int8),
            seat=seats.astype(np.int8),
            move=names,
            chosen=chosen,
            value=values[owners, places],
            facts=facts[owners, places, seats],
            standings=standings[owners],
            keys=keys,
        )

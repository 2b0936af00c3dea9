"""Solving on sampled deals, a batch at a time on every core."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from itertools import pairwise
from typing import Any

import numpy as np

from simlib.core.journal import journal_dtype
from simlib.core.records import at, new
from simlib.core.setup import Setup
from simlib.engine.entry_points import shared
from simlib.engine.strategy_errors import Culprit, blaming
from simlib.parallel.free_memory import free_memory
from simlib.parallel.work import Halt
from simlib.solving.lookup.keys import Keys
from simlib.solving.lookup.solution import as_stored
from simlib.solving.lookup.table import SHARDS, Table, bytes_for, row_dtype
from simlib.solving.solver import traversal
from simlib.solving.solver.traversal import FRAME, MOST_STEPS, TOO_MANY_LINES, WALK, TooBigError
from simlib.strategies.spec import StrategySpec

BATCH = 2048  # deals, between which the table is brought up to date
_FIRST_ROOM = 2**16  # updates
_MOST_MOVES = 50_000  # tried on a deal, on average
_PRUNED_FROM = 1000  # such moves. A smaller game is quick enough with every action tried
_DOUBT = 2  # standard deviations by which an action must trail, to be passed over
_PILOT = range(2**42, 2**42 + 8)
_FEWEST_REPEATS = 0.01  # of the keys sought in the second batch
_FEWEST_VISITS = 16  # for a row to be kept: with fewer, the game's usual strategy does better
_RAREST_SET = 5e-7  # of the hands: a rarer information set is not worth its room in a file
_CHANCE_STEPS = 60  # to which the chances are rounded, so that they pack well


class _Walker:
    """Owns one thread's `Walk`."""

    def __init__(self, solver: "SampledSolver") -> None:
        game = solver.setup.game
        self._opening = solver.setup.blank_state()
        self._journal = new(journal_dtype(game.layout))
        self._states = np.zeros(MOST_STEPS + 2, game.layout.state_dtype)
        self._frames = np.zeros(MOST_STEPS + 2, FRAME)
        self._updates = np.zeros(0, row_dtype(0))
        self._solver, self._traverse = solver, shared(game, traversal.traverse_deals)
        self.walk = walk = new(WALK)
        walk.keying, walk.opponent = solver.keys.record, solver.opponent.mind(game)
        walk.opening, walk.journal = at(self._opening), at(self._journal)
        walk.states, walk.is_reply = self._states.ctypes.data, solver.is_reply
        walk.opponent.journal = walk.journal * walk.opponent.remembers

    def run(self, deals: range, control: Any) -> None:
        """List the updates from these deals, with a longer list if need be."""
        walk, solver = self.walk, self._solver
        kind, room = row_dtype(solver.width), max(len(self._updates), _FIRST_ROOM)
        while True:
            if (self._updates.dtype, len(self._updates)) != (kind, room):
                self._updates = np.zeros(room, kind)
            walk.index, walk.width = solver.table.index, solver.width
            walk.updates, walk.stride, walk.room = self._updates.ctypes.data, kind.itemsize, room
            walk.hopeless = solver.hopeless
            walk.written = walk.looked_up = walk.missing = 0
            control.seed, control.unit, control.end = solver.seed, deals.start, deals.stop
            culprit = Culprit(solver.opponent.label, bool(solver.opponent.users))
            with blaming(lambda culprit=culprit: culprit, control):  # type: ignore[misc]
                self._traverse(walk, control, self._frames)
            if walk.written <= room:
                return
            room = int(1.5 * walk.written)


class SampledSolver:
    """Seeks an equilibrium, or with `is_reply` a best reply to `opponent`.

    A later batch counts for more, in proportion, as in linear CFR (Brown and Sandholm, 2019).
    """

    def __init__(
        self, setup: Setup, keys: Keys, opponent: StrategySpec, is_reply: bool, seed: int
    ) -> None:
        self.setup, self.keys, self.seed = setup, keys, seed
        self.opponent, self.is_reply = opponent, is_reply
        self.table = Table(np.zeros(0, row_dtype(4)))
        self.hands = 0
        self.is_full = False  # whether memory ran out, so that some keys found no room
        self._walkers: list[_Walker] = []
        self._spread = math.inf  # of one deal's regrets, where actions are to be passed over
        self.moves_a_deal = self._run_pilot()

    @property
    def width(self) -> int:
        """The most actions that a row has room for."""
        return int(self.table.width // 2)

    @property
    def _weight(self) -> float:
        return float(self.hands // BATCH + 1)

    @property
    def hopeless(self) -> float:
        """For `Walk`. Weights that rise evenly to w have a mean square of a third of w's."""
        return _DOUBT * self._spread * self._weight / math.sqrt(3)

    def _run_pilot(self) -> float:
        """About how many moves a deal takes to go through. Raises `TooBigError` for too many."""
        walker = _Walker(self)
        walker.run(_PILOT, Halt().control(0))
        if (moves := walker.walk.all_nodes / len(_PILOT)) > _MOST_MOVES:
            raise TooBigError(TOO_MANY_LINES)
        if moves > _PRUNED_FROM:
            self._spread = math.sqrt(walker.walk.squares / walker.walk.regrets)
        return max(float(moves), 1.0)

    def _widen(self, width: int) -> None:
        rows = self.table.rows
        wider = np.zeros(len(rows), row_dtype(2 * width))
        for name in ("key", "visits", "count"):
            wider[name] = rows[name]
        wider["values"][:, : self.width] = rows["values"][:, : self.width]
        wider["values"][:, width : width + self.width] = rows["values"][:, self.width :]
        self.table = Table(wider)

    def _make_room(self, keys: int) -> None:
        if not self.table.has_room_for(keys):
            # Saving takes a further two copies of the rows.
            self.is_full = 2 * bytes_for(len(self.table) + keys, self.table.width) > free_memory()
            self.table = self.table if self.is_full else self.table.grown(keys)

    def run_batch(self, threads: Executor, workers: int, halt: Halt) -> None:
        def run_all(function: Callable[[int], object], parts: Iterable[int]) -> None:
            for future in [threads.submit(function, part) for part in parts]:
                future.result()

        def traverse(part: int) -> None:
            self._walkers[part].run(range(*spans[part]), halt.control(part))

        def apply(share: int) -> None:
            for walk in walks:
                traversal.apply_updates(self.table.index, walk, self._weight, share, shares)

        self._walkers += [_Walker(self) for _ in range(workers - len(self._walkers))]
        walks = [walker.walk for walker in self._walkers]
        spans = list(pairwise(self.hands + BATCH * part // workers for part in range(workers + 1)))
        run_all(traverse, range(workers))
        while (widest := max(walk.widest for walk in walks)) > self.width:
            self._widen(int(widest))
            run_all(traverse, range(workers))
        sought, missing = (sum(walk[name] for walk in walks) for name in ("looked_up", "missing"))
        if self.hands == BATCH and sought - missing < _FEWEST_REPEATS * sought:
            raise TooBigError(
                "a seat hardly ever sees the same thing twice, without an abstraction"
            )
        self._make_room(int(2 * missing))
        shares = min(workers, SHARDS)
        run_all(apply, range(shares))
        self.hands += BATCH

    def _chances(self, rows: np.ndarray) -> np.ndarray:
        """A reply takes the action that it regrets most, and an equilibrium its average play."""
        regrets, sums = rows["values"][:, : self.width], rows["values"][:, self.width :]
        if self.is_reply:
            is_action = np.arange(self.width) < rows["count"][:, None]
            return np.eye(self.width)[np.where(is_action, regrets, -np.inf).argmax(axis=1)]
        shares = np.cumsum(sums, axis=1)
        return np.diff(np.rint(_CHANCE_STEPS * shares / shares[:, -1:]), prepend=0)

    def rows(self) -> tuple[np.ndarray, np.ndarray]:
        """The keys and chances to store."""
        rows = self.table.rows
        is_kept = rows["visits"] >= _FEWEST_VISITS
        if not self.is_reply:
            batches = self.hands // BATCH
            frequency = rows["values"][:, self.width :].sum(axis=1) / (BATCH * batches**2 / 2)
            is_kept &= frequency >= _RAREST_SET
        rows = rows[is_kept]
        rows = rows[rows["key"].argsort()]
        return rows["key"].copy(), as_stored(self._chances(rows))

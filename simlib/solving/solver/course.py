"""One run of `solve`, from start to finish: exactly if that can be, and otherwise by sampling."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from simlib import __version__
from simlib.core.setup import Setup
from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress
from simlib.parallel.work import Halt
from simlib.solving.lookup.keys import Keys, fields_seen
from simlib.solving.lookup.solution import Solution, SolutionMetadata, probe_of
from simlib.solving.lookup.table import Table
from simlib.solving.solver.exact import MOST_ITERATIONS, ExactSolver
from simlib.solving.solver.measuring import measure
from simlib.solving.solver.sampling import BATCH, SampledSolver
from simlib.solving.solver.traversal import TooBigError
from simlib.solving.solver.tree import NotWalkableError, walk
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import StrategySpec, default_strategy, read_strategy

_CHECKING = 1 / 3  # of the hands: so many more go to finding a reply to an equilibrium
_MEASURING = 1 / 4  # and to measuring
_FEWEST_DEALS, _MOST_DEALS = 10_000, 2_000_000
_MOVES_A_SECOND = 10**7
_SAVE_EVERY = 60  # seconds

# Is given what must be kept to resume: a description, and arrays.
Save = Callable[[Mapping[str, Any], Mapping[str, np.ndarray]], None]
Saved = tuple[Mapping[str, Any], Mapping[str, np.ndarray]]


@dataclass(frozen=True)
class Task:
    """What is to be solved, and for how long: for so many `hands`, or else `minutes`."""

    setup: Setup
    against: StrategySpec | None
    seed: int
    hands: int = 0
    minutes: float | None = None


class Findings(NamedTuple):
    """A solution, with what it makes on each side and what a best reply makes.

    For an equilibrium the reply is one to itself. Otherwise it is itself the reply.
    """

    solution: Solution
    values: list[Estimate]
    reply_gain: Estimate
    is_exact: bool
    hands: int = 0  # that it was solved on
    iterations: int = 0  # over the whole tree
    is_full: bool = False


def _solution(setup: Setup, keys: Keys, rows: tuple[np.ndarray, np.ndarray]) -> Solution:
    about = SolutionMetadata(
        version=__version__,
        game=setup.game.name,
        rules=setup.settings,
        players=setup.players,
        command="",
        fallback=default_strategy(setup.game),
        fields=keys.fields,
        probe=probe_of(setup, keys),
    )
    return Solution("the solution", about, *rows)


def spec_of(solution: Solution) -> StrategySpec:
    return StrategySpec(solution.name, label=solution.name, weights=solution)


def _known(value: float) -> Estimate:
    return Estimate(value, value, value)


def solve_exactly(setup: Setup, against: StrategySpec | None) -> Findings | None:
    """None if the tree is too big, or if the opponent's chances cannot be known."""
    if setup.players != 2:  # partners cannot pool what they have seen, so no reply is exact
        return None
    try:
        solver = ExactSolver(walk(setup, Keys(setup, fields_seen(setup.game))))
    except NotWalkableError:
        return None

    def profile_of(spec: StrategySpec) -> np.ndarray | None:
        known = spec.weights if isinstance(spec.weights, Solution) else None
        is_used = known is not None and not known.rules_unlike(setup)
        return solver.profile_of(spec.mind(setup.game), known if is_used else None)

    if against:
        if (profile := profile_of(against)) is None:
            return None
        made = solver.reply_values(profile)
        reply = _solution(setup, solver.tree.keys, solver.rows(solver.best_replies(profile)))
        return Findings(reply, [*map(_known, made)], _known(sum(made) / 2), True)
    with progress(MOST_ITERATIONS, "iterations", "solving") as advance:
        found, iterations = solver.equilibrium(advance)
    solution = _solution(setup, solver.tree.keys, solver.rows(found))
    stored = profile_of(spec_of(solution))  # so that the figures are those of the file
    assert stored is not None
    values = [_known(solver.value(stored, seat)) for seat in (0, 1)]
    gain = _known(max(sum(solver.reply_values(stored)) / 2, 0.0))
    return Findings(solution, values, gain, True, iterations=iterations)


class SampledRun:
    """It has a stage for the solution, and for an equilibrium a second, for a reply to that."""

    def __init__(self, task: Task, pool: Pool, save: Save | None = None) -> None:
        self._task, self._pool, self._save = task, pool, save
        setup = task.setup
        self._keys = Keys(setup, [] if setup.game.abstraction else fields_seen(setup.game))
        self._first_stage: dict[str, np.ndarray] = {}  # its keys and chances, once it is done
        self._saved_rows: np.ndarray | None = None  # of the stage that was cut short
        self._notes = {"hands": 0, "seconds": 0.0, "solved_on": 0, "is_full": False}

    def _solver(self, against: StrategySpec | None, seed: int) -> SampledSolver:
        setup = self._task.setup
        opponent = against or read_strategy(setup.game, None)
        return SampledSolver(setup, self._keys, opponent, against is not None, seed)

    def reply_within(self, moves: float) -> Solution | None:
        """To the task's opponent, or None if so many moves make too few deals."""
        solver = self._solver(self._task.against, self._task.seed)
        hands = int(moves / solver.moves_a_deal)
        return self._reply(solver, hands) if hands >= _FEWEST_DEALS else None

    def _resume(self, solver: SampledSolver) -> SampledSolver:
        if self._saved_rows is not None:
            solver.table, solver.hands = Table(self._saved_rows), int(self._notes["hands"])
            self._saved_rows = None
        return solver

    def _reply(self, solver: SampledSolver, hands: int) -> Solution:
        self._run_stage(solver, hands, 0, f"finding a reply to {solver.opponent.label}")
        return _solution(self._task.setup, self._keys, solver.rows())

    def _keep(self, solver: SampledSolver, seconds: float) -> None:
        if self._save:
            notes = {**self._notes, "hands": solver.hands, "seconds": seconds}
            self._save(notes, {"rows": solver.table.rows, **self._first_stage})

    def _run_stage(self, solver: SampledSolver, hands: int, seconds: float, title: str) -> None:
        """Until it has so many hands, or else until the time is up. `seconds` are gone already."""
        limit = 60 * (self._task.minutes or 0)
        left = hands - solver.hands if hands else round(limit - seconds)
        workers, halt = self._pool.workers, Halt()
        saved = last = time.perf_counter()
        with (
            ThreadPoolExecutor(workers, "simlib") as threads,
            progress(max(left, 0), "hands" if hands else "s", title) as advance,
        ):
            try:
                while solver.hands < max(hands, 2 * BATCH) or (not hands and seconds < limit):
                    solver.run_batch(threads, workers, halt)
                    now = time.perf_counter()
                    before, seconds, last = seconds, seconds + now - last, now
                    advance(BATCH if hands else int(min(seconds, limit)) - int(min(before, limit)))
                    if now - saved > _SAVE_EVERY:
                        self._keep(solver, seconds)
                        saved = time.perf_counter()
            finally:
                halt.stop()

    def run(self, saved: Saved | None = None) -> Findings:
        task, setup = self._task, self._task.setup
        notes, arrays = saved or ({}, {})
        self._notes |= {key: notes[key] for key in self._notes.keys() & notes.keys()}
        self._first_stage = {key: arrays[key] for key in arrays.keys() - {"rows"}}
        self._saved_rows = arrays.get("rows")
        if not self._first_stage:
            solver = self._resume(self._solver(task.against, task.seed))
            self._run_stage(solver, task.hands, self._notes["seconds"], "solving")
            self._first_stage = dict(zip(("keys", "chances"), solver.rows(), strict=True))
            self._notes |= {"hands": 0, "solved_on": solver.hands, "is_full": solver.is_full}
            del solver
            if self._save:
                self._save(self._notes, self._first_stage)
        rows = self._first_stage["keys"], self._first_stage["chances"]
        solution, hands = _solution(setup, self._keys, rows), int(self._notes["solved_on"])
        own, deals = spec_of(solution), int(np.clip(_MEASURING * hands, _FEWEST_DEALS, _MOST_DEALS))
        *values, gain = measure(setup, own, task.against or own, deals, task.seed, self._pool)
        if not task.against:
            replier = self._resume(self._solver(own, task.seed + 1))
            reply = spec_of(self._reply(replier, int(_CHECKING * hands)))
            del replier
            *_, gain = measure(setup, reply, own, deals, task.seed, self._pool)
        return Findings(solution, values, gain, False, hands, is_full=bool(self._notes["is_full"]))


def best_reply(
    setup: Setup, against: StrategySpec, effort: float, seed: int, pool: Pool
) -> Solution | None:
    """A reply that is not measured, or None if the game is too big for one.

    If it must be sampled, `effort` is about the seconds to take against a quick strategy.
    """
    if setup.sides != 2 or against.is_slow:
        return None
    if exact := solve_exactly(setup, against):
        return exact.solution
    run = SampledRun(Task(setup, against, seed), pool)
    try:
        return run.reply_within(effort * _MOVES_A_SECOND) if effort else None
    except TooBigError:
        return None

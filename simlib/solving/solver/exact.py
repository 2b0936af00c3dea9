"""Exact values, best replies and CFR+ (Tammelin, 2014), over a whole tree.

A *profile* has the chance of each action of both seats, by its slot in the tree.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from simlib.core.journal import journal_dtype
from simlib.core.records import at, clone, new
from simlib.engine.control import CONTROL
from simlib.engine.entry_points import shared
from simlib.engine.step import AT_RANDOM
from simlib.engine.stepper import choose_at
from simlib.solving.lookup.solution import CERTAIN, Solution, as_stored
from simlib.solving.solver.tree import NO_ACTION, InformationSet, Tree, write_journal

MOST_ITERATIONS = 4000
_GOAL = 1e-6  # exploitability, as a part of the range of the payoffs
_LOOK_EVERY = 100  # iterations
_ASKINGS = 8  # of a strategy, to see whether it always moves alike
_NOBODY = -1


class ExactSolver:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        counts = [1, *(len(one.actions) for one in tree.sets)]  # the first is NO_ACTION's
        self._firsts = np.cumsum([0, *counts[:-1]])
        self._set_of = np.repeat(range(len(counts)), counts)
        self._owner = np.array([_NOBODY, *(one.seat for one in tree.sets)])[self._set_of]
        self.uniform = self._normalise(np.zeros(len(self._set_of)))

    def _by_set(self, values: np.ndarray, combine: np.ufunc = np.add) -> np.ndarray:
        """For each slot, the sum or the like over its information set."""
        return np.asarray(combine.reduceat(values, self._firsts)[self._set_of])

    def _normalise(self, weights: np.ndarray) -> np.ndarray:
        weights = np.where(self._by_set(weights) > 0, weights, 1.0)
        return np.asarray(weights / self._by_set(weights))

    def _reach(self, edges: np.ndarray) -> np.ndarray:
        """For each node, the product of the weights of the edges on the way to it."""
        reach = edges.copy()
        for level in self.tree.levels:
            reach[level] *= reach[self.tree.parent[level]]
        return reach

    def _others_reach(self, profile: np.ndarray, seat: int) -> np.ndarray:
        tree = self.tree
        return self._reach(tree.chance * np.where(self._owner == seat, 1.0, profile)[tree.slot])

    def _own_reach(self, profile: np.ndarray, seat: int) -> np.ndarray:
        """By slot: the chance that the seat's own moves lead to the action, itself included."""
        found = np.zeros(len(profile))
        own = np.where(self._owner == seat, profile, 1.0)
        found[self.tree.slot] = self._reach(own[self.tree.slot])
        return found * (self._owner == seat)

    def _back_up(self, values: np.ndarray, profile: np.ndarray, level: slice) -> None:
        tree = self.tree
        shares = values[level] * tree.chance[level] * profile[tree.slot[level]]
        first = tree.parent[level.start]
        sums = np.bincount(tree.parent[level] - first, shares)
        values[first : first + len(sums)] += sums

    def _values(self, profile: np.ndarray, seat: int) -> np.ndarray:
        values = self.tree.payoff * (1 - 2 * seat)
        for level in reversed(self.tree.levels):
            self._back_up(values, profile, level)
        return values

    def value(self, profile: np.ndarray, seat: int) -> float:
        return float(self._values(profile, seat)[0])

    def best_reply(self, profile: np.ndarray, seat: int) -> np.ndarray:
        """The profile with this seat's part replaced. All of an information set is at one depth."""
        tree, reply = self.tree, profile.copy()
        reach, values = self._others_reach(profile, seat), tree.payoff * (1 - 2 * seat)
        slots = np.arange(len(profile))
        for level in reversed(tree.levels):
            gains = np.bincount(tree.slot[level], (reach * values)[level], len(profile))
            is_best = gains >= self._by_set(gains, np.maximum)
            first_best = self._by_set(np.where(is_best, slots, len(slots)), np.minimum)
            here = tree.slot[level][self._owner[tree.slot[level]] == seat]
            reply[here] = first_best[here] == here
            self._back_up(values, reply, level)
        return reply

    def best_replies(self, profile: np.ndarray) -> np.ndarray:
        """Each seat's best reply to the other's part of the profile."""
        return np.where(self._owner == 0, *(self.best_reply(profile, seat) for seat in (0, 1)))

    def reply_values(self, profile: np.ndarray) -> list[float]:
        """What a best reply makes in each seat. Their mean is the exploitability."""
        return [self.value(self.best_reply(profile, seat), seat) for seat in (0, 1)]

    def equilibrium(self, advance: Callable[[int], object]) -> tuple[np.ndarray, int]:
        """With the number of iterations. The seats take turns, and later ones count for more."""
        regrets, sums = np.zeros((2, len(self.uniform)))
        profile, goal = self.uniform, _GOAL * np.ptp(self.tree.payoff)
        for iteration in range(1, MOST_ITERATIONS + 1):
            for seat in (0, 1):
                weighted = self._others_reach(profile, seat) * self._values(profile, seat)
                gains = np.bincount(self.tree.slot, weighted, len(profile)) * (self._owner == seat)
                regrets = np.maximum(regrets + gains - self._by_set(gains * profile), 0)
                sums += iteration**2 * self._own_reach(profile, seat)
                profile = self._normalise(regrets)
            advance(1)
            is_look = iteration % _LOOK_EVERY == 0
            if is_look and np.mean(self.reply_values(self._normalise(sums))) <= goal:
                break
        return self._normalise(sums), iteration

    def rows(self, profile: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The keys and chances to store. A view's are the mean of its sets', as they come."""
        tree = self.tree
        reach = self._reach(tree.chance * (0.999 * profile + 0.001 * self.uniform)[tree.slot])
        frequency = self._by_set(np.bincount(tree.slot, reach, len(profile)))
        width = max((len(one.actions) for one in tree.sets), default=1)
        found: dict[int, np.ndarray] = {}
        for one in tree.sets:
            own = profile[one.first_slot :][: len(one.actions)] * frequency[one.first_slot]
            for key in {one.key, one.view_key}:
                found.setdefault(key, np.zeros(width))[: len(own)] += own
        keys = sorted(found)
        chances = np.array([found[key] for key in keys]).reshape(-1, width)
        return np.array(keys, np.int64), as_stored(chances)

    def _ask(self, mind: Any, one: InformationSet, journal: Any) -> np.ndarray | None:
        """None unless the strategy makes one move there, with no use of its dice or its memory."""
        write_journal(journal, one.example)
        moves, choose = set(), shared(self.tree.setup.game, choose_at)
        for stream in range(_ASKINGS):
            asked = clone(mind)
            asked.stream, asked.journal = stream, at(journal) * int(mind.remembers)
            moves.add(choose(at(one.example.state), asked, new(CONTROL)))
            if asked.stream != stream or asked.plan.any() or len(moves) > 1:
                return None
        return np.equal(one.actions, moves.pop())

    def profile_of(self, mind: Any, solution: Solution | None) -> np.ndarray | None:
        """How a strategy plays, or None if its chances cannot be known exactly."""
        if mind.address == AT_RANDOM:
            return self.uniform
        stored = {}
        if solution and solution.about.fields == self.tree.keys.fields:
            stored = dict(zip(solution.keys.tolist(), solution.chances / CERTAIN, strict=True))
        journal, parts = new(journal_dtype(self.tree.setup.game.layout)), [np.ones(NO_ACTION + 1)]
        for one in self.tree.sets:
            chances = stored[one.key] if one.key in stored else self._ask(mind, one, journal)
            if chances is None:
                return None
            parts.append(chances[: len(one.actions)])
        return np.concatenate(parts)

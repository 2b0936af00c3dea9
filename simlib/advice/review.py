"""The review of a hand: what each decision lost, judged from what its player could see.

It gives data, which `replay` and the page in the browser both show.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from simlib.advice.adviser import Adviser
from simlib.advice.line_cost import LineCost, price_line
from simlib.advice.lines import candidate_lines
from simlib.core.game import Line
from simlib.engine import contract
from simlib.engine.values import hand_value
from simlib.engine.view import View
from simlib.history.draft import Draft
from simlib.history.hand import History
from simlib.history.observer import Observer
from simlib.inference.information_set import InformationSet
from simlib.parallel.pool import Pool
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import StrategySpec

_COMPLETING = 0.15  # of the effort, for the best ways to finish a compound move


class Decision(NamedTuple):
    """A line that a seat played, or might play, after the moves of `history`."""

    history: History
    draft: Draft

    @property
    def step(self) -> int:
        return len(self.history.moves)

    @property
    def seat(self) -> int:
        return int(self.draft.views[0].private.seat)

    def other_draft(self, line: Line) -> Draft:
        """Another line from the same position."""
        return Draft(self.history.setup, self.draft.views[0]).follow(line)


def find_decisions(history: History, seats: Collection[int]) -> list[Decision]:
    """The lines in which one of `seats` had a choice, in the order played."""
    decisions = []
    draft = None
    for step, (before, move, _) in enumerate(history):
        seat = int(before.public.turn)
        if seat not in seats:
            draft = None
            continue
        view = View.of(before, seat)
        if draft is None or draft.is_complete or draft.views[-1].tobytes() != view.tobytes():
            draft = Draft(history.setup, view)
            decisions.append(Decision(replace(history, moves=history.moves[:step]), draft))
        draft.add(move)
    return [decision for decision in decisions if decision.draft.had_choice]


def _unordered_moves(draft: Draft) -> Counter[object]:
    """A line without its order: "discard 3h 9c" is the same move as "discard 9c 3h"."""
    runs = groupby(draft.moves, lambda move: move.verb)
    return Counter(tuple(sorted(map(str, run))) for _, run in runs)


def _is_rival(other: Draft, played: Draft) -> bool:
    """Whether `other` is a real alternative to `played`.

    A record may stop within a line. The ways to finish that are no rivals to it.
    """
    return other.line[: len(played.line)] != played.line and _unordered_moves(
        other
    ) != _unordered_moves(played)


@dataclass(frozen=True)
class Reviewer:
    """Prices decisions. The defaults are those of `replay`, and its seed is not the deal's."""

    strategy: StrategySpec | None = None  # as in `Adviser`
    effort: float = 1.0
    seed: int = 0
    pool: Pool = field(default_factory=Pool)
    infer: bool = True

    def adviser(self, history: History, seat: int) -> Adviser:
        """An adviser that knows what the seat does after the moves of `history`."""
        known = InformationSet.of_observer(history.setup, Observer(history, seat))
        seed = self.seed + len(history.moves)
        return Adviser(known, self.strategy, self.effort, seed, self.pool, self.infer)

    def price(self, decision: Decision) -> LineCost:
        adviser = self.adviser(decision.history, decision.seat)
        shown = adviser.show_analysis
        lines = list(shown.values) if shown else candidate_lines(adviser, _COMPLETING)
        others = map(decision.other_draft, lines)
        rivals = [other.line for other in others if _is_rival(other, decision.draft)]
        return price_line(adviser, rivals, decision.draft.line)


class Reckoning(NamedTuple):
    """One seat's result as a sum. Luck is what the other two parts leave unexplained."""

    promised: Estimate  # by the first decision, with its best line
    skill: Estimate  # less than nothing by all that the decisions lost
    luck: Estimate  # which takes in the others' play
    result: float


def total_skill(costs: Sequence[LineCost]) -> Estimate:
    """Minus the sum of the losses, whose errors are independent."""
    skill = -sum(cost.loss.value for cost in costs)
    margin = math.hypot(*(cost.loss.half_width for cost in costs))
    return Estimate(skill, skill - margin, min(skill + margin, 0))


def reckon(history: History, seat: int, costs: Sequence[LineCost]) -> Reckoning:
    """Split a seat's result into promise, skill and luck, given the `costs` of its decisions.

    The hand must be finished, and have its real cards.
    """
    first = costs[0]
    promised = Estimate(*(end + first.loss.value for end in first.value))
    skill = total_skill(costs)
    result = float(contract.specialise(history.setup.game, hand_value)(history.state, seat))
    luck = result - promised.value - skill.value
    # The first loss is in both of the other parts, so its error cancels.
    margin = math.hypot(first.value.half_width, *(cost.loss.half_width for cost in costs[1:]))
    return Reckoning(promised, skill, Estimate(luck, luck - margin, luck + margin), result)

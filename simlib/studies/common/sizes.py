"""Sample sizes that give every game about the same time, and yet do not depend on the clock."""

from typing import NamedTuple

from simlib import rulebook
from simlib.lab.simulate import simulate
from simlib.strategies.spec import read_strategy
from simlib.studies.measures import metric
from simlib.studies.study import Context

_PILOTS = (10, 60)  # matches
# Roughly how many decisions `expert` makes in a second on one core.
_PACES = {
    "vodka": 3e6,
    "scribblage": 1e6,
    "fizzbin": 2e7,
    "avinas": 1e7,
    "vodkapolis": 4e6,
    "winnow": 1e6,
    "cribbage": 1e6,
}
_FEWEST = 20


class Sizes(NamedTuple):
    """Each method takes the seconds of one core that it may use at quick effort."""

    context: Context
    pace: float  # about how many hands a core plays in a second
    hands_a_match: float
    decisions_a_hand: float

    @classmethod
    def of(cls, context: Context) -> "Sizes":
        """From a pilot, which is longer where that is cheap: a few matches may never end."""
        pace = _PACES.get(context.game, min(_PACES.values()))
        for matches in _PILOTS:
            pilot = simulate(context.game, matches=matches, **context.shared)
            length = metric(pilot, "hands").value
            if pilot.decisions > pace / 1000:
                break
        decisions = max(pilot.decisions / (length * pilot.n), 1)
        return cls(context, pace / decisions, length, decisions)

    def _scaled(self, units: float) -> int:
        return max(int(float(f"{self.context.size(units):.1e}")), _FEWEST)

    def _hands(self, seconds: float, rollouts: int) -> float:
        return seconds * self.pace / (1 + rollouts * self.decisions_a_hand)

    def hands(self, seconds: float, rollouts: int = 0) -> int:
        """With `rollouts`, for a table at which every decision is searched."""
        return self._scaled(self._hands(seconds, rollouts))

    def matches(self, seconds: float, rollouts: int = 0) -> int:
        return self._scaled(self._hands(seconds, rollouts) / self.hands_a_match)

    def affords_matches(self, seconds: float, rollouts: int = 0) -> bool:
        """False where even the fewest matches would take ten times too long."""
        return self._hands(10 * seconds, rollouts) >= _FEWEST * self.hands_a_match


def rollouts_of(context: Context) -> int:
    """What the user's strategies spend on a decision, if they search."""
    game = rulebook.find(context.game)
    return max((read_strategy(game, one).rollouts for one in context.strategies), default=0)

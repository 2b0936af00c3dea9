"""Sample sizes that give every game about the same time, and yet do not depend on the clock."""

from typing import NamedTuple

from simlib import rulebook
from simlib.lab.simulate import simulate
from simlib.runs.entrants import read_entrant
from simlib.studies.study import Context

_PILOT = 10  # matches
_USUAL_PACE = 100_000
_FEWEST = 20


class Sizes(NamedTuple):
    """Each method takes the seconds of one core that it may use at quick effort."""

    context: Context
    pace: int  # about how many hands a core plays in a second
    hands_a_match: float
    decisions_a_hand: float

    @classmethod
    def of(cls, context: Context) -> "Sizes":
        advice = rulebook.find(context.game).advice
        pilot = simulate(context.game, matches=_PILOT, **context.shared)
        length = float(pilot.table.query("metric == 'hands'")["value"].iloc[0])
        pace = advice.rollouts if advice else _USUAL_PACE
        return cls(context, pace, length, max(pilot.decisions / (length * _PILOT), 1))

    def _scaled(self, units: float) -> int:
        return max(int(float(f"{self.context.size(units):.1e}")), _FEWEST)

    def _hands(self, seconds: float, rollouts: int) -> float:
        return seconds * self.pace / (1 + rollouts * self.decisions_a_hand)

    def hands(self, seconds: float, rollouts: int = 0) -> int:
        """With `rollouts`, for a table at which every decision is searched."""
        return self._scaled(self._hands(seconds, rollouts))

    def matches(self, seconds: float, rollouts: int = 0) -> int:
        return self._scaled(self._hands(seconds, rollouts) / self.hands_a_match)


def rollouts_of(context: Context) -> int:
    """What the user's strategies spend on a decision, if they search."""
    game = rulebook.find(context.game)
    return max((read_entrant(game, one).rollouts for one in context.strategies), default=0)

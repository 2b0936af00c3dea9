"""Sample sizes that give every game about the same time, and yet do not depend on the clock."""

from typing import NamedTuple

from simlib.commands.simulate import simulate
from simlib.strategies.spec import read_strategy
from simlib.studies.measures import metric
from simlib.studies.of_game import game_studies
from simlib.studies.study import Context

_PILOTS = (10, 60)  # matches
_FEWEST = 20


def round_size(size: float, fewest: int) -> int:
    """A sample size to two figures, and at least `fewest`."""
    return max(int(float(f"{size:.1e}")), fewest)


def sample_size(context: Context, quick: float) -> int:
    """A sample size from its size at quick effort; smaller if the chosen strategy searches."""
    own = game_studies(context.setup.game)
    sizes = Sizes(context, pace=quick, searches_a_hand=own.search_cost, fewest=own.fewest)
    return sizes.hands(seconds=1, rollouts=rollouts_of(context))


def affordable_hands(context: Context, seconds: float) -> int:
    """About how many hands the chosen strategy plays in so long at quick effort, on one core."""
    return Sizes.of(context).hands(seconds, rollouts_of(context))


class Sizes(NamedTuple):
    """Turns seconds of one core at quick effort into numbers of hands or matches."""

    context: Context
    pace: float  # about how many hands a core plays in a second
    searches_a_hand: float  # each of its roll-outs takes about as long as a hand
    hands_a_match: float = 1
    fewest: int = _FEWEST

    @classmethod
    def of(cls, context: Context) -> "Sizes":
        """Measure the pace by a pilot, longer where that is cheap: a few matches may never end."""
        pace = game_studies(context.setup.game).decisions_a_second
        for matches in _PILOTS:
            pilot = simulate(context.game, matches=matches, **context.shared)
            length = metric(pilot, "hands").value
            if pilot.decisions > pace / 1000:
                break
        decisions = max(pilot.decisions / (length * pilot.n), 1)
        return cls(context, pace / decisions, decisions, length)

    def _scale(self, units: float) -> int:
        return round_size(self.context.size(units), self.fewest)

    def _hands(self, seconds: float, rollouts: int) -> float:
        return seconds * self.pace / (1 + rollouts * self.searches_a_hand)

    def hands(self, seconds: float, rollouts: int = 0) -> int:
        """How many hands fit in `seconds`; with `rollouts`, if every decision is searched."""
        return self._scale(self._hands(seconds, rollouts))

    def matches(self, seconds: float, rollouts: int = 0) -> int:
        return self._scale(self._hands(seconds, rollouts) / self.hands_a_match)

    def affords_matches(self, seconds: float, rollouts: int = 0) -> bool:
        """Whether the fewest matches would take at most ten times `seconds`."""
        return self._hands(10 * seconds, rollouts) >= self.fewest * self.hands_a_match


def rollouts_of(context: Context) -> int:
    """What the user's strategies spend on a decision, if they search."""
    game = context.setup.game
    return max((read_strategy(game, one).rollouts for one in context.strategies), default=0)

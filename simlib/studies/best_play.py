"""What is known of a table at which `master` plays a solution."""

from typing import NamedTuple

from simlib.learning.network.weights_file import MASTER, master_of
from simlib.results.result import Result
from simlib.results.storing import from_data
from simlib.solving.lookup.shipped import with_solution
from simlib.solving.lookup.solution import Solution
from simlib.stats.intervals import Estimate
from simlib.studies.study import Context


class BestPlay(NamedTuple):
    """As `solve` measured it, in points a hand."""

    strategy: str  # that plays it
    values: list[Estimate]  # by side
    reply_gain: Estimate  # of the best reply that was found
    command: str  # that made it


def best_play(context: Context) -> BestPlay | None:
    """None unless the game ships a solution for this table's rules and number of players."""
    game = context.setup.game
    found = (network := master_of(game)) and with_solution(game, network)
    if not isinstance(found, Solution) or found.rules_unlike(context.setup):
        return None
    rows = from_data(Result, found.about.result).table[["value", "low", "high"]]
    *values, gain = (Estimate(*row) for row in rows.to_numpy(float).tolist())
    return BestPlay(MASTER, values, gain, found.about.command)

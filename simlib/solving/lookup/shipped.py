"""The solution that a game ships for its `master`, beside the network."""

from functools import cache
from pathlib import Path

from simlib import rulebook
from simlib.core.game import Game
from simlib.inputs.errors import InputError
from simlib.learning.network.weights import Weights
from simlib.solving.lookup.solution import Solution
from simlib.solving.lookup.solution_file import read_strategy_file

SHIPPED = "solution.npz"


def solution_of(game: Game) -> Solution | None:
    """The one that lies beside the game's page, if it was made for a game of this name."""
    path = Path(game.page).with_name(SHIPPED)
    found = read_strategy_file(path) if path.is_file() else None
    return found if isinstance(found, Solution) and found.about.game == game.name else None


@cache
def with_solution(game: Game, network: Weights) -> Solution | Weights:
    """`master` as it plays: by the solution wherever that holds, and elsewhere by the network."""
    solution = solution_of(game)
    try:
        if solution and game.name not in rulebook.GAMES:
            solution.check(game)
    except InputError:  # an edit to a fork has made it another game
        return network
    return solution.over(network) if solution else network

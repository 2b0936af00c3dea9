"""Who "anybody" is at a game: the kinds of player, made of whatever strategies the game has."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from simlib.compiler import kernels
from simlib.compiler.calling import TWO_WORDS, WORD, address_of
from simlib.compiler.kernels import SHARED
from simlib.core import wide
from simlib.core.game import Game
from simlib.core.records import new
from simlib.core.setup import Setup
from simlib.core.state import MIND
from simlib.engine import contract
from simlib.engine.minds import RANDOM, mind_for
from simlib.inference.assumed_play import AssumedPlay
from simlib.inference.population import AT_RANDOM, POPULATION, SCORES
from simlib.inference.symmetry import SuitSymmetry
from simlib.inputs.errors import InputError
from simlib.learning.network.policy import score_with_network
from simlib.learning.network.weights_file import master_of

ANYBODY = "anybody"


class _Kind(NamedTuple):
    """Its share of all players, and the share of its moves that each habit makes."""

    prior: float
    at_random: float
    weakest: float  # the first of the game's strategies
    strongest: float  # the last
    sharp: float  # the network, nearly as it plays
    soft: float  # and with less care


_KINDS = (
    _Kind(0.20, 0.003, 0.003, 0.98, 0.004, 0.01),  # steady by rules of thumb
    _Kind(0.06, 0.003, 0.98, 0.003, 0.004, 0.01),  # a steady beginner
    _Kind(0.17, 0.003, 0.003, 0.01, 0.94, 0.044),  # steady and strong
    _Kind(0.20, 0.02, 0.02, 0.76, 0.10, 0.10),  # rules of thumb, and some thought
    _Kind(0.20, 0.02, 0.08, 0.25, 0.25, 0.40),  # strong, with habits of his own
    _Kind(0.10, 0.12, 0.30, 0.23, 0.00, 0.35),  # casual
    _Kind(0.06, 0.35, 0.10, 0.35, 0.00, 0.20),  # careless
    _Kind(0.01, 1.00, 0.00, 0.00, 0.00, 0.00),  # lost
)
_SHARP, _SOFT = 0.01, 0.12  # temperatures, in the units of a network's scores


def _network_mind(game: Game) -> Any | None:
    master = master_of(game)
    if master is None or master.is_its_teacher:
        return None
    with suppress(InputError):  # an edit to a fork may have taken away what it needs
        master.check(game)
        return master.mind(game)
    return None


class _Anybody:
    """Keeps alive all that a `Population` points to."""

    def __init__(self, setup: Setup, with_network: bool) -> None:
        game = setup.game
        strategies = [*game.strategies.values()] or [RANDOM]
        weakest, strongest = (mind_for(game, strategies[place]) for place in (0, -1))
        priors, at_random, weak, strong, sharp, soft = np.array(_KINDS).T
        self._symmetry = SuitSymmetry(setup, strongest)
        self._population = population = new(POPULATION)
        population.symmetry, population.priors = self._symmetry.record, priors
        self._add(mind_for(game, RANDOM), at_random)
        self._add(weakest, weak)
        self._add(strongest, strong)
        network = _network_mind(game) if with_network else None
        if network is None:
            self._add(strongest, sharp + soft / 2)
            self._add(weakest, soft / 4)
            population.shares[AT_RANDOM] += soft / 4
        else:
            self._add(network, sharp, _SHARP)
            self._add(network, soft, _SOFT)
            scorer = kernels.entry(score_with_network, SHARED)
            population.score_moves = address_of(scorer, WORD, WORD, TWO_WORDS, MIND, SCORES)
        if game.alike:
            arguments = *contract.strategy_arguments(game)[:3], WORD
            alike = contract.entry_of(game, game.alike)
            population.alike = address_of(alike, *arguments, returns=wide.EMPTY)
        self.play = AssumedPlay(np.zeros(setup.players, MIND), (), population)

    def _add(self, mind: Any, shares: np.ndarray, temperature: float = 0) -> None:
        """Add a habit, or add to its shares if it is there already."""
        population = self._population
        known = [
            (population.minds[habit].address, population.temperatures[habit])
            for habit in range(population.habits)
        ]
        habit = [*known, (mind.address, temperature)].index((mind.address, temperature))
        population.minds[habit], population.temperatures[habit] = mind, temperature
        population.shares[habit] += shares
        population.habits = max(population.habits, habit + 1)


_kept: dict[object, _Anybody] = {}  # never dropped, since a running chain may point into one


def anybody(setup: Setup, with_network: bool = True) -> AssumedPlay:
    """The model of anybody at this table. The game's `master` sharpens it, but takes longer."""
    key = setup.game, setup.rules.tobytes(), setup.players, with_network
    if key not in _kept:
        _kept.setdefault(key, _Anybody(setup, with_network))
    return _kept[key].play

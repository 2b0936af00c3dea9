"""A network's weights while it learns, and one round of self-play and fitting."""

import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from simlib import __version__
from simlib.core.setup import Setup
from simlib.inputs.errors import InputError
from simlib.learning.network.policy import ENCODER_VERSION, inputs_of
from simlib.learning.network.weights import (
    POLICY,
    VALUE,
    NetworkPlayer,
    Tables,
    Weights,
    WeightsMetadata,
    aligned_zeros,
    named_tables,
    table_addresses,
    tables_in,
    teacher_of,
    weight_count,
)
from simlib.learning.training.optimiser import train_on_examples
from simlib.learning.training.self_play import HANDS_A_UNIT
from simlib.learning.training.work import Examples, SelfPlayWork
from simlib.parallel.pool import Pool
from simlib.strategies.spec import StrategySpec

ROUNDS = 10
# In the first rounds the teacher plays the roll-outs, as it is many times as fast. They are on
# imagined deals too, which tell far more for the time, but take no account of how others played.
TAUGHT_ROUNDS, IMAGINED = 8, 4
OWN_SHARE = 0.3  # of the decisions that are rolled out after those, so that a round takes as long
RATE, DECAY = 1.2e-3, 0.1
# For the network's own roll-outs. They are so noisy that more would teach it their luck.
OWN_RATE, OWN_REUSE = 3e-4, 2
_PILOT = range(2**40, 2**40 + 32)  # units
_STAGE = 2**15  # examples, between which the network that plays is brought up to date
_FEWEST_STAGES = 8  # in a round
_STEPS, _BATCHES = 4000, (16, 1024)  # a short run takes smaller batches, to make so many steps
_INITIAL_DEVIATIONS = {
    "view_rows": 0.03,
    "context": 0.1,
    "move_rows": 0.1,
    "mixing": 0.15,
    "output": 0.05,
}
_NOISE_FLOOR = 1e-9
_LEAST_STAKES = 0.3  # of the usual stakes
REUSE = 4  # how many times each example is learnt from


@dataclass(frozen=True)
class TrainingConfig:
    """All that decides how training goes."""

    setup: Setup
    opponent: StrategySpec
    self_play: bool
    hands: int
    seed: int
    minutes: float | None = None  # if `hands` is what fills that time
    start: StrategySpec | None = None  # whose network is trained further
    with_value: bool = False

    def is_taught(self, number: int) -> bool:
        """Whether the teacher plays the roll-outs in the round with this number."""
        return number < TAUGHT_ROUNDS and not self.start

    def units(self, number: int) -> range:
        """The units of self-play in the round with this number, from 0."""
        each = max(round(self.hands / HANDS_A_UNIT / ROUNDS), 1)
        return range(number * each, (number + 1) * each)


class _Pilot(NamedTuple):
    """What a short trial run shows: the number of examples, and the scale of their values."""

    examples: float  # in a unit
    least_stakes: float
    spreads: np.ndarray  # by `in_match`
    points: float  # the usual size of a single hand's outcome

    def scale_values(self, rows: np.ndarray) -> np.ndarray:
        """Normalise the examples' values, so that what is learnt at one score serves at any."""
        scales = self.spreads[rows["in_match"]] * (rows["stakes"] + self.least_stakes)
        return rows["values"] / scales[:, None]


def _join_examples(batches: list[Examples]) -> np.ndarray:
    kind = batches[0].rows.dtype
    return np.concatenate([one.rows.view(f"V{kind.itemsize}") for one in batches]).view(kind)


class Learner:
    """A network in training.

    `state` goes by POLICY and any VALUE. Each has the four rows that `train_on_examples` takes, and
    then the running mean of the weights.
    """

    def __init__(self, config: TrainingConfig, pool: Pool) -> None:
        self.config, self.game, self._pool = config, config.setup.game, pool
        self._start = config.start and config.start.network
        self.inputs = self._start.inputs(self.game) if self._start else inputs_of(self.game, True)
        networks = 2 if config.with_value else 1
        self.state = aligned_zeros(5 * networks, weight_count(self.inputs)).reshape(networks, 5, -1)
        self.steps = 0
        rng = np.random.default_rng(config.seed)
        for flat in self.state[:, 0]:
            for name, table in tables_in(self.inputs, flat).items():
                table[:] = rng.normal(0, _INITIAL_DEVIATIONS.get(name, 0), table.shape)
        inherited = self._start.flats(self.game)[:networks] if self._start else self.state[:0, 0]
        self._inherited = len(inherited)
        self.state[: self._inherited, 0] = inherited
        self.state[:, 4] = self.state[:, 0]

    @property
    def tables(self) -> dict[str, np.ndarray]:
        """The running mean of the weights, as it is stored, with zeros for inputs never seen."""
        is_kept = self.state[:, 3] > _NOISE_FLOOR**2
        is_kept[: self._inherited] = True
        return named_tables(self.inputs, (self.state[:, 4] * is_kept).astype("<f2"))

    @property
    def value_scale(self) -> float | None:
        if not self.config.with_value:
            return None
        return (self._start and self._start.about.value_scale) or self._pilot.points

    def weights(self, name: str, command: str, tables: Tables, margin: float | None) -> Weights:
        about = WeightsMetadata(
            encoder=ENCODER_VERSION,
            version=__version__,
            game=self.game.name,
            rules=self.config.setup.settings,
            players=self.config.setup.players,
            command=command,
            teacher=teacher_of(self.game),
            margin=margin,
            view_names=self.inputs.view_names,
            move_names=self.inputs.move_names,
            value_scale=self.value_scale,
        )
        return Weights(name, about, tables)

    def _self_play_work(self, number: int) -> SelfPlayWork:
        """The self-play for a round, with a copy of the weights as they are now.

        Its roll-outs never stop at the value, since the policy would learn the value's mistakes.
        """
        config = self.config
        flats = aligned_zeros(1, self.state.shape[-1])
        flats[POLICY] = self.state[POLICY, 0]
        player = NetworkPlayer(self.inputs, flats, teacher_of(self.game), 0.0)
        is_own = not config.is_taught(number)
        share = OWN_SHARE if is_own and not self._start else 1.0
        how = config.self_play, is_own, 0 if is_own else IMAGINED, share
        return SelfPlayWork(config.setup, player, config.opponent, config.seed, *how)

    def _examples(self, work: SelfPlayWork, units: range) -> list[Examples]:
        return [batch for piece in self._pool.pieces(work, units) for batch in piece.rows]

    @cached_property
    def _pilot(self) -> _Pilot:
        """Measure a short trial run in which the teacher plays."""
        nothing = aligned_zeros(1, self.state.shape[-1])
        teacher = NetworkPlayer(self.inputs, nothing, teacher_of(self.game), None)
        work = replace(self._self_play_work(0), learner=teacher)
        rows = _join_examples(self._examples(work, _PILOT))
        if not len(rows):
            raise InputError(
                f"there is nothing to learn in {self.config.setup.heading}: it offers no choice, "
                "or simlib knows the best move at each"
            )
        stakes = rows["stakes"][rows["in_match"] == 1]
        least = _LEAST_STAKES * stakes.sum() / max(len(stakes), 1) or 1.0
        outcomes = rows["outcome"][rows["in_match"] == 0]
        points = math.sqrt(np.square(outcomes).sum() / max(len(outcomes), 1)) or 1.0
        pilot = _Pilot(len(rows) / len(_PILOT), least, np.ones(2), points)
        squares = np.square(pilot.scale_values(rows)).sum(axis=1) / rows["tried"]
        for kind in np.unique(rows["in_match"]):
            pilot.spreads[kind] = math.sqrt(squares[rows["in_match"] == kind].mean()) or 1.0
        return pilot

    def _fit(
        self, stages: list[list[Examples]], units: range, share: float, is_taught: bool
    ) -> None:
        """Train for one pass over the latest stages, then move the running means by `share`."""
        rows = _join_examples([one for stage in stages for one in stage])
        last = self.config.units(ROUNDS - 1)
        rng = np.random.default_rng([self.config.seed, units.start])
        rows = rows.take(rng.permutation(len(rows)))
        rows["values"] = self._pilot.scale_values(rows)
        rows["outcome"][rows["in_match"] == 0] /= self.value_scale or 1.0
        size = int(np.clip(self._pilot.examples * last.stop / _STEPS, *_BATCHES))
        rate = (RATE if is_taught else OWN_RATE) * (1 - 0.9 * units.start / last.stop)
        steps = self.steps
        for network, state in enumerate(self.state):
            weights, gradients = (table_addresses(self.inputs, row) for row in state[:2])
            self.steps = train_on_examples(
                weights, gradients, state, rows, network == VALUE, size, rate, DECAY, steps
            )
        self.state[:, 4] += np.float32(share) * (self.state[:, 0] - self.state[:, 4])

    def train_round(self, number: int, advance: Callable[[int], object]) -> None:
        """Train for one round, in stages.

        Each stage is played while the last is learnt from, whatever the number of workers.
        """
        units, is_taught = self.config.units(number), self.config.is_taught(number)
        length = max(min(int(_STAGE / self._pilot.examples), len(units) // _FEWEST_STAGES), 1)
        work = self._self_play_work(number)
        share = min(2 * length / len(units), 1)
        with ThreadPoolExecutor(1, "simlib") as fitter:
            fitting: Future[None] | None = None
            stages: list[list[Examples]] = []
            for first in range(0, len(units), length):
                stage = units[first : first + length]
                stages = [self._examples(work, stage), *stages][: REUSE if is_taught else OWN_REUSE]
                if fitting:
                    fitting.result()
                work = self._self_play_work(number)
                fitting = fitter.submit(self._fit, stages, stage, share, is_taught)
                if self._pool.workers == 1:
                    fitting.result()
                advance(len(stage) * HANDS_A_UNIT)
            if fitting:
                fitting.result()

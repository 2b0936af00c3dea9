"""Many tables behind Gymnasium's interface for vector environments."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from simlib.core import wide
from simlib.core.journal import journal_dtype
from simlib.core.records import each_at, new
from simlib.core.state import MIND
from simlib.engine import contract
from simlib.engine.control import CONTROL
from simlib.engine.strategy_errors import Culprit, blaming
from simlib.inputs.arguments import read_seed
from simlib.inputs.errors import InputError
from simlib.learning.gym_spaces import engine_seed, observation_space
from simlib.learning.network.encoder import ACTIONS, view_encoder
from simlib.learning.vector_steps import Batch, Episode, Report, Status, step_tables
from simlib.runs.deal_source import DealSource
from simlib.search.work import unpack_masks
from simlib.strategies.spec import StrategySpec
from simlib.text.words import either

_INFERRED_AHEAD = 256  # deals, since a chain of them is slow to start


class VectorEnvironment(VectorEnv):
    """At each table one player learns, and is asked wherever he has a choice.

    Episodes are numbered as they begin. Number n after `reset(seed=s)` is unit n of `simulate`.
    """

    def __init__(
        self, source: DealSource, tables: int, others: Sequence[StrategySpec], learner: int | None
    ) -> None:
        """`others` go clockwise from the learner. With no `learner`, each player is in turn."""
        game, players = source.setup.game, source.setup.players
        encoder = view_encoder(game)
        self.num_envs = tables
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.observation_names = list(encoder.names)
        self.single_observation_space = observation_space(encoder)
        self.single_action_space = spaces.Discrete(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, tables)
        self.action_space = batch_space(self.single_action_space, tables)
        self._source = source
        self._others = others
        self._seed = read_seed(None)
        self._is_ready = False
        self._lineups = np.zeros((players, players), MIND)
        for place, spec in enumerate(others, 1):
            for first in range(players):
                self._lineups[first, (first + place) % players] = spec.mind(game)
        self._minds = np.zeros((tables, players), MIND)
        state = game.layout.state_dtype
        parts = {"state": state, "upcoming": state["public"], "control": CONTROL}
        self._episodes = np.zeros(tables, Episode.dtype(**parts))
        self._episodes["control"]["first_hand"] = source.first_hand
        if self._lineups["remembers"].any():
            self._journals = np.zeros(tables, journal_dtype(game.layout))
            self._episodes["control"]["journal"] = each_at(self._journals)
            source.mark_journal(self._journals)
        self._reports = np.zeros(tables, Report.dtype())
        self._batch = new(Batch.dtype())
        self._batch.learner = -1 if learner is None else learner
        self._zeros = np.zeros(len(encoder.names), np.float32)
        self._batch.zeros = self._zeros.ctypes.data
        self._batch.writer = encoder.dense_writer
        self._opened = range(0)  # the episodes that `_opener` can begin

    def __reduce__(self) -> Any:
        raise TypeError(
            "a vector environment holds addresses, so it cannot be copied or pickled: make another"
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        """Begin a new episode at every table."""
        if options:
            raise InputError(f"reset takes no options, and was given {either(options)}")
        if seed is not None:
            self._seed = engine_seed(seed)
            self._batch.unit = 0
            self._opened = range(0)
            super().reset(seed=self._seed)
        self._episodes["status"] = self._reports["status"] = Status.SPENT
        self._episodes["control"]["seed"] = self._seed
        self._episodes["control"]["was_illegal"] = 0
        seen, *_, info = self._step(np.zeros(self.num_envs, np.int64))
        return seen, info

    def step(self, actions: Any) -> tuple[Any, ...]:
        """The step after an episode's end begins the next, and ignores that table's action."""
        if not self._is_ready:
            raise InputError("call reset first: before any step, and after one that failed")
        return self._step(self._read_actions(actions))

    def _read_actions(self, given: Any) -> np.ndarray:
        actions = np.asarray(given)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise InputError(
                f"step takes a whole number for each of the {self.num_envs} tables, not an array "
                f"of {actions.dtype} with the shape {actions.shape}"
            )
        actions = actions.astype(np.int64)
        words = self._reports["moves"][np.arange(self.num_envs), actions >> 6 & 1]
        is_legal = (words >> (actions & 63) & 1 == 1) & (actions >> 7 == 0)
        for table in np.flatnonzero(~is_legal & (self._reports["status"] == Status.CHOOSING.value)):
            episode = self._episodes[table]
            legal = wide.members(episode["moves"])
            names = self._source.setup.moves(episode["state"]["public"], legal)
            choices = either(f"{move} ({name})" for move, name in zip(legal, names, strict=True))
            raise InputError(
                f"table {table} cannot take the action {actions[table]}: it can take {choices}"
            )
        return actions

    def _open_next_episodes(self) -> None:
        """Have `_opener` ready for all that this step begins."""
        first = int(self._batch.unit)
        stop = first + np.count_nonzero(self._reports["status"] == Status.SPENT.value)
        if stop > self._opened.stop:
            self._opened = range(first, stop + _INFERRED_AHEAD)
            self._opener = self._source.opener(self._seed, self._opened)
            self._episodes["control"]["opener"] = self._opener.address

    def _step(self, actions: np.ndarray) -> tuple[Any, ...]:
        episodes, tables = self._episodes, self.num_envs
        self._is_ready = False
        self._open_next_episodes()
        observations = np.empty((tables, len(self.observation_names)), np.float32)
        reports = self._reports
        tabled = self._batch, episodes, self._minds, self._lineups
        start = self._source.opening, self._opener.start
        kernel = contract.specialise(self._source.setup.game, step_tables)
        with blaming(self._find_culprit, _CurrentControl(episodes, self._batch)):
            kernel(*tabled, *start, actions, observations, reports)
        self._is_ready = True
        masks = unpack_masks(reports["moves"]).view(np.int8)
        info = {"deal": reports["unit"].copy(), "player": reports["learner"].copy()}
        info |= {f"_{key}": np.ones(tables, bool) for key in info}  # which tables have each key
        ends = (reports["ending"] == end.value for end in (Status.TERMINATED, Status.TRUNCATED))
        seen = {"observation": observations, "action_mask": masks}
        return seen, reports["reward"].copy(), *ends, info

    def _find_culprit(self) -> Culprit:
        episode = self._episodes[self._batch.table]
        public = episode["state"]["public"]
        player = public["turn"] + public["hand_number"] - self._source.first_hand
        spec = self._others[(player - episode["learner"]) % public["players"] - 1]
        where = f"at seat {public['turn']} in episode {episode['control']['unit']}"
        return Culprit(spec.label, bool(spec.users), f"{where}, with seed {self._seed}")


class _CurrentControl:
    """The control of whichever table is being stepped."""

    def __init__(self, episodes: np.ndarray, batch: Any) -> None:
        self._controls, self._batch = episodes["control"], batch

    def __getattr__(self, name: str) -> Any:
        return self._controls[name][self._batch.table]

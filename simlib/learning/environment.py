"""A `Table` behind PettingZoo's interface for games in which the agents take turns."""

import operator
import pickle
from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from simlib.core.facts import Outcome
from simlib.core.setup import Setup
from simlib.core.state import Ending
from simlib.engine.stepper import Stepper
from simlib.history.move_text import match_move, names_of, words_of
from simlib.inputs.arguments import read_seed
from simlib.inputs.errors import InputError
from simlib.learning.gym_spaces import engine_seed, observation_space
from simlib.learning.network.encoder import ACTIONS, Encoder, view_encoder
from simlib.runs.deal_source import DealSource
from simlib.tables.pickling import pickle_of
from simlib.tables.table import Table
from simlib.text.words import either

RENDER_MODES = ("ansi", "human")


class Environment(AECEnv):
    """A game as a PettingZoo AEC environment.

    Agent `player_k` is player k. Episode n after `reset(seed=s)` is unit n of `simulate`.
    """

    def __init__(self, source: DealSource, render_mode: str | None) -> None:
        super().__init__()
        self._source, self.render_mode = source, render_mode
        setup = source.setup
        self._seed = read_seed(None)
        self._episode = -1
        self.metadata = {
            "name": f"simlib_{setup.game.name}_v0",
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{player}" for player in range(setup.players)]
        self.observation_names = list(self._encoder.names)
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: observation_space(self._encoder) for agent in self.possible_agents
        }

    def __deepcopy__(self, memo: dict[int, Any]) -> "Environment":
        memo[id(self._source)] = self._source  # it never changes
        other: Any = object.__new__(type(self))
        memo[id(self)] = other
        other.__dict__.update(deepcopy(vars(self), memo))
        return other

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_source": pickle_of(self._source)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _source=pickle.loads(state["_source"]))

    @property
    def _setup(self) -> Setup:
        return self._source.setup

    @property
    def _encoder(self) -> Encoder:
        return view_encoder(self._setup.game)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    @property
    def table(self) -> Table:
        """A copy of the table as it stands, for its views, records and strategies."""
        return self._table.copy()

    @property
    def _stepper(self) -> Stepper:
        return self._table._stepper

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seed = engine_seed(seed)
            self._episode = -1
        self._episode += 1
        self._table = Table._deal_from(self._source, self._seed, self._episode)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._advance()

    def _legal(self) -> list[int]:
        return [] if self._table.over else self._stepper.legal()

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        player = self.possible_agents.index(agent)
        state = self._stepper.state
        mask = np.zeros(ACTIONS, np.int8)
        if player == self._table.turn:
            mask[self._legal()] = 1
        numbers = self._encoder.dense(state.public, state.private[self._stepper.seat_of(player)])
        return {"observation": numbers, "action_mask": mask}

    def action_of(self, move: str) -> int:
        """The action for one of the table's `.moves`."""
        setup = self._setup
        legal = self._legal()
        names = names_of(setup, self._stepper.state.public, legal)
        words = words_of(move, setup.pack)
        if (
            not (match := words and match_move(names, words, (), setup.pack))
            or words[match.length :]
        ):
            raise InputError(f"{move!r} is not one of the legal moves, {self._table.moves}")
        return match.move

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        stepper = self._stepper
        legal = self._legal()
        if not hasattr(action, "__index__") or operator.index(action) not in legal:
            choices = either(f"{move} ({stepper.name(move)})" for move in legal)
            raise InputError(f"{agent} cannot take the action {action!r}: it can take {choices}")
        self._table._play(operator.index(action))
        self._advance()
        if self.render_mode == "human":
            self.render()

    def _advance(self) -> None:
        """Select the next agent, and at the end of the episode give the rewards."""
        stepper = self._stepper
        self.agent_selection = self.possible_agents[self._table.turn or 0]
        if not self._table.over:
            return
        if self._source.in_match:
            outcomes = stepper.match_facts()["outcome"]
            sides = self._setup.sides
            best = np.isin(outcomes, [Outcome.WIN, Outcome.TIE, Outcome.CAPPED])
            values = best / best[:sides].sum() - 1 / sides
            is_capped = not stepper.finished
        else:
            worth = self._setup.game.outlook.worth
            values = [worth(stepper.state, seat) for seat in range(self._setup.players)]
            is_capped = stepper.state.public.ending == Ending.CAPPED
        self.rewards = dict(zip(self.agents, map(float, values), strict=True))
        (self.truncations if is_capped else self.terminations).update(
            dict.fromkeys(self.agents, True)
        )
        self._accumulate_rewards()

    def render(self) -> str | None:
        """The hand as the player to move has seen it."""
        if self.render_mode == "human":
            print(self._table)
        return repr(self._table) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing that needs closing."""

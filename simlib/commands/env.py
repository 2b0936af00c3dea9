"""`env` and `vector_env`: a game as an environment for reinforcement learning."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import Any

from simlib.commands.defaults import with_defaults
from simlib.commands.start import read_start
from simlib.core.setup import Rules
from simlib.inference.situation import Position
from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.numbers import whole_number
from simlib.learning.network.encoder import view_encoder
from simlib.parallel.free_memory import free_memory
from simlib.strategies.spec import StrategyArgument, read_strategies

_BYTES_A_NUMBER = 32  # of an observation: Gymnasium's spaces hold several copies of a batch


def _require(package: str, command: str) -> None:
    if not find_spec(package.lower()):
        raise InputError(f"{command} needs {package}: install simlib with its extra, as '.[learn]'")


@with_defaults
def env(
    game: str | None = None,
    rules: Rules = None,
    players: int | str | None = None,
    match: bool = False,
    *,
    position: Position | None = None,
    given: str | None = None,
    seat: int | str | None = None,
    render_mode: str | None = None,
) -> Any:
    """A PettingZoo AEC environment, in which an episode is a hand, or with `match` a match.

    `position`, `given` and `seat` say where each begins, as for `simulate`.

    `env.table` is a copy of the table, and `env.action_of(text)` gives a move's number. In
    `observation_names`, seats count from the agent's own, so `you+1` is on its left. A capped
    episode is truncated. A seed is any whole number from 0 up. `copy.deepcopy` and `pickle` keep
    the cards to come. A pickle needs the same version of the game, registered if it is your own.

    >>> environment = env("cribbage")
    >>> environment.reset(seed=1)
    >>> int(environment.last()[0]["action_mask"].sum())
    6
    """
    start = read_start(game, position, rules, players, given=given, seat=seat)
    _require("PettingZoo", "env")
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from simlib.learning.environment import RENDER_MODES, Environment

    if render_mode is not None and render_mode not in RENDER_MODES:
        raise unknown("render_mode", render_mode, RENDER_MODES)
    return OrderEnforcingWrapper(Environment(start.source(match), render_mode))


@with_defaults
def vector_env(
    game: str | None = None,
    num_envs: int | str = 256,
    *,
    opponents: StrategyArgument | Iterable[StrategyArgument] | None = None,
    match: bool = False,
    position: Position | None = None,
    given: str | None = None,
    seat: int | str | None = None,
    players: int | str | None = None,
    rules: Rules = None,
) -> Any:
    """A Gymnasium `VectorEnv` of so many tables, at each of which you have one `seat`.

    `opponents` fill the others, clockwise from yours. With no seat named, you take each in turn.
    An episode is a hand, or with `match` a match, and the step after its end begins the next.

    That step ignores its action, and the mask before it is all ones. Otherwise you are asked only
    where you have a choice. `info` has each table's `player`, and the number of its `deal`.

    >>> envs = vector_env("cribbage", 4, opponents="greedy")
    >>> seen, info = envs.reset(seed=1)
    >>> seen["action_mask"].sum(axis=1).tolist(), info["player"].tolist()
    ([6, 6, 6, 6], [0, 1, 0, 1])
    """
    start = read_start(game, position, rules, players, given=given, seat=seat, is_seat_free=True)
    setup = start.setup
    with about("num_envs"):
        room = free_memory() // (_BYTES_A_NUMBER * len(view_encoder(setup.game).names))
        tables = whole_number("num_envs", num_envs, 1)
        if tables > room:
            raise InputError(f"num_envs is {tables:,}, and about {room:,} fit in the free memory")
    named = read_strategies(setup.game, opponents)
    if len(named) >= setup.players:
        raise InputError(
            f"{len(named)} opponents for {setup.players} players, of whom you are one: give at "
            f"most {setup.players - 1}"
        )
    for spec in named:
        spec.note_other_rules(setup)
    _require("Gymnasium", "vector_env")
    from simlib.learning.vector_environment import VectorEnvironment

    others = [named[place % len(named)] for place in range(setup.players - 1)]
    learner = start.seat if position is None else start.seat or 0
    return VectorEnvironment(start.source(match), tables, others, learner)

"""Steps a second in the environments, with random legal actions. Only the stepping is timed."""

import os
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import simlib
from benchmarks.baselines import STINT

TABLES = 1024
_BRIDGE_DEALS = 1000


def _random_actions(dice: np.random.Generator, masks: Any) -> np.ndarray:
    return ((dice.random(masks.shape) + 1) * masks).argmax(axis=-1)


def vector_steps(game: str) -> float:
    """The learner's moves against `expert`s. A step that only deals again is not counted."""
    envs, dice = simlib.vector_env(game, TABLES, opponents="expert"), np.random.default_rng(1)
    seen, _ = envs.reset(seed=1)
    spent, steps = 0.0, 0
    while spent < STINT:
        actions = _random_actions(dice, seen["action_mask"])
        steps += TABLES - int(seen["action_mask"].all(axis=1).sum())
        began = time.process_time()
        seen, *_ = envs.step(actions)
        spent += time.process_time() - began
    return steps / spent


def single_steps(game: str) -> float:
    """Every player's moves in `env`, with the observation before each and no bots to pay for."""
    env, dice = simlib.env(game), np.random.default_rng(1)
    env.reset(seed=1)
    spent, steps = 0.0, 0
    while spent < STINT:
        began = time.process_time()
        seen, _, ended, capped, _ = env.last()
        if ended or capped:
            env.reset()
        else:
            paused = time.process_time()
            action = _random_actions(dice, seen["action_mask"])
            began += time.process_time() - paused
            env.step(action)
            steps += 1
        spent += time.process_time() - began
    return steps / spent


def _bridge_bidding() -> Any:
    """PGX needs a table of deals and their tricks. The tricks set only the reward, so are 0."""
    from pgx.bridge_bidding import BridgeBidding

    owners = np.tile(np.repeat(np.arange(4), 13), (_BRIDGE_DEALS, 1))
    owners = np.random.default_rng(1).permuted(owners, axis=1).reshape(-1, 4, 13)
    keys = (owners * 4 ** np.arange(13)).sum(axis=2).astype(np.int32)
    with TemporaryDirectory() as folder:
        np.save(file := Path(folder, "deals.npy"), [keys, np.zeros_like(keys)])
        return BridgeBidding(str(file))


@cache
def _pgx(name: str) -> tuple[Any, Callable[..., Any], Any]:
    """Its first state, its compiled step, and a key for each table."""
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = _bridge_bidding() if name == "bridge_bidding" else pgx.make(name)
    keys = jax.random.split(jax.random.PRNGKey(1), TABLES)
    state = jax.jit(jax.vmap(env.init))(keys)
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    step(state, np.zeros(TABLES, np.int32), keys).observation.block_until_ready()
    return state, step, keys


def pgx_steps(name: str) -> float:
    """Every player's moves, with no bots. It is processor time, so more threads gain nothing."""
    (state, step, keys), dice = _pgx(name), np.random.default_rng(1)
    spent, steps = 0.0, 0
    while spent < STINT:
        actions = _random_actions(dice, np.asarray(state.legal_action_mask)).astype(np.int32)
        keys = dice.integers(2**32, size=keys.shape, dtype=np.uint32)
        began = time.process_time()
        state = step(state, actions, keys)
        state.observation.block_until_ready()
        spent += time.process_time() - began
        steps += TABLES
    return steps / spent

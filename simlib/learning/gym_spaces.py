"""What both environments give to Gymnasium and take from it: spaces and seeds."""

from hashlib import sha256
from typing import Any

import numpy as np
from gymnasium import spaces

from simlib.inputs.arguments import read_seed
from simlib.inputs.errors import InputError, about
from simlib.inputs.numbers import LARGEST
from simlib.learning.network.encoder import ACTIONS, Encoder

_ENGINE_SEEDS = 2**63


def observation_space(encoder: Encoder) -> Any:
    return spaces.Dict(
        observation=spaces.Box(0, 1, (len(encoder.names),), np.float32),
        action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
    )


def engine_seed(seed: Any) -> int:
    """The engine's seed for any whole number from 0 up. One too wide for it is hashed."""
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer):
        return read_seed(seed)
    if (number := int(seed)) < 0:
        with about("seed"):
            raise InputError(f"seed must be a whole number from 0 up, not {seed!r}")
    if number < _ENGINE_SEEDS:
        return number
    hashed = int.from_bytes(sha256(b"%x" % number).digest())
    return LARGEST + 1 + hashed % (_ENGINE_SEEDS - LARGEST - 1)  # never a seed of `simulate`

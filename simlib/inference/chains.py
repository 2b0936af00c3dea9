"""One Markov chain of the deals that fit what a seat has seen, under assumed strategies."""

from typing import Any

import numpy as np

from simlib.engine.hands import hand_key
from simlib.engine.strategy_errors import Culprit, blaming
from simlib.inference.assumed_play import AssumedPlay
from simlib.inference.constraints import PINNED
from simlib.inference.deal_sampler import DealSampler

INFERRING = -7  # in place of a hand's number, in the key of a chain


def full_burn_in(sampler: DealSampler) -> int:
    """Enough proposals for a chain to forget where it began. `make calibration` checks it."""
    hidden = (sampler.constraints.owners[: sampler.constraints.slots] != PINNED).sum()
    return int(min(60 * hidden + 20 * len(sampler.steps), 4000))


def sample_chain(
    sampler: DealSampler,
    assumed: AssumedPlay,
    seed: int,
    chain: int,
    burn_in: int,
    thinning: int,
    samples: int,
    control: Any = None,
) -> np.ndarray:
    """Run one chain, and give its sampled states. Those with other numbers are independent."""
    key = hand_key(seed, chain, INFERRING) >> 1
    start = sampler.start(key)
    assert start, "a sampler that has a spare guess always has a start"
    label = assumed.users[0] if assumed.users else ""
    where = "while its earlier moves were being tried on imagined deals"
    with blaming(lambda: Culprit(label, bool(assumed.users), where)):
        return sampler.walk(start, assumed, key, burn_in, thinning, samples, control)[0]

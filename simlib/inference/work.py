"""The work of inference: independent chains of deals that fit what one seat has seen."""

import threading
from dataclasses import dataclass

import numpy as np

from simlib.engine.control import HaltedError
from simlib.inference.assumed_play import AssumedPlay
from simlib.inference.chains import full_burn_in, sample_chain
from simlib.inference.deal_sampler import DealSampler
from simlib.parallel.work import Halt, Piece, Work

_FEWEST_CHAINS, _MOST_CHAINS = 8, 128
_SHORTEST_BURN_IN = 150
_MOST_SAMPLES = 8192  # of some kilobytes each


@dataclass(frozen=True)
class InferenceWork(Work):
    """Runs a chain for each unit. A piece's `rows` are a list of each chain's states."""

    sampler: DealSampler
    assumed: AssumedPlay
    seed: int
    chains: int  # that were planned
    burn_in: int
    thinning: int
    samples: int

    @classmethod
    def within(
        cls, sampler: DealSampler, assumed: AssumedPlay, seed: int, proposals: int, deals: int
    ) -> "InferenceWork":
        """Plan chains for about so many `deals`, with a quarter of the `proposals` as burn-in."""
        burn_in = full_burn_in(sampler)
        chains = min(max(proposals // (4 * burn_in), _FEWEST_CHAINS), _MOST_CHAINS)
        each = max(proposals // chains, 2 * _SHORTEST_BURN_IN)
        burn_in = min(burn_in, each // 2)
        samples = max(min(min(deals, _MOST_SAMPLES) // chains, each - burn_in), 1)
        return cls(sampler, assumed, seed, chains, burn_in, (each - burn_in) // samples, samples)

    @property
    def noun(self) -> str:
        return "chains"

    def prepare(self) -> None:
        sample_chain(self.sampler, self.assumed, self.seed, 0, 0, 1, 1)

    def run(self, span: range, halt: Halt) -> Piece:
        control = halt.control(threading.get_ident())
        how = self.burn_in, self.thinning, self.samples, control
        rows = [sample_chain(self.sampler, self.assumed, self.seed, n, *how) for n in span]
        if control.stop:
            raise HaltedError
        return Piece(span, np.array([len(span)]), rows)

"""The work of inference: independent chains of deals that fit what one seat has seen."""

import threading
from dataclasses import dataclass

import numpy as np

from simlib.engine.control import HaltedError
from simlib.inference.chains import AssumedPlay, chain_of_worlds, full_warming
from simlib.inference.deal_sampler import DealSampler
from simlib.parallel.work import Halt, Piece, Work

_FEWEST_CHAINS, _MOST_CHAINS = 8, 128
_SHORTEST_WARMING = 150
_MOST_WORLDS = 8192  # of some kilobytes each


@dataclass(frozen=True)
class Inference(Work):
    """Runs a chain for each unit. A piece's `rows` are a list of each chain's states."""

    sampler: DealSampler
    assumed: AssumedPlay
    seed: int
    chains: int  # that were planned
    warming: int
    spacing: int
    worlds: int

    @classmethod
    def within(
        cls, sampler: DealSampler, assumed: AssumedPlay, seed: int, proposals: int, deals: int
    ) -> "Inference":
        """Plan chains for about so many `deals`, with about half of the `proposals` as burn-in."""
        warming = full_warming(sampler)
        chains = min(max(proposals // (2 * warming), _FEWEST_CHAINS), _MOST_CHAINS)
        each = max(proposals // chains, 2 * _SHORTEST_WARMING)
        warming = min(warming, each * 3 // 4)
        worlds = max(min(min(deals, _MOST_WORLDS) // chains, each - warming), 1)
        return cls(sampler, assumed, seed, chains, warming, (each - warming) // worlds, worlds)

    @property
    def noun(self) -> str:
        return "chains"

    def prepare(self) -> None:
        chain_of_worlds(self.sampler, self.assumed, self.seed, 0, 0, 1, 1)

    def run(self, span: range, halt: Halt) -> Piece:
        control = halt.control(threading.get_ident())
        how = self.warming, self.spacing, self.worlds, control
        rows = [chain_of_worlds(self.sampler, self.assumed, self.seed, n, *how) for n in span]
        if control.stop:
            raise HaltedError
        return Piece(span, np.array([len(span)]), rows)

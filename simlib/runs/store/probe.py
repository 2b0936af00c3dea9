"""A few deals that tell whether code still plays the same."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from simlib.parallel.work import Halt, Piece, Work
from simlib.runs.job import Job


@dataclass(frozen=True)
class Probe(Work):
    """Tallies the decisions, and the sum of a checksum of each hand's cards and scores.

    Stored runs hold its result, so a change here stops them from being resumed.
    """

    job: Job

    @classmethod
    def of(cls, job: Job) -> tuple["Probe", range]:
        job = replace(job, moves=False, standings=False)
        if job.infer or any(spec.is_slow for spec in job.specs):
            return cls(replace(job, cards=True, in_match=False)), range(2)
        return cls(replace(job, cards=True)), range(8 if job.in_match else 128)

    def run(self, span: range, halt: Halt) -> Piece:
        tally = np.zeros(2, np.int64)
        for rows in self.job.play(span, halt):
            hands = zip(rows.cards.tolist(), rows.hands["score"].tolist(), strict=True)
            tally += rows.decisions, sum(zlib.crc32(repr(hand).encode()) for hand in hands)
        return Piece(span, tally)

"""The work of a stored run, and the short probe that tells whether code still plays the same."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from simlib.runs.frames import arrow_tables
from simlib.runs.job import Job
from simlib.runs.simulation import tally_of
from simlib.runs.work import Halt, Piece

_PIECE_ROWS = 2**17


def units_in(job: Job, hands: int) -> int:
    """About how many units hold so many hands."""
    return max(hands // job.usual_hands, 1)


def largest_piece(job: Job) -> int:
    """In units, where pieces carry their rows, so that those under way take little memory."""
    return units_in(job, _PIECE_ROWS // job.players)


@dataclass(frozen=True)
class Recording:
    """A `Simulation` whose pieces' `rows` are a list of Arrow tables by name."""

    job: Job
    grain = 1

    @property
    def noun(self) -> str:
        return self.job.noun

    def prepare(self) -> None:
        self.run(range(0), Halt())

    def run(self, span: range, halt: Halt) -> Piece:
        tally, tables = 0, []
        for rows in self.job.play(span, halt):
            tally = tally + tally_of(self.job, rows)
            tables.append(arrow_tables(self.job, rows))
        return Piece(span, tally, tables)


@dataclass(frozen=True)
class Probe:
    """The tally is the decisions, and the sum of a checksum of each hand's cards and scores.

    Stored runs hold its result, so a change here stops them from being resumed.
    """

    job: Job
    noun = "hands"
    grain = 1

    @classmethod
    def of(cls, job: Job) -> tuple["Probe", range]:
        if any(entrant.is_slow for entrant in job.entrants):
            return cls(replace(job, cards=True, in_match=False)), range(2)
        return cls(replace(job, cards=True)), range(8 if job.in_match else 128)

    def prepare(self) -> None:
        self.run(range(0), Halt())

    def run(self, span: range, halt: Halt) -> Piece:
        tally = np.zeros(2, np.int64)
        for rows in self.job.play(span, halt):
            hands = zip(rows.cards.tolist(), rows.hands["score"].tolist(), strict=True)
            tally += rows.decisions, sum(zlib.crc32(repr(hand).encode()) for hand in hands)
        return Piece(span, tally)

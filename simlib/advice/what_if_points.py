"""The decisions of a run's own hands and matches, as roll-out points."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from simlib.core.records import at, each_at, new
from simlib.parallel.work import Halt
from simlib.runs.job import Job
from simlib.search.points import find_all_decisions
from simlib.search.work import DecisionFilter, Lineup, Points, point_dtype, run_kernel

_BATCH = 1024  # points


class Decisions(NamedTuple):
    points: Points
    standings: np.ndarray  # of each one's player, at the deal

    def take(self, places: Sequence[int]) -> "Decisions":
        return Decisions(self.points.take(places), self.standings.take(places))


@dataclass(frozen=True)
class RunDecisions:
    """Every choice of some phase and seats, in the units that `job` plays."""

    job: Job
    wanted: DecisionFilter

    @cached_property
    def lineup(self) -> Lineup:
        return Lineup(self.job.game, self.job.specs)

    def batches(self, span: range, halt: Halt) -> Iterator[Decisions]:
        """In order, with no unit split; one batch even if there are none."""
        job, lineup, first = self.job, self.lineup, span.start
        public = job.game.layout.state_dtype["public"]
        criteria, upcoming = self.wanted.criteria(job.game), new(public)
        opener = job.source.opener(job.seed, span, halt.control(threading.get_ident()))
        room = _BATCH
        while True:
            control = halt.control(threading.get_ident())
            job.order(control, span, opener)
            opener.rewind(span.start - first)
            points, openings = np.empty(room, point_dtype(job.game)), np.empty(room, public)
            start = at(job.source.opening), at(upcoming), at(opener.start)
            arguments = *start, lineup.minds(), criteria, each_at(points), each_at(openings)
            run_kernel(find_all_decisions, control, lineup, lineup, *arguments)
            if span and control.unit == span.start:  # one unit has more points than that
                room *= 4
                continue
            points = points[: control.hands]
            yield Decisions(points, openings["standing"][np.arange(len(points)), points["seat"]])
            if not (span := range(control.unit, span.stop)):
                return

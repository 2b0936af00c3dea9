"""The work of `balance`: matches under one set of rules, and all that is measured in them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from simlib.core.facts import Outcome
from simlib.engine.match_tracker import MatchTracker
from simlib.parallel.work import Halt, Piece, Work
from simlib.runs.duel import Duel, shares_of_wins
from simlib.runs.job import Job, join_rows
from simlib.runs.work_keys import work_key
from simlib.strategies.spec import StrategySpec

FORCED_SECONDS, DEAL_SECONDS = 2, 30  # for a move with no choice; to shuffle, deal and score

# What is counted in a match. Then come each side's share of it, and each seat's of its hands.
COUNTS = (
    *("hands", "moves", "decisions", "seconds", "capped_hands"),
    *("won", "comebacks", "lead_changes", "unfinished", "tied"),
)
_BATCH = 4096


@dataclass(frozen=True)
class Survey(Work):
    """`job` has one strategy in every seat. With `weaker`, that also plays a `Duel` against it.

    For each count, the tally has the sum, and the sums of its products with itself, with the
    hands and with the moves. The duel's follows.
    """

    job: Job
    weaker: StrategySpec | None
    pace: int  # seconds a decision
    grain: int = 1

    def __reduce__(self) -> tuple[Any, ...]:
        return Survey, (self.job, self.weaker, self.pace, self.grain)

    @property
    def noun(self) -> str:
        return "matches"

    @property
    def key(self) -> str:
        players = [self.job.specs[0], *([self.weaker] if self.weaker else [])]
        return work_key(self.job, players, "survey")

    @cached_property
    def duel(self) -> Duel | None:
        if self.weaker is None:
            return None
        return Duel(replace(self.job, specs=(self.weaker,) * self.job.players), self.job.specs[0])

    def run(self, span: range, halt: Halt) -> Piece:
        starts = range(0, max(len(span), 1), _BATCH)
        tally: Any = sum(self._sums(span[at : at + _BATCH], halt) for at in starts)
        if self.duel:
            tally = np.concatenate([tally, self.duel.run(span, halt).tally])
        return Piece(span, tally)

    def _sums(self, span: range, halt: Halt) -> Any:
        counts = self.counts(span, halt)
        products = [np.einsum("cm,cm->c", counts, counts), counts @ counts[0], counts @ counts[1]]
        return np.concatenate([counts.sum(axis=1), *products])

    def counts(self, span: range, halt: Halt) -> Any:
        """By count, and then by match."""
        sides = self.job.setup.sides
        tracker = MatchTracker(self.job.game, span)
        rows = join_rows(list(self.job.play(span, halt, tracker)))
        course = tracker.rows
        hands = rows.matches["hands"][:, 0].astype(np.int64)
        outcomes = rows.matches["outcome"].T[:sides]
        firsts = hands.cumsum() - hands
        won = outcomes == Outcome.WIN
        # The deal passes, so the player in a seat is one further on in each hand.
        passes = np.arange(len(rows.hands)) - np.repeat(firsts, hands)
        seated = (np.arange(sides)[:, None] + passes) % sides
        by_seat = rows.hands["outcome"][np.arange(len(passes)), seated]

        def by_match(by_hand: Any) -> Any:
            return np.add.reduceat(by_hand, firsts, axis=-1, dtype=np.int64)

        decisions, forced = course["decisions"], course["forced"]
        return np.array(
            [
                hands,
                decisions + forced,
                decisions,
                self.pace * decisions + FORCED_SECONDS * forced + DEAL_SECONDS * hands,
                by_match(by_seat[0] == Outcome.CAPPED),
                won.any(axis=0),
                won.any(axis=0) & (course["behind"] >> won.argmax(axis=0) & 1),
                course["lead_changes"],
                outcomes[0] == Outcome.CAPPED,
                (outcomes == Outcome.TIE).any(axis=0),
                *shares_of_wins(outcomes),
                *by_match(shares_of_wins(by_seat)),
            ],
            np.int64,
        )

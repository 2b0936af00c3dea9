"""The work of `odds` for an event, where hands must be judged one by one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from simlib import rulebook
from simlib.compiler.interrupts import call_stoppably, start_clock
from simlib.core import wide
from simlib.core.game import Deal
from simlib.core.options import Setting
from simlib.core.packs import Pack
from simlib.core.setup import read_rules
from simlib.engine import contract
from simlib.inputs.hand_function import HandFunction
from simlib.parallel.work import Halt, Piece, Work
from simlib.probability import event_program, sampler
from simlib.probability.event import Event
from simlib.probability.event_program import EVENT, GIVEN, VERDICTS
from simlib.probability.question import Question
from simlib.rulebook.editions import GameRef


class Portable(Protocol):
    """A function of the hand, in a form that can be sent to a cluster."""

    @property
    def value(self) -> HandFunction: ...


@dataclass(frozen=True)
class EventWork(Work):
    """Tallies hands by their verdict. It samples them, or with no seed takes every case."""

    game_ref: GameRef
    rules: Mapping[str, Setting]
    deal: Deal
    seed: int | None
    kept: int  # the cards that a hand's outcome goes by, or 0 if that is not needed
    has_up: bool
    program: np.ndarray
    functions: Mapping[int, Portable]  # by the bit of the verdict that each decides
    grain = sampler.BLOCK

    @classmethod
    def of(
        cls, question: Question, seed: int | None, wrap: Callable[[HandFunction], Portable]
    ) -> "EventWork":
        game = question.game
        given = question.given or Event()
        event = question.event or Event()
        program = event_program.compile_program(given.formula, event.formula)
        parts = {GIVEN: given.function, EVENT: event.function}
        functions = {bit: wrap(one) for bit, one in parts.items() if one}
        asked = (
            question.rules,
            question.deal,
            seed,
            question.kept * question.is_classed,
            question.has_up,
        )
        return cls(rulebook.reference_to(game), *asked, program, functions)

    def run(self, span: range, halt: Halt) -> Piece:
        game = rulebook.find(self.game_ref)
        deal = self.deal
        rules = read_rules(game, self.rules)
        drawn = deal.size - len(deal.holding)
        rest = {*game.pack(rules).cards} - {*deal.holding, *deal.dead}
        start = span.start // (len(rest) - drawn if self.has_up else 1) if self.seed is None else 0
        cards = (
            wide.mask_of(rest),
            wide.mask_of(deal.holding),
            event_program.nth_combination(start, drawn),
        )
        how = self.kept, self.has_up, int(deal.crib), -1 if self.seed is None else self.seed
        counts = np.zeros(VERDICTS * len(game.odds.outcomes), np.int64)
        kept = np.zeros((len(span) if self.functions else 0, 3), np.int64)
        judge = contract.specialise(game, event_program.judge)
        judge(rules, *cards, *how, span.start, span.stop, self.program, counts, kept)
        if len(kept):
            start_clock()
            call_stoppably(lambda: self._ask_functions(game.pack(rules), kept))
            counts = np.bincount(kept[:, 2], minlength=len(counts))
        return Piece(span, counts)

    def _ask_functions(self, pack: Pack, kept: np.ndarray) -> int:
        """Correct the verdicts. The event is asked only about hands that fit the condition."""
        flags = np.unpackbits(kept[:, :2].astype("<i8").view(np.uint8), axis=1, bitorder="little")
        numbers = np.nonzero(flags)[1].reshape(len(kept), self.deal.size)
        hands = np.array(pack.names, object)[numbers]
        for bit, portable in self.functions.items():
            function = portable.value
            rows = np.flatnonzero(kept[:, 2] & GIVEN)
            holds = np.fromiter(map(function.holds, hands[rows].tolist()), bool, len(rows))
            kept[rows[~holds], 2] &= ~bit
        return 0


def cases_by_row(question: Question, tally: Sequence[int]) -> list[int]:
    """The number of cases in each of the question's rows, from a tally of verdicts."""
    by_outcome = np.reshape(tally, (-1, VERDICTS))
    hits, misses = by_outcome[:, GIVEN | EVENT], by_outcome[:, GIVEN]
    return [hits.sum(), misses.sum()] if question.event else list(hits)

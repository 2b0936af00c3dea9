"""What one strategy makes against another in each seat, on fresh deals."""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from simlib.compiler.kernels import kernel
from simlib.compiler.memory import stack_space
from simlib.core.journal import journal_dtype
from simlib.core.records import at, new
from simlib.core.setup import Setup
from simlib.core.state import MIND
from simlib.core.streams import derive
from simlib.engine import opaque
from simlib.engine.control import Control
from simlib.engine.entry_points import shared
from simlib.engine.hands import hand_key, reset_mind
from simlib.engine.opaque import GameTable
from simlib.engine.strategy_errors import Culprit, blaming
from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress
from simlib.parallel.work import Halt, Piece, Work
from simlib.solving.solver.traversal import deal_with_journal, payoff
from simlib.stats.intervals import Estimate, t_interval, variance_of_mean
from simlib.strategies.spec import StrategySpec

_FIRST_DEAL = 2**43  # far beyond any that were solved on
_SCALE = 1024  # payoffs are summed as whole numbers of these parts


@kernel
def _play_both_sides(
    game: GameTable, control: Control, opening: int, journal: int, lineups: Any, sums: Any
) -> None:
    """`sums` has a row for each side and then one for both, of the sum and the sum of squares."""
    state = opaque.state_at(game, stack_space(game.state_bytes))
    for unit in range(control.unit, control.end):
        key, both = hand_key(control.seed, unit, 0), 0
        for side in range(2):
            deal_with_journal(state, opening, key, journal)
            for seat in range(state.public.players):
                reset_mind(lineups[side][seat], derive(key, -1 - seat))
            opaque.play_hand(state, lineups[side], 0, control)
            made = round(_SCALE * payoff(state, side))
            sums[side, 0] += made
            sums[side, 1] += made * made
            both += made
        sums[2, 0] += both
        sums[2, 1] += both * both


@dataclass(frozen=True)
class _Contest(Work):
    setup: Setup
    first: StrategySpec
    second: StrategySpec
    seed: int

    def run(self, span: range, halt: Halt) -> Piece:
        game, players = self.setup.game, self.setup.players
        journal, opening = new(journal_dtype(game.layout)), self.setup.blank_state()
        lineups = np.zeros((2, players), MIND)
        for side, seat in np.ndindex(2, players):
            lineups[side, seat] = (self.first if seat % 2 == side else self.second).mind(game)
        lineups["journal"] = at(journal) * lineups["remembers"]
        control, sums = halt.control(threading.get_ident()), np.zeros((3, 2), np.int64)
        control.seed, control.unit, control.end = self.seed, span.start, span.stop
        control.journal = lineups["journal"].max()
        with blaming(lambda: Culprit(self.second.label, bool(self.second.users)), control):
            shared(game, _play_both_sides)(control, at(opening), at(journal), lineups, sums)
        return Piece(span, sums.ravel())


def measure(
    setup: Setup, first: StrategySpec, second: StrategySpec, deals: int, seed: int, pool: Pool
) -> list[Estimate]:
    """The first's mean payoff on side 0, on side 1, and over both."""
    with progress(deals, "deals", "measuring") as advance:
        span = range(_FIRST_DEAL, _FIRST_DEAL + deals)
        tally = pool.tally(_Contest(setup, first, second, seed), span, advance)
    found = []
    for (total, squares), hands in zip(tally.reshape(3, 2), (1, 1, 2), strict=True):
        scale = _SCALE * hands
        variance = variance_of_mean(total, squares, deals) / scale**2
        found.append(t_interval(total / deals / scale, variance, deals))
    return found

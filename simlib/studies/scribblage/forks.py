"""Deals played up to one choice, and then on from each way of making it, with the same cards."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from simlib import rulebook
from simlib.compiler.kernels import kernel
from simlib.compiler.memory import blank, copy
from simlib.core import bits
from simlib.core.records import Record, field, new
from simlib.core.setup import Setup
from simlib.core.state import OVER, lead, right_of
from simlib.core.streams import derive
from simlib.engine import contract
from simlib.engine.hands import (
    ask,
    hand_key,
    is_forced,
    is_legal,
    pass_the_deal,
    prepare_deal,
    reset_mind,
)
from simlib.engine.rollouts import END_OF_LINE, LINEUP, roll_out, step
from simlib.inputs.errors import StrategyError
from simlib.rulebook.scribblage import board, play
from simlib.rulebook.scribblage.scoring import show
from simlib.rulebook.scribblage.state import PASS, Demand, Phase, Public, Rules, Source, State
from simlib.runs.pool import Pool
from simlib.runs.work import Halt, Piece, Work
from simlib.strategies.spec import StrategySpec, read_strategy, usual_length
from simlib.studies.study import Context

_REDEALS = 1000  # in search of the choice
_FRESH = 1 << 40  # the numbers of deals that no first look uses


class Part(IntEnum):
    """The chooser's lead, or whether he won the match; and then where that lead came from."""

    NET = 0
    OWN_HAND = 1
    DEALERS_HAND = 2
    OTHER_HANDS = 3
    SCRIBBLE = 4
    PLAY = 5


class Case(NamedTuple):
    """How play goes on after the choice. With `short` 0 it is a single hand."""

    short: int = 0  # points that the chooser needs; at a call, beyond his show as it stands
    dealer_needs: int = 0  # any further side is level with whichever of them is behind
    demands: bool = True


class _Orders(Record):
    seed: int = field("The study's seed")
    first: int = field("The number of the first deal")
    phase: int = field("The kind of choice")
    seats: int = field("The seats whose choice it may be, as a mask")


class _Moment(Record):
    deals: int = field("Deals that it took to reach the choice; 0 if none did")
    hand: int = field("The chooser's cards")
    up: int = field("The up card, as a mask")
    shown: int = field("What those score")
    usual: int = field("The strategy's own move")


@kernel
def _reach(state: State, opening: Public, lineup: Any, orders: _Orders, key: int) -> int:
    """Deal and play until the choice comes. Gives the strategy's move there, or -1."""
    public = state.public
    prepare_deal(state, opening, key)
    play.deal(state)
    for seat in range(public.players):
        reset_mind(lineup.minds[seat], derive(key, seat))
    while public.turn != OVER and public.phase <= orders.phase and public.turns == 0:
        private = state.private[public.turn]
        moves = play.legal(public, private)
        move = bits.lowest(moves[0])
        if not is_forced(moves):
            move = ask(lineup.minds[public.turn], public, private, moves)
            if not is_legal(moves, move):
                raise RuntimeError("illegal move")
            if public.phase == orders.phase and bits.has(orders.seats, public.turn):
                return move
        step(state, move)
    return -1


@kernel
def _set_board(public: Public, needs: int, dealer_needs: int) -> None:
    own, dealers = public.turn % public.sides, play.dealer(public) % public.sides
    for seat in range(public.players):
        side = seat % public.sides
        left = (
            needs if side == own else dealer_needs if side == dealers else max(needs, dealer_needs)
        )
        public.standing[seat].total = max(public.rules.target - left - public.score[seat], 0)
    public.in_match = 1
    board.set_next_line(public)


@kernel
def _share_of_match(state: State, opening: Public, lineup: Any, seat: int, key: int) -> float:
    """Play out the match whose hand has just ended."""
    public, table = state.public, blank(opening)
    copy(table, opening)
    table.in_match = 1
    while not board.settle(state):
        if public.hand_number + 1 >= public.rules.max_hands:
            return 1 / public.sides
        pass_the_deal(table, public)
        seat, key = right_of(public, seat), derive(key, _REDEALS)
        prepare_deal(state, table, key)
        play.deal(state)
        roll_out(state, END_OF_LINE, lineup, key)
    return 1.0 * (public.standing[seat].total >= public.rules.target)


@kernel
def _split_lead(public: Public, seat: int, parts: Any) -> None:
    for other in range(public.players):
        weight = 1.0 if (other - seat) % public.sides == 0 else -1 / (public.sides - 1)
        part = Part.DEALERS_HAND if other == play.dealer(public) else Part.OTHER_HANDS
        part = Part.OWN_HAND if other == seat else part
        points = public.points[other]
        parts[part.value] += weight * points[Source.SHOW.value]
        parts[Part.SCRIBBLE.value] += weight * points[Source.SCRIBBLE.value]
        parts[Part.PLAY.value] += weight * (points[Source.PLAY.value] + points[Source.CUT.value])


@kernel
def _fork(
    opening: Public, lineup: Any, orders: _Orders, cases: Any, moments: Any, values: Any
) -> None:
    state, trial = contract.blank_state(opening), contract.blank_state(opening)
    public, branches = state.public, values.shape[2]
    for row in range(len(moments)):
        moment, usual, key = moments[row], -1, 0
        while usual < 0 and moment.deals < _REDEALS:
            key = hand_key(orders.seed, orders.first + row, moment.deals)
            usual = _reach(state, opening, lineup, orders, key)
            moment.deals += 1
        if usual < 0:
            moment.deals = 0
            continue
        seat, calling = public.turn, orders.phase == Phase.CALL
        moves = play.legal(public, state.private[seat])[0]
        moment.hand, moment.up, moment.usual = state.private[seat].hand, public.face_up[0], usual
        moment.shown = show(moment.hand, moment.up, 0, public.rules) if calling else 0
        for case in range(len(cases)):
            short, dealer_needs, demands = cases[case, 0], cases[case, 1], cases[case, 2]
            for branch in range(branches):
                copy(trial, state)
                if short:
                    _set_board(trial.public, short + moment.shown, dealer_needs)
                if not demands:
                    trial.public.rules.demand = Demand.NEVER.value
                move = PASS if calling and branch else bits.nth(moves, branch)
                roll_out(trial, move if branches > 1 else END_OF_LINE, lineup, key)
                parts = values[row, case, branch]
                if len(parts) > 1:
                    _split_lead(trial.public, seat, parts)
                parts[0] = lead(trial.public, seat)
                if short:
                    parts[0] = _share_of_match(trial, opening, lineup, seat, key)


@dataclass(frozen=True)
class _Forking(Work):
    setup: Setup
    spec: StrategySpec
    orders: tuple[int, int, int]  # seed, phase, seats
    cases: Sequence[Case]
    branches: int
    noun = "deals"
    grain = 1

    @cached_property
    def _mind(self) -> Any:
        return self.spec.mind(self.setup.game)

    def prepare(self) -> None:
        self.run(range(0), Halt())

    def run(self, span: range, halt: Halt) -> Piece:
        game, lineup, orders = self.setup.game, new(LINEUP), new(_Orders.dtype())
        lineup.minds[:], orders.first = self._mind, span.start
        orders.seed, orders.phase, orders.seats = self.orders
        parts = 1 if any(case.short for case in self.cases) else len(Part)
        moments = np.zeros(len(span), _Moment.dtype())
        values = np.zeros((len(span), len(self.cases), self.branches, parts), np.float32)
        opening, cases = self.setup.blank_state().public, np.array(self.cases, np.int64)
        try:
            contract.bound(game, _fork)(opening, lineup, orders, cases, moments, values)
        except Exception as error:
            if self.spec.user is None:
                raise
            raise StrategyError(
                f"strategy {self.spec.label} failed or made an illegal move: "
                "run simulate with it to see where"
            ) from error
        return Piece(span, np.array([len(span)]), (moments, values))


class Forks(NamedTuple):
    """`values` go by moment, case, branch and `Part`. The branches are the chooser's cards from
    the lowest; or a call and a pass; or, if there is only one, the strategy's own move."""

    moments: Any
    values: Any

    @property
    def call_gains(self) -> Any:
        return self.values[:, :, 0] - self.values[:, :, 1]

    @property
    def cards(self) -> Any:
        """By moment and branch."""
        held = self.moments["hand"][:, None] >> np.arange(52) & 1
        return np.nonzero(held)[1].reshape(len(held), -1)


def setup_of(context: Context) -> Setup:
    return Setup.of(rulebook.find(context.game), context.rules, context.players)


def forks(
    context: Context,
    phase: Phase,
    seats: Sequence[int],
    quick: int,
    cases: Sequence[Case] = (Case(),),
    *,
    choose: bool = True,
    fresh: bool = False,
) -> Forks:
    """`quick` independent moments at quick effort, each the first such choice of one of `seats`."""
    setup = setup_of(context)
    spec = read_strategy(setup.game, context.strategy)
    branches = {Phase.DISCARD: setup.rules.dealt, Phase.CALL: 2}.get(phase, setup.rules.kept)
    orders = context.seed, int(phase), bits.mask_of(seats)
    work = _Forking(setup, spec, orders, cases, int(branches) if choose else 1)
    count = max(usual_length([spec], context.size(quick)), 30)
    span = range(_FRESH * fresh, _FRESH * fresh + count)
    pieces = [piece.rows for piece in Pool(context.workers).pieces(work, span)]
    moments, values = map(np.concatenate, zip(*pieces, strict=True))
    return Forks(moments[moments["deals"] > 0], values[moments["deals"] > 0])


@kernel
def _score_all(hands: Any, ups: Any, rules: Rules, points: Any) -> None:
    for row in range(len(hands)):
        points[row] = show(hands[row], ups[row], 0, rules)


def shows_of(context: Context, hands: Any, ups: Any = 0) -> Any:
    """The show of each mask in an array."""
    hands, ups = np.broadcast_arrays(hands, ups)
    points = np.empty(hands.size, np.int64)
    _score_all(hands.flatten(), ups.flatten(), setup_of(context).rules, points)
    return points.reshape(hands.shape)

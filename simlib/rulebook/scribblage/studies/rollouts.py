"""Roll-outs of each way to make one choice, all with the same cards."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from simlib.authoring import Mind, Record, Wide, field, kernel
from simlib.findings import Context
from simlib.game_studies import (
    DecisionFilter,
    FilterVerdict,
    PlayOn,
    Points,
    each_move,
    pad_lines,
    roll_out,
    sample_size,
)
from simlib.rulebook.scribblage import board, play
from simlib.rulebook.scribblage.scoring import show
from simlib.rulebook.scribblage.state import (
    PASS,
    Demand,
    Phase,
    Private,
    Public,
    Rules,
)

_REDEALS = 1000  # in search of the choice
_FRESH = 1 << 40  # the numbers of deals that no first look uses


class Part(IntEnum):
    """The chooser's net lead, or whether he won the match, and then each source of that lead."""

    NET = 0
    OWN_HAND = 1
    DEALERS_HAND = 2
    OTHER_HANDS = 3
    SCRIBBLE = 4
    PLAY = 5


class Case(NamedTuple):
    """How play goes on after the choice. With `short` 0 in every case, it is a single hand."""

    short: int = 0  # points that the chooser needs; at a call, beyond his show as it stands
    dealer_needs: int = 0  # any further side is level with whichever of them is behind
    demands: bool = True


class _Holding(Record):
    deals: int = field("Deals that it took to reach the choice")
    hand: int = field("The chooser's cards")
    up: int = field("The up card, as a mask")
    shown: int = field("What those score")
    usual: int = field("The strategy's own move")


@kernel
def _filter_before_play(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    """Give up on a deal once the choice to study has passed, or a card has been played."""
    phase = mind.parameters[0]
    return (
        FilterVerdict.YES.value
        if public.phase <= phase and public.turns == 0
        else FilterVerdict.NEVER.value
    )


@kernel
def _set_boards(points: Points, needs: np.ndarray, dealer_needs: int) -> None:
    for row in range(len(points)):
        public = points[row].state.public
        own, dealers = public.turn % public.sides, play.dealer(public) % public.sides
        for seat in range(public.players):
            left = max(needs[row], dealer_needs)
            if seat % public.sides == own:
                left = needs[row]
            elif seat % public.sides == dealers:
                left = dealer_needs
            public.standing[seat].total = max(public.rules.target - left - public.score[seat], 0)
        public.in_match = 1
        board.set_next_line(public)


def _split_leads(
    leads: np.ndarray, facts: np.ndarray, choosers: np.ndarray, sides: int
) -> np.ndarray:
    """Split each lead by where it came from, as an array by point, branch and `Part`."""
    seats = np.arange(facts.shape[2])
    chooser = choosers[:, None, None]
    weights = np.where((seats - chooser) % sides == 0, 1.0, -1 / (sides - 1))
    own = seats == chooser
    dealers = (seats == seats[-1]) & ~own
    shows = facts["show_points"]
    sources = (
        shows * own,
        shows * dealers,
        shows * ~(own | dealers),
        facts["scribble_points"],
        facts["play_points"] + facts["his_scribs"],
    )
    return np.stack([leads, *((weights * points).sum(axis=2) for points in sources)], axis=2)


class Rollouts(NamedTuple):
    """The moments of choice, and their `values` by moment, case, branch and `Part`.

    The branches are a call and a pass; or, if there is only one, the strategy's own move.
    """

    moments: np.ndarray
    values: np.ndarray

    @property
    def call_gains(self) -> np.ndarray:
        return self.values[:, :, 0] - self.values[:, :, 1]

    @property
    def cards(self) -> np.ndarray:
        """The chooser's cards at each moment."""
        held = self.moments["hand"][:, None] >> np.arange(52) & 1
        return np.nonzero(held)[1].reshape(len(held), -1)


def roll_out_choices(
    context: Context,
    phase: Phase,
    seats: Sequence[int],
    quick: int,
    cases: Sequence[Case] = (Case(),),
    *,
    choose: bool = True,
    fresh: bool = False,
) -> Rollouts:
    """Roll out the first choice in `phase` of any of `seats`, in `quick` deals at quick effort."""
    setup = context.setup
    in_matches = any(case.short for case in cases)

    def branches(points: Points) -> np.ndarray:
        if not choose:
            return pad_lines([()])
        lines = each_move(points, 2)
        lines[:, 1] = PASS
        return lines

    def measure(points: Points, play_on: PlayOn) -> Rollouts:
        moments = np.zeros(len(points), _Holding.dtype())
        public = points["state"]["public"]
        moments["deals"], moments["usual"] = points["deals"], points["usual"]
        moments["hand"] = points["state"]["private"]["hand"][np.arange(len(points)), points["seat"]]
        moments["up"] = public["face_up"][:, 0]
        if phase == Phase.CALL:
            moments["shown"] = shows_of(context, moments["hand"], moments["up"])
        lines = branches(points)
        values = []
        for case in cases:
            public["rules"]["demand"] = setup.rules.demand if case.demands else Demand.NEVER
            if in_matches:
                _set_boards(points, case.short + moments["shown"], case.dealer_needs)
                values.append(play_on(points, lines, whole_match=True).values[:, :, None])
            else:
                leads, facts = play_on(points, lines, facts=True)
                values.append(_split_leads(leads, facts, points["seat"], setup.sides))
        return Rollouts(moments, np.stack(values, axis=1, dtype=np.float32))

    moment = DecisionFilter(phase, seats, _filter_before_play, [phase], tries=_REDEALS)
    first = _FRESH if fresh else 0
    batches = roll_out(context, moment, measure, range(first, first + sample_size(context, quick)))
    return Rollouts(*map(np.concatenate, zip(*batches, strict=True)))


@kernel
def _score_all(hands: np.ndarray, ups: np.ndarray, rules: Rules, points: np.ndarray) -> None:
    for row in range(len(hands)):
        points[row] = show(hands[row], ups[row], 0, rules)


def shows_of(context: Context, hands: ArrayLike, ups: ArrayLike = 0) -> np.ndarray:
    """The show of each mask in an array."""
    hands, ups = np.broadcast_arrays(hands, ups)
    points = np.empty(hands.size, np.int64)
    _score_all(hands.flatten(), ups.flatten(), context.setup.rules, points)
    return points.reshape(hands.shape)

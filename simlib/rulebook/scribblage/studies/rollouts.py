"""Roll-outs of a call and a pass in single hands, with the same cards."""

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
    roll_out,
    sample_size,
)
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
    """The chooser's net lead, and then each source of that lead."""

    NET = 0
    OWN_HAND = 1
    DEALERS_HAND = 2
    OTHER_HANDS = 3
    SCRIBBLE = 4
    PLAY = 5


class _Holding(Record):
    deals: int = field("Deals that it took to reach the choice")
    hand: int = field("The chooser's cards")
    up: int = field("The up card, as a mask")
    shown: int = field("What those score")


@kernel
def _filter_before_play(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    """Give up on a deal once the calls are over."""
    return (
        FilterVerdict.YES.value
        if public.phase <= Phase.CALL and public.turns == 0
        else FilterVerdict.NEVER.value
    )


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
    """The chances to call, and what a call gains by chance, ruling on demands and `Part`."""

    moments: np.ndarray
    call_gains: np.ndarray

    @property
    def cards(self) -> np.ndarray:
        """The chooser's cards at each moment."""
        held = self.moments["hand"][:, None] >> np.arange(52) & 1
        return np.nonzero(held)[1].reshape(len(held), -1)


def roll_out_calls(
    context: Context,
    quick: int,
    seats: Sequence[int] | None = None,
    *,
    demands: Sequence[bool] = (True,),
    fresh: bool = False,
) -> Rollouts:
    """Roll out a call and a pass at the first chance of any of `seats`, in `quick` deals at quick
    effort. By default the seats are the dealer's opponents."""
    setup = context.setup
    dealer = setup.players - 1
    seats = seats or [seat for seat in range(dealer) if (dealer - seat) % setup.sides]

    def measure(points: Points, play_on: PlayOn) -> Rollouts:
        moments = np.zeros(len(points), _Holding.dtype())
        public = points["state"]["public"]
        moments["deals"] = points["deals"]
        moments["hand"] = points["state"]["private"]["hand"][np.arange(len(points)), points["seat"]]
        moments["up"] = public["face_up"][:, 0]
        moments["shown"] = shows_of(context, moments["hand"], moments["up"])
        lines = each_move(points, 2)
        lines[:, 1] = PASS
        gains = []
        for is_allowed in demands:
            public["rules"]["demand"] = setup.rules.demand if is_allowed else Demand.NEVER
            leads, facts = play_on(points, lines, facts=True)
            parts = _split_leads(leads, facts, points["seat"], setup.sides)
            gains.append(parts[:, 0] - parts[:, 1])
        return Rollouts(moments, np.stack(gains, axis=1, dtype=np.float32))

    moment = DecisionFilter(Phase.CALL, seats, _filter_before_play, tries=_REDEALS)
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

"""A no-sevens game lost on purpose, or played to win, and then the rest of the match."""

from functools import partial

import numpy as np

from simlib.authoring import Mind, Strategy, Wide, bits, kernel
from simlib.findings import Context
from simlib.game_studies import (
    DecisionFilter,
    FilterVerdict,
    Lineup,
    PlayOn,
    Points,
    pad_lines,
    roll_out,
    score_position,
)
from simlib.rulebook.avinas.expert_play import choose_loser
from simlib.rulebook.avinas.scoring import CARDS, ENOUGH_POINTS
from simlib.rulebook.avinas.state import SEATS, SIDES, Move, Phase, Private, Public, side_of

HONEST = "expert:throw=0"


@kernel
def _filter_no_sevens(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    return FilterVerdict.NEVER.value if public.sevens else FilterVerdict.YES.value


@kernel
def _play_to_lose(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    """A strategy that bids its highest, ducks every trick, gives points away, and stops short."""
    cards = moves[0] & CARDS
    side = side_of(private.seat)
    if public.phase == Phase.BID:
        return Move.BID + bits.highest(moves[1])
    if public.phase == Phase.STOP:
        return Move.STOP.value if public.points[side] < ENOUGH_POINTS else Move.PLAY_ON.value
    if not cards:
        return bits.lowest(moves[0])
    return choose_loser(public, private, cards)


def score_at(pips: tuple[int, int], lead: int) -> dict[str, tuple[int, int]]:
    """The match score with these pips and a `lead` in rams: to lead is to have the fewer."""
    return {"pips": pips, "rams": (max(-lead, 0), max(lead, 0))}


def gains_by_losing(context: Context, matches: int, pips: tuple[int, int], lead: int) -> np.ndarray:
    """For each pair of matches from this score, the result of losing on purpose less trying."""
    game = context.setup.game
    ways = Strategy(_play_to_lose, ""), context.played_by(HONEST).spec
    lineups = [
        [
            Lineup(game, [way if side_of(seat) == side else context.spec for seat in range(SEATS)])
            for way in ways
        ]
        for side in range(SIDES)
    ]

    def measure(side: int, points: Points, play_on: PlayOn) -> np.ndarray:
        points["seat"] = side
        losing, trying = (
            play_on(points, pad_lines([()]), first_hand=lineup, whole_match=True).values
            for lineup in lineups[side]
        )
        return (losing - trying)[:, 0]

    moment = DecisionFilter(test=_filter_no_sevens, forced=True, tries=1000)
    gains = []
    for side in range(SIDES):
        deals = range(side * matches // SIDES, (side + 1) * matches // SIDES)
        position = score_position(context.setup, score_at(pips, lead), side)
        gains += roll_out(context, moment, partial(measure, side), deals, position)
    return np.concatenate(gains)

"""A no-sevens game lost on purpose, or played to win, and then the rest of the match."""

from typing import Any

import numpy as np

from simlib.compiler.kernels import kernel
from simlib.compiler.memory import blank, copy
from simlib.core import bits
from simlib.core.game import Strategy
from simlib.core.records import Array, Record, array, new
from simlib.core.state import Mind
from simlib.core.streams import derive
from simlib.core.wide import Wide
from simlib.engine import contract
from simlib.engine.hands import hand_key, pass_the_deal, prepare_deal
from simlib.engine.minds import mind_for
from simlib.engine.rollouts import END_OF_LINE, LINEUP, roll_out
from simlib.rulebook.avinas.board import match_verdict
from simlib.rulebook.avinas.cardplay import duck
from simlib.rulebook.avinas.game import GAME
from simlib.rulebook.avinas.scoring import CARDS, ENOUGH_POINTS
from simlib.rulebook.avinas.state import SEATS, Move, Phase, Private, Public, side_of
from simlib.strategies.spec import read_strategy
from simlib.studies.avinas.trials import rows_of, setup_of
from simlib.studies.study import Context

HONEST = "expert:throw=0"


class _Pair(Record):
    won: Array = array(2, "The match: after losing on purpose, and after trying", np.float32)


@kernel
def _loser(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    """Bids as high as it may, ducks every trick, gives points away, and stops short."""
    cards, side = moves[0] & CARDS, side_of(private.seat)
    if public.phase == Phase.BID:
        return Move.BID + bits.highest(moves[1])
    if public.phase == Phase.STOP:
        return Move.STOP.value if public.points[side] < ENOUGH_POINTS else Move.PLAY_ON.value
    if not cards:
        return bits.lowest(moves[0])
    return duck(public, private, cards)


@kernel
def _play_match(start: Public, side: int, mind: Mind, lineup: Any, seed: int, unit: int) -> float:
    """Whether `side` wins, with `mind` in its seats for the first hand. A capped match is half."""
    state, table, opening = contract.blank_state(start), blank(start), blank(LINEUP)
    copy(table, start)
    for seat in range(SEATS):
        copy(table.standing[seat], start.standing[seat ^ side])
        copy(opening.minds[seat], mind if side_of(seat) == side else lineup.minds[seat])
    while table.hand_number < table.rules.max_hands:
        key = hand_key(seed, unit, table.hand_number)
        while True:
            prepare_deal(state, table, key)
            contract.deal(state)
            if table.hand_number or not state.public.sevens:
                break
            key = derive(key, 0)
        roll_out(state, END_OF_LINE, lineup if table.hand_number else opening, key)
        if contract.settle(state):
            return 1.0 if match_verdict(state.public, side)[1] else 0.0
        pass_the_deal(table, state.public)
        side ^= 1
    return 0.5


@kernel
def _pairs(start: Public, ways: Any, lineup: Any, seed: int, first: int, rows: Any) -> int:
    for place in range(len(rows)):
        unit = first + place
        for way in range(2):
            won = _play_match(start, unit & 1, ways.minds[way], lineup, seed, unit)
            rows[place].won[way] = won
    return len(rows)


def gains_by_losing(context: Context, matches: int, pips: tuple[int, int], lead: int) -> Any:
    """For each pair of matches from this score: 1 if only the deliberate loss won it, and so on."""
    start, ways = setup_of(context).blank_state(in_match=True).public, new(LINEUP)
    start.standing["pips"], start.standing["rams"] = pips * 2, (max(-lead, 0), max(lead, 0)) * 2
    ways.minds[0] = mind_for(GAME, Strategy(_loser, ""))
    ways.minds[1] = read_strategy(GAME, HONEST).mind(GAME)
    won = rows_of(context, _pairs, _Pair.dtype(), matches, start, ways)["won"]
    return won[:, 0] - won[:, 1]

"""What each move would have scored, at one kind of moment in really dealt hands.

The hidden cards are the ones that led to the moment, so a knock back is judged against the hands
on which these opponents do knock. A move is then chosen by what the player can see, never by these
scores.
"""

from typing import Any

import numpy as np

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import copy
from simlib.core import bits, wide
from simlib.core.records import Array, Record, array, field, new
from simlib.core.state import OVER
from simlib.core.streams import derive
from simlib.engine import contract
from simlib.engine.hands import ask, hand_key, is_forced, is_legal, prepare_deal, reset_mind
from simlib.engine.rollouts import roll_out, step
from simlib.rulebook.avinas.expert import guard_count, knock_count, strength, strongest_suit
from simlib.rulebook.avinas.scoring import biddable, longest
from simlib.rulebook.avinas.state import SEATS, Phase, Private, Public, State, side_of
from simlib.studies.avinas.trials import rows_of, setup_of, sized
from simlib.studies.study import Context

_PILOT = 100  # one deal in so many tells how common a moment is
_MOST_MOVES = 9  # a pass and eight bids


class _Moment(Record):
    sevens: int = field("1 in a sevens game, 0 in a no-sevens game")
    phase: int = field("The kind of move")
    first: int = field("The fewest tricks that have been played")
    last: int = field("The most")
    least: int = field("The lowest `count` that is of interest")


class _Fork(Record):
    hand: int = field("The player's cards")
    tally: int = field(
        "What he goes by: `expert`'s count for a call, or his side's points", np.int8
    )
    against: int = field("The other side's points", np.int8)
    length: int = field("In the bidding, the true bid in his strongest suit", np.int8)
    longest: int = field("His highest true bid", np.int8)
    trump: int = field("The trump suit", np.int8)
    sevens: int = field("Sevens shown", np.int8)
    knocks: int = field("Knocks so far", np.int8)
    declaring: int = field("Whether his side declares", np.int8)
    moves: Array = array(_MOST_MOVES, "His legal moves, and then -1", np.int8)
    scores: Array = array(_MOST_MOVES, "His score after each", np.int8)


@inlined
def _tally(public: Public, private: Private) -> int:
    if public.phase == Phase.KNOCK:
        return knock_count(public, private)
    if public.phase == Phase.KNOCK_BACK:
        return guard_count(public, private)
    if public.phase == Phase.BID:
        return strength(private.hand, strongest_suit(public, private.hand, 1))
    return public.points[side_of(private.seat)]


@kernel
def _reach(state: State, moment: _Moment, lineup: Any) -> bool:
    """Play up to the first such moment, if the hand has one."""
    public = state.public
    while public.turn != OVER and public.tricks_played <= moment.last:
        private = state.private[public.turn]
        if public.phase == moment.phase and public.tricks_played >= moment.first:
            if _tally(public, private) >= moment.least:
                return True
            if public.phase >= Phase.KNOCK:
                return False
        elif public.phase < Phase.KNOCK <= moment.phase:
            return False
        moves = contract.legal(public, private)
        move = wide.lowest(moves)
        if not is_forced(moves):
            move = ask(lineup.minds[public.turn], public, private, moves)
        if not is_legal(moves, move):
            raise RuntimeError("an illegal move")
        step(state, move)
    return False


@kernel
def _try_moves(state: State, lineup: Any, key: int, fork: _Fork) -> None:
    public, seat, trial = state.public, state.public.turn, contract.blank_state(state.public)
    private = state.private[seat]
    fork.hand, fork.tally = private.hand, _tally(public, private)
    fork.against, fork.longest = public.points[1 - side_of(seat)], longest(fork.hand, public.rules)
    suit = strongest_suit(public, private.hand, 1)
    fork.length = bits.size(private.hand & biddable(suit, public.rules))
    fork.trump, fork.sevens, fork.knocks = public.trump, public.sevens, public.knocks
    fork.declaring = side_of(seat) == side_of(public.declarer)
    moves = contract.legal(public, private)
    for place in range(_MOST_MOVES):
        fork.moves[place] = -1
        if place < wide.size(moves):
            fork.moves[place] = wide.nth(moves, place)
            copy(trial, state)
            roll_out(trial, fork.moves[place], lineup, key)
            fork.scores[place] = trial.public.score[seat]


@kernel
def _fork(table: Public, moment: _Moment, lineup: Any, seed: int, first: int, rows: Any) -> int:
    state, found = contract.blank_state(table), 0
    for deal in range(first, first + len(rows)):
        key = hand_key(seed, deal, 0)
        prepare_deal(state, table, key)
        contract.deal(state)
        for seat in range(SEATS):
            reset_mind(lineup.minds[seat], derive(key, -1 - seat))
        if min(state.public.sevens, 1) == moment.sevens and _reach(state, moment, lineup):
            _try_moves(state, lineup, derive(key, 0), rows[found])
            found += 1
    return found


def forks(
    context: Context,
    quick: int,
    phase: Phase,
    *,
    sevens: bool,
    tricks: tuple[int, int] = (0, 0),
    least: int = -99,
    most: int = 100_000,
) -> Any:
    """A row for each hand, of `quick` at quick effort, that has such a moment.

    Dealing stops early where that would give many more than `most` rows.
    """
    moment = new(_Moment.dtype())
    moment.sevens, moment.phase, moment.least = sevens, phase, least
    moment.first, moment.last = tricks
    table = setup_of(context).blank_state().public
    deals, row = sized(context, quick), _Fork.dtype()
    found = len(rows_of(context, _fork, row, deals // _PILOT + 1, table, moment)) * _PILOT
    deals = min(deals, deals * context.size(most) // max(found, 1))
    return rows_of(context, _fork, row, deals, table, moment)


def score_of(rows: Any, move: Any) -> Any:
    """Each hand's score after a legal move: in pips, or in rams for each seven shown."""
    chosen = rows["moves"] == np.reshape(move, (-1, 1))
    return (rows["scores"] * chosen).sum(axis=1) / np.maximum(rows["sevens"], 1)

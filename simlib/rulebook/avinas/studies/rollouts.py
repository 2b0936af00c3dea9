"""Roll-outs of every legal move, at one kind of decision in hands as really dealt.

The hidden cards are the ones that led to the moment, so a knock back is judged against the hands
on which these opponents do knock. A move is then chosen by what the player can see, never by these
scores.
"""

import numpy as np
from numpy.typing import ArrayLike

from simlib.authoring import Array, Mind, Record, Wide, array, bits, field, inlined, kernel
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
from simlib.rulebook.avinas.expert import (
    knock_back_strength,
    knock_strength,
    strength,
    strongest_suit,
)
from simlib.rulebook.avinas.scoring import biddable_cards, highest_true_bid
from simlib.rulebook.avinas.state import Phase, Private, Public, side_of

_PILOT = 100  # one deal in so many tells how common a moment is
_MOST_MOVES = 9  # a pass and eight bids


class _Decision(Record):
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
    moves: Array = array(_MOST_MOVES, "His legal moves, and then a negative number", np.int8)
    scores: Array = array(_MOST_MOVES, "His score after each", np.int8)


_DECISION = _Decision.dtype()


@inlined
def _decision_count(public: Public, private: Private) -> int:
    """The number that a player goes by: `expert`'s count for a call, or else his side's points."""
    if public.phase == Phase.KNOCK:
        return knock_strength(public, private)
    if public.phase == Phase.KNOCK_BACK:
        return knock_back_strength(public, private)
    if public.phase == Phase.BID:
        return strength(private.hand, strongest_suit(public, private.hand, 1))
    return public.points[side_of(private.seat)]


@kernel
def _filter_decision(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    """Whether this is the decision to study. A call counts only for the first who may make it."""
    phase, sevens, least = mind.parameters[0], mind.parameters[1], mind.parameters[2]
    first_trick, last_trick = mind.parameters[3], mind.parameters[4]
    if min(public.sevens, 1) != sevens or public.tricks_played > last_trick:
        return FilterVerdict.NEVER.value
    if public.phase != phase or public.tricks_played < first_trick:
        return (
            FilterVerdict.NEVER.value
            if public.phase < Phase.KNOCK.value <= phase
            else FilterVerdict.NO.value
        )
    if _decision_count(public, private) >= least:
        return FilterVerdict.YES.value
    return FilterVerdict.NEVER.value if public.phase >= Phase.KNOCK else FilterVerdict.NO.value


@kernel
def _fill_rows(points: Points, rows: np.ndarray) -> None:
    for place in range(len(points)):
        row, seat, state = rows[place], points[place].seat, points[place].state
        public, private = state.public, state.private[seat]
        row.hand, row.tally = private.hand, _decision_count(public, private)
        row.against, row.longest = (
            public.points[1 - side_of(seat)],
            highest_true_bid(row.hand, public.rules),
        )
        suit = strongest_suit(public, private.hand, 1)
        row.length = bits.size(private.hand & biddable_cards(suit, public.rules))
        row.trump, row.sevens, row.knocks = public.trump, public.sevens, public.knocks
        row.declaring = side_of(seat) == side_of(public.declarer)


def _try_moves(points: Points, play_on: PlayOn) -> np.ndarray:
    rows = np.zeros(len(points), _DECISION)
    lines = each_move(points, _MOST_MOVES)
    _fill_rows(points, rows)
    rows["moves"], rows["scores"] = lines[:, :, 0], np.nan_to_num(play_on(points, lines).values)
    return rows


def try_decisions(
    context: Context,
    quick: int,
    phase: Phase,
    *,
    sevens: bool,
    tricks: tuple[int, int] = (0, 0),
    least: int = -99,
    most: int = 100_000,
) -> np.ndarray:
    """Deal `quick` hands at quick effort, and give a row for each that has such a decision.

    `tricks` are the fewest and the most that have been played, and `least` is the lowest tally.
    Dealing stops early where that would give many more than `most` rows.
    """
    moment = DecisionFilter(
        phase, test=_filter_decision, parameters=(phase, sevens, least, *tricks), forced=True
    )
    deals = sample_size(context, quick)
    pilot = roll_out(context, moment, lambda points, _: len(points), range(deals // _PILOT + 1))
    deals = min(deals, deals * context.size(most) // max(sum(pilot) * _PILOT, 1))
    return np.concatenate(roll_out(context, moment, _try_moves, range(deals)))


def score_of(rows: np.ndarray, move: ArrayLike) -> np.ndarray:
    """Each hand's score after a legal move: in pips, or in rams for each seven shown."""
    chosen = rows["moves"] == np.reshape(move, (-1, 1))
    return (rows["scores"] * chosen).sum(axis=1) / np.maximum(rows["sevens"], 1)

"""A network plays hands, and at each of its decisions a few moves are rolled out.

The roll-outs are on the deal as it lies, which takes most of the luck out of the differences
between moves. The network is shown only its seat's view, so it learns their mean over the deals
that really lead to such a view.
"""

import math
from typing import Any

import numpy as np

from simlib.compiler.kernels import kernel
from simlib.compiler.memory import address, blank, copy, record_at, unfilled
from simlib.core import wide
from simlib.core.records import Record, field
from simlib.core.state import MIND, OVER, AnyState, Mind
from simlib.core.streams import below, derive, fraction, next_word
from simlib.core.wide import Wide
from simlib.engine import contract
from simlib.engine.encoder import LISTED, MOST_LISTED
from simlib.engine.examples import MOST_TRIED, Example
from simlib.engine.hands import (
    ask,
    hand_key,
    is_forced,
    is_legal,
    pass_the_deal,
    prepare_deal,
    reset_mind,
)
from simlib.engine.imagining import imagine, renew_luck
from simlib.engine.loop import Control, Status
from simlib.engine.network import (
    NETWORK,
    NOTES,
    SCORES,
    forget_plan,
    list_move,
    score_moves,
    solved_move,
    teachers_move,
)
from simlib.engine.rollouts import LINEUP, is_last_hand, outlook, roll_out

HANDS_A_UNIT = 32
UNIT_EXAMPLES, UNIT_NUMBERS = 2**12, 2**19  # the most that one unit gives
_TRIAL_HANDS = 12
_NOISE = 0.15  # added to the scores when the moves to try are picked
_WANDERING = 0.04  # how often it makes any of those, so as to meet what it would not


class Lesson(Record):
    learner: Mind
    opponent: Mind
    habit: Mind  # the opponent in roll-outs, where a search would be too slow
    self_play: int = field("Whether every other unit has the learner in every seat")
    own_rollouts: int = field("Whether the learner plays its seats in roll-outs, or its teacher")
    imagined: int = field("On how many imagined deals the moves are tried, beside the real one")
    share: float = field("Of its decisions, how many become examples", np.float64)
    stakes: float = field("Of this hand, as in `Example`", np.float64)
    stream: int = field("Its own random stream")
    examples: int = field("How many have been written")
    numbers: int = field("And how many of their numbers")


LESSON = Lesson.dtype(learner=MIND, opponent=MIND, habit=MIND)


@kernel
def _pick_moves(
    lesson: Lesson, moves: Wide, best: int, taught: int, scores: Any, to: Example
) -> None:
    """The best, the teacher's, and others as likely as a softmax makes them."""
    to.moves[0], to.moves[1], to.tried = best, taught, 1 + (best != taught)
    moves = wide.remove(wide.remove(moves, best), taught)
    for number in range(wide.size(moves)):
        gumbel = -math.log(-math.log(fraction(lesson) + 1e-300))
        scores.by_move[wide.nth(moves, number)] += _NOISE * gumbel
    while to.tried < MOST_TRIED and not wide.is_empty(moves):
        top = wide.lowest(moves)
        for number in range(1, wide.size(moves)):
            move = wide.nth(moves, number)
            top = move if scores.by_move[move] > scores.by_move[top] else top
        to.moves[to.tried], moves = top, wide.remove(moves, top)
        to.tried += 1


@kernel
def _value_moves(lesson: Lesson, state: AnyState, lineup: Any, example: Example) -> None:
    world, trial, seat, total, deals = blank(state), blank(state), state.public.turn, 0.0, 0
    for at in range(MOST_TRIED):
        example.values[at] = 0
    for number in range(1 + lesson.imagined):
        key = next_word(lesson)
        if number == 0:
            copy(world, state)
            renew_luck(world, key)
        elif not imagine(state.public, state.private[seat], key, world):
            continue
        deals += 1
        for at in range(example.tried):
            copy(trial, world)
            roll_out(trial, example.moves[at], lineup, key, 0)
            value = outlook(trial, seat)
            example.values[at] += value
            total += value
    for at in range(example.tried):
        example.values[at] = (example.values[at] - total / example.tried) / deals


@kernel
def _decide(
    lesson: Lesson, state: AnyState, moves: Wide, mind: Mind, lineup: Any, room: Any, out: Any
) -> int:
    """The learner's move. It writes an example while the counts are below `room`."""
    public, private = state.public, state.private[state.public.turn]
    has_room = lesson.examples < room[0] and lesson.numbers + MOST_LISTED <= room[1]
    if not has_room or fraction(lesson) >= lesson.share:
        return ask(mind, public, private, moves)
    net, (examples, places, amounts) = record_at(NETWORK, mind.network), out
    move = solved_move(net, public, private, moves, mind)
    if move >= 0:
        return move
    notes, listed, scores = unfilled(NOTES), unfilled(LISTED), unfilled(SCORES)
    taught, example = teachers_move(net, public, private, moves, mind), examples[lesson.examples]
    if not is_legal(moves, taught):
        return taught
    move = score_moves(net, public, private, moves, taught, notes, listed, scores)
    _pick_moves(lesson, moves, move, taught, scores, example)
    _value_moves(lesson, state, lineup, example)
    example.ends[0], example.in_match, example.stakes = (
        listed.length,
        public.in_match,
        lesson.stakes,
    )
    for at in range(example.tried):
        list_move(net, public, private, notes, example.moves[at], taught, listed)
        example.ends[at + 1] = listed.length
    first = lesson.numbers
    example.places, example.amounts = address(places) + 4 * first, address(amounts) + 4 * first
    for at in range(listed.length):
        places[first + at], amounts[first + at] = listed.places[at], listed.amounts[at]
    lesson.examples, lesson.numbers = lesson.examples + 1, first + listed.length
    if fraction(lesson) < _WANDERING:
        move = example.moves[below(lesson, example.tried)]
    if move != taught:
        forget_plan(mind)
    return move


@kernel
def _practise_hand(
    state: AnyState, control: Control, lesson: Lesson, side: int, room: Any, out: Any
) -> int:
    """The learner has this side, or with -1 all of them."""
    public, table, lineup = state.public, blank(LINEUP), blank(LINEUP)
    for seat in range(public.players):
        learns = side < 0 or seat % public.sides == side
        copy(table.minds[seat], lesson.learner if learns else lesson.opponent)
        copy(lineup.minds[seat], lesson.learner if learns else lesson.habit)
        if learns and not lesson.own_rollouts:
            copy(lineup.minds[seat], record_at(NETWORK, lesson.learner.network).teacher)
        reset_mind(table.minds[seat], next_word(lesson))
    while public.turn != OVER:
        private, mind = state.private[public.turn], table.minds[public.turn]
        moves = contract.legal(public, private)
        if is_forced(moves):
            move = wide.lowest(moves)
        elif side < 0 or public.turn % public.sides == side:
            move = _decide(lesson, state, moves, mind, lineup, room, out)
        else:
            move = ask(mind, public, private, moves)
        if control.stop or not is_legal(moves, move):
            control.move = move
            return Status.STOPPED.value if control.stop else Status.ILLEGAL.value
        contract.play(state, move)
    return Status.DONE.value


@kernel
def _stakes(state: AnyState, upcoming: Any, lesson: Lesson) -> float:
    """From other deals than the one to come, so that weighing by it favours no move."""
    lineup, total, squares = blank(LINEUP), 0.0, 0.0
    for seat in range(upcoming.players):
        copy(lineup.minds[seat], record_at(NETWORK, lesson.learner.network).teacher)
    for _ in range(_TRIAL_HANDS):
        prepare_deal(state, upcoming, next_word(lesson))
        contract.deal(state)
        public = state.public
        if public.turn != OVER:
            private = state.private[public.turn]
            reset_mind(lineup.minds[0], next_word(lesson))
            move = ask(lineup.minds[0], public, private, contract.legal(public, private))
            roll_out(state, move, lineup, next_word(lesson), 0)
        value = outlook(state, 0)
        total, squares = total + value, squares + value * value
    return math.sqrt(max(squares - total * total / _TRIAL_HANDS, 0.0) / _TRIAL_HANDS)


@kernel
def practise(state: AnyState, control: Control, opening: Any, lesson: Lesson, out: Any) -> int:
    """Play from `control.unit` to `control.end`, or until `out` might not hold another unit.

    `out` is the examples, and the places and amounts of their numbers. A quarter of the units are
    single hands. The others are matches, one after another.
    """
    upcoming = blank(opening)
    while control.unit < control.end:
        unit, room = control.unit, (lesson.examples + UNIT_EXAMPLES, lesson.numbers + UNIT_NUMBERS)
        if room[0] > len(out[0]) or room[1] > len(out[1]):
            break
        lesson.stream, goes_on, side = derive(hand_key(control.seed, unit, -1), 0), 0, 0
        for hand in range(HANDS_A_UNIT):
            if not goes_on:
                copy(upcoming, opening)
                upcoming.in_match, side = unit // 2 % 4 != 3, below(lesson, opening.sides)
            lesson.stakes = _stakes(state, upcoming, lesson) if upcoming.in_match else 1.0
            prepare_deal(state, upcoming, hand_key(control.seed, unit, hand))
            contract.deal(state)
            learns = -1 if lesson.self_play and unit % 2 else side
            status = _practise_hand(state, control, lesson, learns, room, out)
            if status != Status.DONE:
                return status
            goes_on = upcoming.in_match
            if goes_on and (contract.settle(state) or is_last_hand(state.public)):
                goes_on = 0
            pass_the_deal(upcoming, state.public)
            side = (side + opening.sides - 1) % opening.sides
        control.unit += 1
    return Status.DONE.value

"""A network plays hands, and at each of its decisions a few moves are rolled out.

The roll-outs are on the deal as it lies, which takes most of the luck out of the differences
between moves. The network is shown only its seat's view, so it learns their mean over the deals
that really lead to such a view.
"""

import math
from typing import Any

import numpy as np

from simlib.compiler.kernels import kernel
from simlib.compiler.memory import (
    address,
    blank,
    copy,
    copy_bytes,
    record_at,
    stack_space,
    uninitialised_record,
)
from simlib.core import wide
from simlib.core.records import Record, field
from simlib.core.state import MIND, OVER, Mind
from simlib.core.streams import below, derive, fraction, next_word
from simlib.core.wide import Wide
from simlib.engine import opaque
from simlib.engine.control import Control
from simlib.engine.hands import hand_key, reset_mind
from simlib.engine.opaque import GameTable, OpaqueState
from simlib.engine.step import check_move, is_forced, is_legal
from simlib.learning.network.encoder import MOST_LISTED, SPARSE_VECTOR
from simlib.learning.network.policy import (
    NETWORK,
    NOTES,
    SCORES,
    encode_move,
    forget_plan,
    score_moves,
    solved_move,
    teachers_move,
)
from simlib.learning.training.optimiser import MOST_TRIED, Example
from simlib.search.rollouts import LINEUP, log_odds_by_standings, roll_out

HANDS_A_UNIT = 32
UNIT_EXAMPLES, UNIT_NUMBERS = 2**12, 2**19  # the most that one unit gives
_TRIAL_HANDS = 12
_NOISE = 0.15  # added to the scores when the moves to try are picked
_WANDERING = 0.04  # how often it makes any of those, so as to meet what it would not


class SelfPlayState(Record):
    learner: Mind
    opponent: Mind
    base_policy: Mind  # the opponent in roll-outs, where a search would be too slow
    self_play: int = field("Whether every other unit has the learner in every seat")
    own_rollouts: int = field("Whether the learner plays its seats in roll-outs, or its teacher")
    imagined: int = field("On how many imagined deals the moves are tried, beside the real one")
    share: float = field("Of its decisions, how many become examples", np.float64)
    stakes: float = field("Of this hand, as in `Example`", np.float64)
    roll_out: int = field("The address of the game's compiled `roll_out`")
    stream: int = field("Its own random stream")
    examples: int = field("How many have been written")
    numbers: int = field("And how many of their numbers")


SELF_PLAY_STATE = SelfPlayState.dtype(learner=MIND, opponent=MIND, base_policy=MIND)


@kernel
def _pick_moves(
    practice: SelfPlayState, moves: Wide, best: int, taught: int, scores: Any, to: Example
) -> None:
    """The best, the teacher's, and others as likely as a softmax makes them."""
    to.moves[0], to.moves[1] = best, taught
    to.tried = 1 + (best != taught)
    moves = wide.remove(wide.remove(moves, best), taught)
    for number in range(wide.size(moves)):
        gumbel = -math.log(-math.log(fraction(practice) + 1e-300))
        scores.by_move[wide.nth(moves, number)] += _NOISE * gumbel
    while to.tried < MOST_TRIED and not wide.is_empty(moves):
        top = wide.lowest(moves)
        for number in range(1, wide.size(moves)):
            move = wide.nth(moves, number)
            top = move if scores.by_move[move] > scores.by_move[top] else top
        to.moves[to.tried], moves = top, wide.remove(moves, top)
        to.tried += 1


@kernel
def _value_moves(
    practice: SelfPlayState, state: OpaqueState, lineup: Any, example: Example
) -> None:
    world = opaque.state_at(state.game, stack_space(state.game.state_bytes))
    trial = opaque.state_at(state.game, stack_space(state.game.state_bytes))
    seat = state.public.turn
    total = 0.0
    deals = 0
    for at in range(MOST_TRIED):
        example.values[at] = 0
    for number in range(1 + practice.imagined):
        key = next_word(practice)
        if number == 0:
            opaque.copy_state(world, state.address)
            opaque.reseed_chance(world, key)
        elif not opaque.imagine(world, opaque.view_of(state, seat), key):
            continue
        deals += 1
        for at in range(example.tried):
            opaque.copy_state(trial, world.address)
            value = roll_out(practice.roll_out, trial, seat, example.moves[at], lineup, key, 0)
            example.values[at] += value
            total += value
    example.outcome = example.values[0] / deals
    for at in range(example.tried):
        example.values[at] = (example.values[at] - total / example.tried) / deals


@kernel
def _learners_move(
    practice: SelfPlayState,
    state: OpaqueState,
    moves: Wide,
    mind: Mind,
    lineup: Any,
    room: Any,
    out: Any,
) -> int:
    """The learner's move. It writes an example while the counts are below `room`."""
    view = opaque.view_of(state, state.public.turn)
    has_room = practice.examples < room[0] and practice.numbers + MOST_LISTED <= room[1]
    if not has_room or fraction(practice) >= practice.share:
        return opaque.ask(state, mind, moves)
    net = record_at(NETWORK, mind.network)
    examples, places, amounts = out
    move = solved_move(net, view, moves, mind)
    if move >= 0:
        return move
    notes = uninitialised_record(NOTES)
    listed = uninitialised_record(SPARSE_VECTOR)
    scores = uninitialised_record(SCORES)
    taught = teachers_move(net, view, moves, mind)
    example = examples[practice.examples]
    if not is_legal(moves, taught):
        return taught
    move = score_moves(net, view, moves, taught, notes, listed, scores)
    _pick_moves(practice, moves, move, taught, scores, example)
    _value_moves(practice, state, lineup, example)
    example.ends[0] = listed.length
    example.in_match = state.public.in_match
    example.log_odds = log_odds_by_standings(state, view.seat) if example.in_match else 0.0
    example.stakes = practice.stakes
    for at in range(example.tried):
        encode_move(net, view, notes, example.moves[at], taught, listed)
        example.ends[at + 1] = listed.length
    first = practice.numbers
    example.places, example.amounts = address(places) + 4 * first, address(amounts) + 4 * first
    for at in range(listed.length):
        places[first + at], amounts[first + at] = listed.places[at], listed.amounts[at]
    practice.examples, practice.numbers = practice.examples + 1, first + listed.length
    if fraction(practice) < _WANDERING:
        move = example.moves[below(practice, example.tried)]
    if move != taught:
        forget_plan(mind)
    return move


@kernel
def _practise_hand(
    state: OpaqueState, control: Control, practice: SelfPlayState, side: int, room: Any, out: Any
) -> None:
    """The learner has this side, or with -1 all of them."""
    public = state.public
    table = blank(LINEUP)
    lineup = blank(LINEUP)
    for seat in range(public.players):
        learns = side < 0 or seat % public.sides == side
        copy(table.minds[seat], practice.learner if learns else practice.opponent)
        copy(lineup.minds[seat], practice.learner if learns else practice.base_policy)
        if learns and not practice.own_rollouts:
            copy(lineup.minds[seat], record_at(NETWORK, practice.learner.network).teacher)
        reset_mind(table.minds[seat], next_word(practice))
    while public.turn != OVER:
        mind = table.minds[public.turn]
        moves = opaque.legal(state)
        if (side < 0 or public.turn % public.sides == side) and not is_forced(moves):
            move = _learners_move(practice, state, moves, mind, lineup, room, out)
            check_move(control, moves, move)
        else:
            move = opaque.choose_move(state, control, mind, moves)
        opaque.play(state, move)


@kernel
def _estimate_stakes(
    state: OpaqueState, control: Control, upcoming: OpaqueState, practice: SelfPlayState
) -> float:
    """How far a hand moves the chance of winning the match, as a standard deviation.

    It is taken from other deals than the one to come, so that weighing by it favours no move.
    """
    lineup = blank(LINEUP)
    total = 0.0
    squares = 0.0
    for seat in range(upcoming.public.players):
        copy(lineup.minds[seat], record_at(NETWORK, practice.learner.network).teacher)
    for _ in range(_TRIAL_HANDS):
        opaque.prepare_deal(state, upcoming.address, next_word(practice))
        opaque.deal(state)
        public = state.public
        if public.turn == OVER:
            value = opaque.hand_value(state, 0)
        else:
            reset_mind(lineup.minds[0], next_word(practice))
            moves = opaque.legal(state)
            move = opaque.choose_move(state, control, lineup.minds[0], moves)
            value = roll_out(practice.roll_out, state, 0, move, lineup, next_word(practice), 0)
        total, squares = total + value, squares + value * value
    return math.sqrt(max(squares - total * total / _TRIAL_HANDS, 0.0) / _TRIAL_HANDS)


@kernel
def self_play(
    game: GameTable, control: Control, opening: int, practice: SelfPlayState, out: Any
) -> None:
    """Play from `control.unit` to `control.end`, or until `out` might not hold another unit.

    `out` is the examples, and the places and amounts of their numbers. A quarter of the units are
    single hands. The others are matches, one after another.
    """
    state = opaque.state_at(game, stack_space(game.state_bytes))
    upcoming = opaque.state_at(game, stack_space(game.public_bytes))
    sides = opaque.state_at(game, opening).public.sides
    while control.unit < control.end:
        unit = control.unit
        room = practice.examples + UNIT_EXAMPLES, practice.numbers + UNIT_NUMBERS
        if room[0] > len(out[0]) or room[1] > len(out[1]):
            break
        practice.stream = derive(hand_key(control.seed, unit, -1), 0)
        goes_on = 0
        side = 0
        for hand in range(HANDS_A_UNIT):
            if not goes_on:
                copy_bytes(upcoming.address, opening, game.public_bytes)
                upcoming.public.in_match = unit // 2 % 4 != 3
                side = below(practice, sides)
            practice.stakes = (
                _estimate_stakes(state, control, upcoming, practice)
                if upcoming.public.in_match
                else 1.0
            )
            opaque.prepare_deal(state, upcoming.address, hand_key(control.seed, unit, hand))
            opaque.deal(state)
            learns = -1 if practice.self_play and unit % 2 else side
            _practise_hand(state, control, practice, learns, room, out)
            goes_on = upcoming.public.in_match
            if goes_on and (opaque.settle(state) or opaque.is_last_hand(state)):
                goes_on = 0
            opaque.pass_the_deal(upcoming, state)
            side = (side + sides - 1) % sides
        control.unit += 1

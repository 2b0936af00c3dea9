"""Forks: a moment of a hand, played on from each of several lines with the same luck.

A fork point is a whole state with a key for its random streams. `deal_points`, `every_point`,
`imagine_points` and `world_points` make arrays of them, and `play_lines` plays on from any.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from simlib.compiler.calling import call
from simlib.compiler.kernels import kernel
from simlib.compiler.memory import blank, copy
from simlib.core import bits, wide
from simlib.core.records import Array, Record, array, field
from simlib.core.state import MOST_SEATS, OVER, AnyState, Mind, right_of
from simlib.core.streams import derive
from simlib.engine import contract
from simlib.engine.hands import (
    ask,
    hand_key,
    is_forced,
    is_legal,
    pass_the_deal,
    prepare_deal,
    record_hand,
    reset_mind,
)
from simlib.engine.imagining import imagine_surely, renew_luck
from simlib.engine.loop import Control, Status, play_hand
from simlib.search.rollouts import is_last_hand, outlook, share_of_win

END_OF_LINE = -1  # from here on, the strategy chooses
NO_LINE = -2  # as a line's first move: there is nothing to play
_NEXT_HAND = 1000  # the child of a hand's key that names the hand after it


class RolloutPoint(Record):
    state: AnyState
    unit: int = field("The number of its deal")
    key: int = field("Names the random streams of the strategies, and of any later hands")
    seat: int = field("The seat that plays the lines, and whose value is measured")
    moves: Array = array(2, "The legal moves of the decision that was dealt, as a two-word mask")
    usual: int = field("The one of them that the strategy chose")
    deals: int = field("How many deals it took to come to that decision")
    step: int = field("Moves already made in the hand")
    has_minds: int = field("Whether the strategies go on from the next two, and not afresh")
    streams: Array = array(MOST_SEATS, "Each seat's random stream, before the decision")
    plans: Array = array((MOST_SEATS, 8), "And its plan")


class FilterVerdict(IntEnum):
    """What a test says of a decision."""

    NO = 0
    YES = 1
    NEVER = 2  # nor will any later one in this hand


class DecisionCriteria(Record):
    test: Mind  # called like a strategy, for a `FilterVerdict`; address 0 for none
    phases: int = field("The kinds of decision, as a mask")
    seats: int = field("The seats whose decision it may be, as a mask")
    forced: int = field("Whether a decision with one legal move counts")
    tries: int = field("The most deals for one unit")


@kernel
def _step(state: AnyState, move: int) -> None:
    contract.play(state, move)


@kernel
def _reach(
    state: AnyState, minds: Any, criteria: DecisionCriteria, control: Control, point: RolloutPoint
) -> int:
    """Play to the first wanted decision. If there is none, the hand is left as over."""
    public, test = state.public, criteria.test
    while public.turn != OVER:
        private = state.private[public.turn]
        moves = contract.legal(public, private)
        fit = ask(test, public, private, moves) if test.address else FilterVerdict.YES.value
        if fit == FilterVerdict.NEVER:
            public.turn = OVER
            break
        move = wide.lowest(moves)
        if not is_forced(moves):
            move = ask(minds[public.turn], public, private, moves)
            if control.stop or not is_legal(moves, move):
                control.move = move
                return Status.STOPPED.value if control.stop else Status.ILLEGAL.value
        if (
            fit == FilterVerdict.YES
            and bits.has(criteria.phases, public.phase)
            and bits.has(criteria.seats, public.turn)
            and (criteria.forced or not is_forced(moves))
        ):
            copy(point.state, state)
            wide.store(point.moves, moves)
            point.seat, point.usual = public.turn, move
            break
        _step(state, move)
    return Status.DONE.value


@kernel
def deal_points(
    state: AnyState,
    control: Control,
    opening: Any,
    minds: Any,
    criteria: DecisionCriteria,
    points: Any,
) -> int:
    """Go from `control.unit` to `control.end`, or until `control.hands` points fill the array.

    A unit's first deal is played just as that hand of a run is.
    """
    while control.unit < control.end and control.hands < len(points):
        point = points[control.hands]
        for attempt in range(criteria.tries):
            key = hand_key(control.seed, control.unit, attempt)
            prepare_deal(state, opening, key)
            contract.deal(state)
            for seat in range(opening.players):
                reset_mind(minds[seat], derive(derive(key, -1), seat))
            status = _reach(state, minds, criteria, control, point)
            if status != Status.DONE:
                return status
            if state.public.turn != OVER:
                point.unit, point.key, point.deals = control.unit, key, attempt + 1
                point.has_minds = 0
                control.hands += 1
                break
        control.unit += 1
    return Status.DONE.value


@kernel
def _note_minds(point: RolloutPoint, minds: Any) -> None:
    point.has_minds = 1
    for seat in range(len(minds)):
        point.streams[seat] = minds[seat].stream
        for word in range(point.plans.shape[1]):
            point.plans[seat, word] = minds[seat].plan[word]


@kernel
def recall_minds(point: RolloutPoint, minds: Any, is_forced_on: bool) -> None:
    """A seat that has a move forced on it keeps no plan."""
    for seat in range(len(minds)):
        reset_mind(minds[seat], point.streams[seat])
        for word in range(0 if is_forced_on and seat == point.seat else point.plans.shape[1]):
            minds[seat].plan[word] = point.plans[seat, word]


@kernel
def every_point(
    state: AnyState,
    control: Control,
    opening: Any,
    minds: Any,
    criteria: DecisionCriteria,
    points: Any,
) -> int:
    """Like `deal_points`, with a point for every wanted decision of each hand.

    It stops before a hand whose points do not all fit.
    """
    public = state.public
    while control.unit < control.end:
        key = hand_key(control.seed, control.unit, 0)
        found = control.hands
        step = 0
        prepare_deal(state, opening, key)
        contract.deal(state)
        for seat in range(opening.players):
            reset_mind(minds[seat], derive(derive(key, -1), seat))
        while public.turn != OVER:
            private = state.private[public.turn]
            moves = contract.legal(public, private)
            move = wide.lowest(moves)
            if not is_forced(moves):
                if bits.has(criteria.phases, public.phase) and bits.has(
                    criteria.seats, public.turn
                ):
                    if found == len(points):
                        return Status.DONE.value
                    point, found = points[found], found + 1
                    copy(point.state, state)
                    wide.store(point.moves, moves)
                    point.unit, point.key, point.deals = control.unit, key, 1
                    point.seat, point.step = public.turn, step
                    _note_minds(point, minds)
                move = ask(minds[public.turn], public, private, moves)
                if control.stop or not is_legal(moves, move):
                    control.move = move
                    return Status.STOPPED.value if control.stop else Status.ILLEGAL.value
                if found > control.hands and points[found - 1].step == step:
                    points[found - 1].usual = move
            _step(state, move)
            step += 1
        control.unit, control.hands = control.unit + 1, found
    return Status.DONE.value


@kernel
def imagine_points(views: Any, units: Any, seed: int, points: Any) -> None:
    """Fill `points[view, n]` with deal `units[view, n]` of those that fit what the seat sees."""
    for row in range(len(views)):
        view = views[row]
        for column in range(units.shape[1]):
            point, unit = points[row, column], units[row, column]
            copy(point, view)
            point.unit, point.key, point.has_minds = unit, derive(seed, unit), 0
            imagine_surely(view.state.public, view.state.private[view.seat], point.key, point.state)


@kernel
def world_points(worlds: Any, seat: int, first: int, seed: int, points: Any) -> None:
    """Fill `points` with the deals from number `first`: each chain's `worlds` in turn."""
    chains, each = worlds.shape
    for row in range(len(points)):
        point, unit = points[row], first + row
        copy(point.state, worlds[unit % chains, unit // chains % each])
        point.unit, point.key, point.seat = unit, derive(seed, unit), seat
        renew_luck(point.state, point.key)


@kernel
def _force(state: AnyState, seat: int, line: Any) -> None:
    """Make the moves of a line, for as long as they are the seat's to make."""
    public = state.public
    for move in line:
        if public.turn != seat or not is_legal(contract.legal(public, state.private[seat]), move):
            return
        _step(state, move)


@kernel
def _finish_hand(state: AnyState, minds: Any, key: int, control: Control) -> int:
    players = state.public.players
    first_player = (state.public.hand_number - control.first_hand) % players
    for player in range(players):
        reset_mind(minds[player], derive(key, -1 - player))
    return play_hand(state, minds, first_player, control)


@kernel
def _finish_match(
    state: AnyState, point: RolloutPoint, minds: Any, control: Control
) -> tuple[int, float]:
    """Play out the match whose hand has just ended. Gives the status, and the share of the win."""
    public = state.public
    opening = blank(state.public)
    seat = point.seat
    key = point.key
    copy(opening.rules, public.rules)
    opening.players, opening.sides, opening.in_match = public.players, public.sides, 1
    while not contract.settle(state):
        if is_last_hand(public):
            return Status.DONE.value, 1 / public.sides
        pass_the_deal(opening, public)
        seat = right_of(public, seat)
        key = derive(key, _NEXT_HAND)
        prepare_deal(state, opening, key)
        contract.deal(state)
        status = _finish_hand(state, minds, key, control)
        if status != Status.DONE:
            return status, np.nan
    return Status.DONE.value, share_of_win(state, seat)


@kernel
def play_lines(
    state: AnyState,
    control: Control,
    points: Any,
    lines: Any,
    minds: Any,
    later_minds: Any,
    endgame: int,
    values: Any,
    facts: Any,
) -> int:
    """Fill `values[point, line]`, and `facts[point, line, seat]` unless that is empty.

    `minds` finish the hand, or the kernel at the address `endgame` does. If there are
    `later_minds`, they finish the match. Both go by the seats of the first hand.
    """
    for row in range(len(points)):
        point = points[row]
        control.unit, control.first_hand = point.unit, point.state.public.hand_number
        for line in range(lines.shape[1]):
            if lines[row, line, 0] == NO_LINE:
                continue
            copy(state, point.state)
            _force(state, point.seat, lines[row, line])
            if endgame:
                call(endgame, (state,))
            if point.has_minds:
                recall_minds(point, minds, lines[row, line, 0] != END_OF_LINE)
                status = play_hand(state, minds, 0, control)
            else:
                status = _finish_hand(state, minds, point.key, control)
            if status != Status.DONE:
                return status
            for seat in range(facts.shape[2]):
                record_hand(state, seat, facts[row, line, seat])
            if len(later_minds) and state.public.in_match:
                status, values[row, line] = _finish_match(state, point, later_minds, control)
                if status != Status.DONE:
                    return status
            else:
                values[row, line] = outlook(state, point.seat)
    return Status.DONE.value

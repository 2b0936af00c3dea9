"""Moments of a hand, each played on from several lines with the same luck.

A roll-out point is a whole state with a key for its random streams. The `find_` and `fill_`
kernels make arrays of them, and `play_lines` plays on from any.
"""

from enum import IntEnum
from typing import Any

from simlib.compiler.calling import call
from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import blank, copy
from simlib.core import bits, wide
from simlib.core.records import Array, Record, array, field
from simlib.core.state import MOST_SEATS, OVER, AnyState, Mind, right_of
from simlib.core.streams import derive
from simlib.engine import contract
from simlib.engine.control import Control
from simlib.engine.hands import (
    hand_key,
    pass_the_deal,
    prepare_deal,
    record_hand,
    reset_mind,
)
from simlib.engine.imagining import imagine_with_retries, reseed_chance
from simlib.engine.loop import play_hand
from simlib.engine.step import ask, choose_move, is_forced, is_legal
from simlib.search.rollouts import hand_value, is_last_hand, share_of_win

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
    """Whether a decision is wanted."""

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
def _deal_hand(state: AnyState, opening: Any, minds: Any, key: int) -> None:
    """Deal, and give the strategies the streams that they would have in a run."""
    prepare_deal(state, opening, key)
    contract.deal(state)
    for seat in range(opening.players):
        reset_mind(minds[seat], derive(derive(key, -1), seat))


@inlined
def _is_wanted(criteria: DecisionCriteria, public: Any) -> bool:
    return bits.has(criteria.phases, public.phase) and bits.has(criteria.seats, public.turn)


@kernel
def _play_to_decision(
    state: AnyState, minds: Any, criteria: DecisionCriteria, control: Control, point: RolloutPoint
) -> None:
    """Play to the first wanted decision. If there is none, the hand is left as over."""
    public, test = state.public, criteria.test
    while public.turn != OVER:
        private = state.private[public.turn]
        moves = contract.legal(public, private)
        verdict = ask(test, public, private, moves) if test.address else FilterVerdict.YES.value
        if verdict == FilterVerdict.NEVER:
            public.turn = OVER
            break
        move = choose_move(control, minds[public.turn], public, private, moves)
        counts = criteria.forced or not is_forced(moves)
        if verdict == FilterVerdict.YES and counts and _is_wanted(criteria, public):
            copy(point.state, state)
            wide.store(point.moves, moves)
            point.seat, point.usual = public.turn, move
            break
        contract.play(state, move)


@kernel
def find_first_decisions(
    state: AnyState,
    control: Control,
    opening: Any,
    minds: Any,
    criteria: DecisionCriteria,
    points: Any,
) -> None:
    """Make a point of the first wanted decision of each unit, counting them in `control.hands`.

    It goes from `control.unit` to `control.end`, or until `points` is full. A unit's first deal is
    played just as that hand of a run is.
    """
    while control.unit < control.end and control.hands < len(points):
        point = points[control.hands]
        for attempt in range(criteria.tries):
            key = hand_key(control.seed, control.unit, attempt)
            _deal_hand(state, opening, minds, key)
            _play_to_decision(state, minds, criteria, control, point)
            if state.public.turn != OVER:
                point.unit, point.key, point.deals = control.unit, key, attempt + 1
                point.has_minds = 0
                control.hands += 1
                break
        control.unit += 1


@kernel
def _save_minds(point: RolloutPoint, minds: Any) -> None:
    point.has_minds = 1
    for seat in range(len(minds)):
        point.streams[seat] = minds[seat].stream
        for word in range(point.plans.shape[1]):
            point.plans[seat, word] = minds[seat].plan[word]


@kernel
def restore_minds(point: RolloutPoint, minds: Any, is_overruled: bool) -> None:
    """Give the strategies their streams and plans at the point. One overruled loses its plan."""
    for seat in range(len(minds)):
        reset_mind(minds[seat], point.streams[seat])
        for word in range(0 if is_overruled and seat == point.seat else point.plans.shape[1]):
            minds[seat].plan[word] = point.plans[seat, word]


@kernel
def find_all_decisions(
    state: AnyState,
    control: Control,
    opening: Any,
    minds: Any,
    criteria: DecisionCriteria,
    points: Any,
) -> None:
    """Like `find_first_decisions`, with a point for every wanted decision of each hand.

    It stops before a hand whose points do not all fit.
    """
    public = state.public
    while control.unit < control.end:
        key = hand_key(control.seed, control.unit, 0)
        found = control.hands
        step = 0
        _deal_hand(state, opening, minds, key)
        while public.turn != OVER:
            private = state.private[public.turn]
            moves = contract.legal(public, private)
            is_point = not is_forced(moves) and _is_wanted(criteria, public)
            if is_point:
                if found == len(points):
                    return
                point = points[found]
                copy(point.state, state)
                wide.store(point.moves, moves)
                point.unit, point.key, point.deals = control.unit, key, 1
                point.seat, point.step = public.turn, step
                _save_minds(point, minds)
            move = choose_move(control, minds[public.turn], public, private, moves)
            if is_point:
                points[found].usual = move
                found += 1
            contract.play(state, move)
            step += 1
        control.hands = found
        control.unit += 1


@kernel
def fill_imagined_points(views: Any, units: Any, seed: int, points: Any) -> None:
    """Fill `points[view, n]` with deal `units[view, n]` of those that fit what the seat sees."""
    for row in range(len(views)):
        view = views[row]
        for column in range(units.shape[1]):
            point, unit = points[row, column], units[row, column]
            copy(point, view)
            point.unit, point.key, point.has_minds = unit, derive(seed, unit), 0
            imagine_with_retries(
                view.state.public, view.state.private[view.seat], point.key, point.state
            )


@kernel
def fill_inferred_points(worlds: Any, seat: int, first: int, seed: int, points: Any) -> None:
    """Fill `points` with the deals from number `first`: each chain's `worlds` in turn."""
    chains, each = worlds.shape
    for row in range(len(points)):
        point, unit = points[row], first + row
        copy(point.state, worlds[unit % chains, unit // chains % each])
        point.unit, point.key, point.seat = unit, derive(seed, unit), seat
        reseed_chance(point.state, point.key)


@kernel
def _play_line(state: AnyState, seat: int, line: Any) -> None:
    """Make the moves of a line, for as long as they are the seat's to make."""
    public = state.public
    for move in line:
        if public.turn != seat or not is_legal(contract.legal(public, state.private[seat]), move):
            return
        contract.play(state, move)


@kernel
def _finish_hand(state: AnyState, minds: Any, key: int, control: Control) -> None:
    players = state.public.players
    first_player = (state.public.hand_number - control.first_hand) % players
    for player in range(players):
        reset_mind(minds[player], derive(key, -1 - player))
    play_hand(state, minds, first_player, control)


@kernel
def _finish_match(state: AnyState, point: RolloutPoint, minds: Any, control: Control) -> float:
    """Play out the match whose hand has just ended. Gives the seat's share of the win."""
    public = state.public
    opening = blank(state.public)
    seat = point.seat
    key = point.key
    copy(opening.rules, public.rules)
    opening.players, opening.sides, opening.in_match = public.players, public.sides, 1
    while not contract.settle(state):
        if is_last_hand(public):
            return 1 / public.sides
        pass_the_deal(opening, public)
        seat = right_of(public, seat)
        key = derive(key, _NEXT_HAND)
        prepare_deal(state, opening, key)
        contract.deal(state)
        _finish_hand(state, minds, key, control)
    return share_of_win(state, seat)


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
) -> None:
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
            _play_line(state, point.seat, lines[row, line])
            if endgame:
                call(endgame, (state,))
            if point.has_minds:
                restore_minds(point, minds, lines[row, line, 0] != END_OF_LINE)
                play_hand(state, minds, 0, control)
            else:
                _finish_hand(state, minds, point.key, control)
            for seat in range(facts.shape[2]):
                record_hand(state, seat, facts[row, line, seat])
            if len(later_minds) and state.public.in_match:
                values[row, line] = _finish_match(state, point, later_minds, control)
            else:
                values[row, line] = hand_value(state, point.seat)

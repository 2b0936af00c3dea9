"""Moments of a hand, each played on from several lines with the same luck.

A roll-out point is a whole state with a key for its random streams. The `find_` and `fill_`
kernels make arrays of them, and `play_lines` plays on from any. All games share these kernels, so
they are given the address of each point, and of a state to play in.
"""

from enum import IntEnum
from typing import Any

from simlib.compiler.calling import call
from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import copy, copy_bytes, record_at
from simlib.core import bits, wide
from simlib.core.records import Array, Record, array, field
from simlib.core.state import MOST_SEATS, OVER, AnyState, Mind, right_of
from simlib.core.streams import derive
from simlib.core.wide import Wide
from simlib.engine import opaque
from simlib.engine.control import Control
from simlib.engine.hands import hand_key, reset_mind, unit_key
from simlib.engine.opaque import GameTable, OpaqueState
from simlib.engine.step import is_forced, is_legal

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
    passes: int = field("How often the deal has passed since player k had seat k")
    is_of_run: int = field("Whether play goes on as in a run, by the next three, and not afresh")
    unit_key: int = field("Names the hands of its match")
    streams: Array = array(MOST_SEATS, "Each player's random stream, before the decision")
    plans: Array = array((MOST_SEATS, 8), "And its plan")


class Outcomes(Record):
    """What came of one line from one point, for the point's seat."""

    value: float = field("In points; in a match, its chance of winning or share of the win", float)
    points: float = field("What the first hand was worth in points", float)
    match_lead: float = field("In a match that was played out, its lead in match score", float)
    hands: int = field("How many more hands that took")


OUTCOMES = Outcomes.dtype()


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


_POINT = RolloutPoint.dtype()


@inlined
def point_at(game: GameTable, address: int) -> RolloutPoint:
    """The fields of the point at an address, where its state comes before them."""
    point: RolloutPoint = record_at(_POINT, address + game.state_bytes)
    return point


@inlined
def player_at(public: Any, seat: int, passes: int) -> int:
    return (seat + passes) % public.players


@kernel
def _deal_hand(
    state: OpaqueState, opening: int, minds: Any, key: int, opener: int, start: int
) -> None:
    """Deal, by the `opener` if there is one, and give the strategies the streams of a run."""
    opaque.prepare_deal(state, opening, key)
    if opener:
        call(opener, (state.address, start))
    else:
        opaque.deal(state)
    for player in range(state.public.players):
        reset_mind(minds[player], derive(derive(key, -1), player))


@inlined
def _is_wanted(criteria: DecisionCriteria, public: Any) -> bool:
    return bits.has(criteria.phases, public.phase) and bits.has(criteria.seats, public.turn)


@inlined
def _keep_decision(state: OpaqueState, moves: Wide, address: int) -> RolloutPoint:
    """Make the point at `address` of the decision that is due."""
    opaque.copy_state(opaque.state_at(state.game, address), state.address)
    point = point_at(state.game, address)
    wide.store(point.moves, moves)
    point.seat = state.public.turn
    return point


@kernel
def _play_to_decision(
    state: OpaqueState, minds: Any, criteria: DecisionCriteria, control: Control, address: int
) -> None:
    """Play to the first wanted decision. If there is none, the hand is left as over."""
    public, test = state.public, criteria.test
    while public.turn != OVER:
        moves = opaque.legal(state)
        verdict = opaque.ask(state, test, moves) if test.address else FilterVerdict.YES.value
        if verdict == FilterVerdict.NEVER:
            public.turn = OVER
            break
        move = opaque.choose_move(state, control, minds[public.turn], moves)
        counts = criteria.forced or not is_forced(moves)
        if verdict == FilterVerdict.YES and counts and _is_wanted(criteria, public):
            _keep_decision(state, moves, address).usual = move
            break
        opaque.play(state, move)


@kernel
def find_first_decisions(
    game: GameTable,
    scratch: int,
    control: Control,
    opening: int,
    minds: Any,
    criteria: DecisionCriteria,
    points: Any,
) -> None:
    """Make a point of the first wanted decision of each unit, counting them in `control.hands`.

    It goes from `control.unit` to `control.end`, or until `points` is full. A unit's first deal is
    played just as that hand of a run is.
    """
    state = opaque.state_at(game, scratch)
    while control.unit < control.end and control.hands < len(points):
        for attempt in range(criteria.tries):
            key = hand_key(control.seed, control.unit, attempt)
            _deal_hand(state, opening, minds, key, 0, 0)
            _play_to_decision(state, minds, criteria, control, points[control.hands])
            if state.public.turn != OVER:
                point = point_at(game, points[control.hands])
                point.unit, point.key, point.deals = control.unit, key, attempt + 1
                point.passes = point.is_of_run = 0
                control.hands += 1
                break
        control.unit += 1


@kernel
def _save_minds(point: RolloutPoint, minds: Any) -> None:
    for player in range(len(minds)):
        point.streams[player] = minds[player].stream
        for word in range(point.plans.shape[1]):
            point.plans[player, word] = minds[player].plan[word]


@kernel
def restore_minds(point: RolloutPoint, minds: Any, is_overruled: bool) -> None:
    """Give the strategies their streams and plans at the point. One overruled loses its plan."""
    mover = (point.seat + point.passes) % len(minds)
    for player in range(len(minds)):
        reset_mind(minds[player], point.streams[player])
        for word in range(0 if is_overruled and player == mover else point.plans.shape[1]):
            minds[player].plan[word] = point.plans[player, word]


@kernel
def _find_in_hand(
    state: OpaqueState,
    control: Control,
    minds: Any,
    criteria: DecisionCriteria,
    points: Any,
    found: int,
) -> int:
    """Play a hand, adding to the `found` points. Gives their number, or -1 if they do not fit."""
    public = state.public
    passes = public.hand_number - control.first_hand
    step = 0
    while public.turn != OVER:
        moves = opaque.legal(state)
        is_point = not is_forced(moves) and _is_wanted(criteria, public)
        if is_point:
            if found == len(points):
                return -1
            point = _keep_decision(state, moves, points[found])
            point.unit, point.unit_key = control.unit, unit_key(control.seed, control.unit)
            point.key = derive(point.unit_key, public.hand_number)
            point.step, point.passes = step, passes
            point.deals = point.is_of_run = 1
            _save_minds(point, minds)
        mind = minds[player_at(public, public.turn, passes)]
        move = opaque.choose_move(state, control, mind, moves)
        if is_point:
            point_at(state.game, points[found]).usual = move
            found += 1
        opaque.play(state, move)
        step += 1
    return found


@kernel
def find_all_decisions(
    game: GameTable,
    scratch: int,
    control: Control,
    opening: int,
    blank_public: int,
    start: int,
    minds: Any,
    criteria: DecisionCriteria,
    points: Any,
    openings: Any,
) -> None:
    """Play units as a run does, with a point for every wanted decision, and count those in
    `control.hands`. `openings` gets the public record before each one's deal.

    It stops before a unit whose points do not all fit.
    """
    state, upcoming = opaque.state_at(game, scratch), opaque.state_at(game, blank_public)
    while control.unit < control.end:
        copy_bytes(upcoming.address, opening, game.public_bytes)
        opener, found = control.opener, control.hands
        while True:
            key = hand_key(control.seed, control.unit, upcoming.public.hand_number)
            _deal_hand(state, upcoming.address, minds, key, opener, start)
            first = found
            found = _find_in_hand(state, control, minds, criteria, points, first)
            if found < 0:
                return
            for place in range(first, found):
                copy_bytes(openings[place], upcoming.address, game.public_bytes)
            if not state.public.in_match or opaque.settle(state) or opaque.is_last_hand(state):
                break
            opaque.pass_the_deal(upcoming, state)
            opener = 0
        control.hands = found
        control.unit += 1


@kernel
def fill_imagined_points(game: GameTable, views: Any, units: Any, seed: int, points: Any) -> None:
    """Fill `points[view, n]` with deal `units[view, n]` of those that fit what the seat sees."""
    for row in range(len(views)):
        seen = point_at(game, views[row])
        view = opaque.view_of(opaque.state_at(game, views[row]), seen.seat)
        for column in range(units.shape[1]):
            point, unit = point_at(game, points[row, column]), units[row, column]
            copy(point, seen)
            point.unit, point.key, point.is_of_run = unit, derive(seed, unit), 0
            opaque.imagine_with_retries(opaque.state_at(game, points[row, column]), view, point.key)


@kernel
def fill_inferred_points(
    game: GameTable, worlds: Any, seat: int, first: int, seed: int, points: Any
) -> None:
    """Fill `points` with the deals from number `first`: each chain's `worlds` in turn."""
    chains, each = worlds.shape
    for row in range(len(points)):
        point, unit = point_at(game, points[row]), first + row
        state = opaque.state_at(game, points[row])
        opaque.copy_state(state, worlds[unit % chains, unit // chains % each])
        point.unit, point.key, point.seat = unit, derive(seed, unit), seat
        opaque.reseed_chance(state, point.key)


@kernel
def _play_line(state: OpaqueState, seat: int, line: Any) -> None:
    """Make the moves of a line, for as long as they are the seat's to make."""
    for move in line:
        if state.public.turn != seat or not is_legal(opaque.legal(state), move):
            return
        opaque.play(state, move)


@kernel
def _finish_hand(state: OpaqueState, minds: Any, key: int, control: Control) -> None:
    players = state.public.players
    first_player = (state.public.hand_number - control.first_hand) % players
    for player in range(players):
        reset_mind(minds[player], derive(key, -1 - player))
    opaque.play_hand(state, minds, first_player, control)


@kernel
def _finish_match(
    state: OpaqueState,
    opening: OpaqueState,
    point: RolloutPoint,
    minds: Any,
    control: Control,
    found: Outcomes,
) -> None:
    """Play out the match whose hand has just ended."""
    public = state.public
    seat = point.seat
    key = point.key
    copy_bytes(opening.address, state.address, state.game.common_offset)  # the rules come first
    opening.public.players, opening.public.sides = public.players, public.sides
    opening.public.in_match = 1
    while not opaque.settle(state):
        if opaque.is_last_hand(state):
            found.value = 1 / public.sides
            return
        found.hands += 1
        opaque.pass_the_deal(opening, state)
        seat = right_of(public, seat)
        if point.is_of_run:
            key = derive(point.unit_key, opening.public.hand_number)
            _deal_hand(state, opening.address, minds, key, 0, 0)
            opaque.play_hand(
                state, minds, player_at(public, 0, point.passes + found.hands), control
            )
        else:
            key = derive(key, _NEXT_HAND)
            opaque.prepare_deal(state, opening.address, key)
            opaque.deal(state)
            _finish_hand(state, minds, key, control)
    found.value = opaque.share_of_win(state, seat)
    found.match_lead = opaque.match_lead(state, seat)


@kernel
def play_lines(
    game: GameTable,
    scratch: int,
    control: Control,
    points: Any,
    lines: Any,
    minds: Any,
    later_minds: Any,
    blank_public: int,
    endgame: int,
    outcomes: Any,
    facts: Any,
) -> None:
    """Fill `outcomes[point, line]`, and `facts[point, line, seat]` unless that is empty.

    `minds` finish the hand, or the kernel at the address `endgame` does. If there are
    `later_minds`, they finish the match, each hand of which opens from `blank_public`. Both go by
    player.
    """
    state, opening = opaque.state_at(game, scratch), opaque.state_at(game, blank_public)
    for row in range(len(points)):
        point = point_at(game, points[row])
        control.unit = point.unit
        control.first_hand = opaque.state_at(game, points[row]).public.hand_number - point.passes
        for line in range(lines.shape[1]):
            if lines[row, line, 0] == NO_LINE:
                continue
            opaque.copy_state(state, points[row])
            _play_line(state, point.seat, lines[row, line])
            if endgame:
                call(endgame, (scratch,))
            if point.is_of_run:
                restore_minds(point, minds, lines[row, line, 0] != END_OF_LINE)
                opaque.play_hand(state, minds, player_at(state.public, 0, point.passes), control)
            else:
                _finish_hand(state, minds, point.key, control)
            for seat in range(facts.shape[2]):
                opaque.record_hand(state, seat, facts[row, line, seat])
            found = outcomes[row, line]
            found.points = opaque.worth(state, point.seat)
            if len(later_minds) and state.public.in_match:
                _finish_match(state, opening, point, later_minds, control, found)
            else:
                found.value = opaque.hand_value(state, point.seat)

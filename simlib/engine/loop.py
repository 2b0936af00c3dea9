"""The bulk loop: many hands or matches of any game, into arrays of rows."""

from enum import IntEnum
from typing import Any

from simlib.compiler.calling import call
from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import blank, copy, record_at
from simlib.core import wide
from simlib.core.records import Record, field
from simlib.core.state import OVER, AnyState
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
    record_match,
    reset_mind,
)
from simlib.engine.move_log import MOVE_LOG, log_move

DEALT, FACE_UP, HELD = range(3)  # the masks kept for each row when cards are asked for


class Status(IntEnum):
    DONE = 0
    STOPPED = 1
    ILLEGAL = 2


class Control(Record):
    """The orders for one chunk, and how far it got."""

    seed: int = field("The run's seed")
    salt: int = field("Gives the strategies other random streams on the same deals")
    opener: int = field("The address of what sets up a fixed first hand, or 0 to deal it")
    first_hand: int = field("The number of that hand in its match")
    unit: int = field("The hand or match being played")
    end: int = field("Stop before this unit")
    stop: int = field("Set by another thread to give up")
    hands: int = field("Rows of hands written")
    decisions: int = field("Moves chosen from two or more")
    forced: int = field("Moves that were the only one")
    move: int = field("The illegal move, if there was one")
    journal: int = field("The address of a `Journal` to keep, or 0")
    move_log: int = field("The address of a `MoveLog` to keep, or 0")
    watcher: int = field("The address of what to call after each hand of a match, or 0")
    finished: int = field("For the watcher: whether that hand ended the match")
    course: int = field("The address of what that keeps")


CONTROL = Control.dtype()


@inlined
def _next_player(player: int, players: int) -> int:
    return player + 1 if player + 1 < players else 0


@kernel
def begin_hand(state: AnyState, upcoming: Any, start: Any, minds: Any, control: Control) -> None:
    """Deal the next hand of `control.unit`. `start` is what `control.opener` needs."""
    key = hand_key(control.seed, control.unit, upcoming.hand_number)
    prepare_deal(state, upcoming, key)
    if control.opener and upcoming.hand_number == control.first_hand:
        call(control.opener, (state, start))
    else:
        contract.deal(state)
    if control.journal:
        journal = contract.journal_at(upcoming, control.journal)
        copy(journal.opening, upcoming)
        copy(journal.dealt, state)
        journal.length = 0
        journal.is_whole = not journal.from_position or upcoming.hand_number != control.first_hand
    if control.move_log:
        record_at(MOVE_LOG, control.move_log).step = 0
    choices = derive(key, -1 - control.salt)
    for player in range(upcoming.players):
        reset_mind(minds[player], derive(choices, player))


@kernel
def note_move(public: Any, address: int, move: int) -> None:
    journal = contract.journal_at(public, address)
    if journal.length < len(journal.moves):
        journal.moves[journal.length] = move
    journal.length += 1


@kernel
def _note(public: Any, control: Control, move: int, choices: int) -> None:
    if control.journal:
        note_move(public, control.journal, move)
    if control.move_log:
        log_move(control.move_log, public, control.unit, move, choices)


@kernel
def play_hand(state: AnyState, minds: Any, first_player: int, control: Control) -> int:
    public = state.public
    while public.turn != OVER:
        private = state.private[public.turn]
        moves = contract.legal(public, private)
        if is_forced(moves):
            move = wide.lowest(moves)
            control.forced += 1
        else:
            player = public.turn + first_player
            mind = minds[player if player < public.players else player - public.players]
            move = ask(mind, public, private, moves)
            control.decisions += 1
            if control.stop or not is_legal(moves, move):
                control.move = move
                return Status.STOPPED.value if control.stop else Status.ILLEGAL.value
        if control.journal | control.move_log:
            _note(public, control, move, wide.size(moves))
        contract.play(state, move)
    return Status.DONE.value


@kernel
def _note_cards(state: AnyState, first_player: int, cards: Any, moment: int) -> None:
    player = first_player
    for seat in range(state.public.players):
        wide.store(cards[player, moment], contract.held(state, seat))
        wide.store(cards[player, FACE_UP], wide.load(state.public.face_up))
        player = _next_player(player, state.public.players)


@kernel
def play_units(
    state: AnyState,
    opening: Any,
    start: Any,
    minds: Any,
    control: Control,
    hands: Any,
    matches: Any,
    cards: Any,
) -> int:
    """Play from `control.unit` to `control.end`, or until the outputs might not hold another.

    `opening` is the public record before the first deal. The outputs have a row for each player;
    `cards` may be empty.
    """
    upcoming = blank(opening)
    players = opening.players
    longest = opening.rules.max_hands if opening.in_match else 1
    first_unit = control.unit
    while control.unit < control.end and control.hands + longest <= len(hands):
        copy(upcoming, opening)
        first_player = 0
        while True:
            begin_hand(state, upcoming, start, minds, control)
            if len(cards):
                _note_cards(state, first_player, cards[control.hands], DEALT)
            status = play_hand(state, minds, first_player, control)
            if status != Status.DONE:
                return status
            if len(cards):
                _note_cards(state, first_player, cards[control.hands], HELD)
            player = first_player
            for seat in range(players):
                record_hand(state, seat, hands[control.hands, player])
                player = _next_player(player, players)
            control.hands += 1
            if not opening.in_match:
                break
            finished = contract.settle(state)
            if control.watcher:
                control.finished = finished
                call(control.watcher, (state, control))
            if finished or upcoming.hand_number + 1 >= longest:
                rows = matches[control.unit - first_unit]
                record_match(state, finished, opening.hand_number, rows)
                break
            pass_the_deal(upcoming, state.public)
            first_player = _next_player(first_player, players)
        control.unit += 1
        if control.move_log:
            log = record_at(MOVE_LOG, control.move_log)
            if 2 * log.length > log.room:
                break
    return Status.DONE.value

"""The bulk loop: many hands or matches of any game, into arrays of rows."""

from typing import Any

from simlib.compiler.calling import call
from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import address, blank, copy, record_at
from simlib.core import wide
from simlib.core.state import OVER, AnyState
from simlib.core.streams import derive
from simlib.engine import contract
from simlib.engine.control import Control
from simlib.engine.hands import (
    hand_key,
    pass_the_deal,
    prepare_deal,
    record_hand,
    record_match,
    reset_mind,
)
from simlib.engine.move_log import MOVE_LOG, log_move
from simlib.engine.step import choose_move

DEALT, FACE_UP, HELD = range(3)  # the masks kept for each row when cards are asked for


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
def add_to_journal(public: Any, journal_address: int, move: int) -> None:
    journal = contract.journal_at(public, journal_address)
    if journal.length < len(journal.moves):
        journal.moves[journal.length] = move
    journal.length += 1


@kernel
def _record_move(public: Any, control: Control, move: int, choices: int) -> None:
    if control.journal:
        add_to_journal(public, control.journal, move)
    if control.move_log:
        log_move(control.move_log, public, address(public), control.unit, move, choices)


@kernel
def play_hand(state: AnyState, minds: Any, first_player: int, control: Control) -> None:
    public = state.public
    while public.turn != OVER:
        private = state.private[public.turn]
        moves = contract.legal(public, private)
        player = public.turn + first_player
        mind = minds[player if player < public.players else player - public.players]
        move = choose_move(control, mind, public, private, moves)
        if control.journal | control.move_log:
            _record_move(public, control, move, wide.size(moves))
        contract.play(state, move)


@kernel
def _record_cards(state: AnyState, first_player: int, cards: Any, moment: int) -> None:
    player = first_player
    for seat in range(state.public.players):
        wide.store(cards[player, moment], contract.held(state, seat))
        wide.store(cards[player, FACE_UP], wide.load(state.public.face_up))
        player = _next_player(player, state.public.players)


@kernel
def _record_standings(opening: Any, first_player: int, rows: Any) -> None:
    player = first_player
    for seat in range(opening.players):
        copy(rows[player].standing, opening.standing[seat])
        rows[player].seat = seat
        player = _next_player(player, opening.players)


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
    standings: Any,
) -> None:
    """Play from `control.unit` to `control.end`, or until the outputs might not hold another.

    `opening` is the public record before the first deal. The outputs have a row for each player;
    `cards` and `standings` may be empty.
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
                _record_cards(state, first_player, cards[control.hands], DEALT)
            play_hand(state, minds, first_player, control)
            if len(cards):
                _record_cards(state, first_player, cards[control.hands], HELD)
            player = first_player
            for seat in range(players):
                record_hand(state, seat, hands[control.hands, player])
                player = _next_player(player, players)
            control.hands += 1
            if not opening.in_match:
                break
            if len(standings):
                _record_standings(upcoming, first_player, standings[control.hands - 1])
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

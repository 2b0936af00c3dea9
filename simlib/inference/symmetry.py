"""Suits that the rules treat alike, and the *twin* of a hand, in which they are exchanged.

Strategies break ties by suit, and people do not. Asked in a random twin, a strategy has no
favourite suit. The exchanges are found by trial, so a game needs no code for them.
"""

from itertools import permutations, product
from typing import Any

import numpy as np

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import (
    record_at,
    stack_space,
)
from simlib.core import bits, wide
from simlib.core.chance import LOG
from simlib.core.records import Array, Record, array, at, clone, field, new
from simlib.core.setup import Setup
from simlib.core.state import MOST_PHASES, OVER, Mind
from simlib.core.streams import below, derive, pick
from simlib.core.wide import Wide
from simlib.engine import opaque
from simlib.engine.entry_points import shared
from simlib.engine.hands import reset_mind
from simlib.engine.opaque import GameTable, OpaqueState
from simlib.engine.step import is_forced, is_legal

_TRIAL_HANDS = 60
_LONGEST_TRIAL = 200  # moves


class Exchange(Record):
    """One way of exchanging suits."""

    to: Array = array(128, "What each card becomes", np.int8)
    back: Array = array(128, "And the reverse", np.int8)


class Symmetry(Record):
    """All the exchanges that make no difference to a game."""

    exchanges: int = field("The address of each `Exchange`, and then of its mirror image")
    count: int = field("How many such pairs there are; 1 if no suits are alike")
    card_moves: Array = array((MOST_PHASES, 2), "By phase, the moves that are cards, as a mask")


EXCHANGE, SYMMETRY = Exchange.dtype(), Symmetry.dtype()
_EXCHANGE_BYTES = EXCHANGE.itemsize


@inlined
def exchange_at(symmetry: Symmetry, key: int, is_mirrored: int) -> Exchange:
    """The exchange that `key` picks. Its mirror image puts the suits in the opposite order."""
    number = 2 * (bits.shift_down(derive(key, 0), 1) % symmetry.count) + is_mirrored
    exchange: Exchange = record_at(EXCHANGE, symmetry.exchanges + number * _EXCHANGE_BYTES)
    return exchange


@inlined
def _card_moves(symmetry: Symmetry, phase: int) -> Wide:
    return wide.load(symmetry.card_moves[phase]) if 0 <= phase < MOST_PHASES else wide.EMPTY


@inlined
def exchange_move(symmetry: Symmetry, phase: int, move: int, table: Any) -> int:
    """What a move becomes. `table` is an exchange's `to` or its `back`."""
    return int(table[move]) if is_legal(_card_moves(symmetry, phase), move) else move


@kernel
def exchange_moves(symmetry: Symmetry, phase: int, moves: Wide, exchange: Exchange) -> Wide:
    found = wide.EMPTY
    while not wide.is_empty(moves):
        found = wide.add(found, exchange_move(symmetry, phase, wide.lowest(moves), exchange.to))
        moves = wide.without_lowest(moves)
    return found


@kernel
def _stack_like(twin: OpaqueState, state: OpaqueState, exchange: Exchange) -> None:
    """Stack the twin's pack with the exchanges of the cards that `state` has drawn."""
    chance, drawn = opaque.chance_of(twin), opaque.chance_of(state)
    chance.stacked = min(drawn.drawn, LOG)
    for slot in range(chance.drawn, chance.stacked):
        chance.log[slot] = exchange.to[drawn.log[slot]]


@kernel
def deal_twin(twin: OpaqueState, state: OpaqueState, opening: int, exchange: Exchange) -> None:
    """Deal the twin of a state that has just been dealt."""
    opaque.prepare_deal(twin, opening, 0)
    _stack_like(twin, state, exchange)
    opaque.deal(twin)


@kernel
def play_twin(
    twin: OpaqueState, state: OpaqueState, symmetry: Symmetry, exchange: Exchange, move: int
) -> bool:
    """Follow a move that has just been made in `state`. Is the twin still in step with it?"""
    if twin.public.turn == OVER:
        return False
    move = exchange_move(symmetry, twin.public.phase, move, exchange.to)
    if not is_legal(opaque.legal(twin), move):
        return False
    _stack_like(twin, state, exchange)
    opaque.play(twin, move)
    return twin.public.turn == state.public.turn and twin.public.phase == state.public.phase


@kernel
def _plays_alike(
    state: OpaqueState, twin: OpaqueState, symmetry: Symmetry, exchange: Exchange, mind: Mind
) -> bool:
    """Play a hand, mostly by a strategy. Does its twin go the same way throughout?"""
    public = state.public
    if public.turn != twin.public.turn:
        return False
    for step in range(_LONGEST_TRIAL):
        if public.turn == OVER or opaque.chance_of(state).drawn > LOG // 2:
            break
        moves = opaque.legal(state)
        if exchange_moves(symmetry, public.phase, moves, exchange) != opaque.legal(twin):
            return False
        reset_mind(mind, derive(mind.stream, step))
        move = opaque.ask(state, mind, moves) if below(mind, 4) and not is_forced(moves) else -1
        move = move if is_legal(moves, move) else pick(mind, moves)
        opaque.play(state, move)
        if not play_twin(twin, state, symmetry, exchange, move):
            return False
    differences = 0
    for seat in range(public.players):
        differences |= public.score[seat] ^ twin.public.score[seat]
    return differences == 0


@kernel
def _is_symmetry(
    game: GameTable, opening: int, symmetry: Symmetry, exchange: Exchange, mind: Mind
) -> bool:
    state = opaque.state_at(game, stack_space(game.state_bytes))
    twin = opaque.state_at(game, stack_space(game.state_bytes))
    for hand in range(_TRIAL_HANDS):
        mind.stream = derive(1, hand)
        opaque.prepare_deal(state, opening, derive(0, hand))
        opaque.deal(state)
        deal_twin(twin, state, opening, exchange)
        if not _plays_alike(state, twin, symmetry, exchange, mind):
            return False
    return True


def _exchange_records(tables: np.ndarray) -> np.ndarray:
    exchanges = np.zeros(tables.shape[:-1], EXCHANGE)
    exchanges["to"], exchanges["back"] = tables, np.argsort(tables, axis=-1)
    return exchanges


class SuitSymmetry:
    """Finds and keeps a game's `Symmetry`, which is its `record`, by trying it with a strategy."""

    def __init__(self, setup: Setup, strategy: Mind) -> None:
        self._setup, self._strategy = setup, clone(strategy)
        self.record = new(SYMMETRY)
        names = setup.pack.names
        self.record.card_moves = setup.moves_by_phase(
            lambda move: move.card == names[move.number or 0]
        )
        groups = [self._exchanges_of(np.array(suits)) for suits in setup.pack.suits]
        pairs = []
        for parts in product(*groups):
            table = mirror = np.arange(128)
            for group, part in zip(groups, parts, strict=True):
                table, mirror = part[table], group[-1][part[mirror]]
            pairs.append((table, mirror))
        self._exchanges = _exchange_records(np.array(pairs))
        self.record.exchanges, self.record.count = self._exchanges.ctypes.data, len(pairs)

    def _exchanges_of(self, suits: np.ndarray) -> list[np.ndarray]:
        """Those of these suits that make no difference. The last changes their order most."""
        setup, found = self._setup, list[np.ndarray]()
        opening = setup.blank_state().public
        is_symmetry = shared(setup.game, _is_symmetry)
        for order in permutations(range(len(suits))):
            table = np.arange(128)
            table[suits] = suits[list(order)]
            keeps_pack = {*table[list(setup.pack.cards)]} == {*setup.pack.cards}
            exchange = _exchange_records(table[None])[0]
            if not found or (
                keeps_pack and is_symmetry(at(opening), self.record, exchange, self._strategy)
            ):
                found.append(table)
        return found

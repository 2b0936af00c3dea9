"""The strategy that a trained network plays, for every game.

It is given the numbers of its seat's view, and of each legal move. Among those is whether its
teacher, the game's usual strategy, would make that move. It makes the move with the best score.
"""

from functools import cache
from typing import Any

import numpy as np

from simlib.compiler.calling import call
from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import address, integer_at, record_at, uninitialised_record
from simlib.core import wide
from simlib.core.game import Game
from simlib.core.records import Array, Kind, Record, array, field
from simlib.core.state import MIND, MOST_PHASES, Mind
from simlib.core.wide import Wide
from simlib.engine.opaque import GAME_TABLE, OpaqueView, view_at
from simlib.engine.step import ask_in_place_of
from simlib.inputs.errors import InputError
from simlib.learning.network.encoder import (
    SPARSE_VECTOR,
    Encoder,
    Part,
    Source,
    SparseVector,
    add_entry,
    encode,
    locate,
    reader_at,
    view_parts,
)
from simlib.learning.network.layers import (
    MOVE_UNITS,
    MOVES,
    TABLES,
    VIEW_UNITS,
    forward_move,
    forward_view,
)

ENCODER_VERSION = 1  # raise it if a number ever changes its meaning, and keep the old one working
NOTES_NAME = "notes"  # which begins the name of each input from a game's features
_NOTE_WORDS = 1024
_TEACHER_INPUTS = (
    MOST_PHASES * MOVES
)  # the first of a move's numbers after those that say which it is
_SET_INPUTS = _TEACHER_INPUTS + MOST_PHASES


class Network(Record):
    """What the kernels need to play a network: its weights, its teacher and its readers."""

    tables: Any
    value_tables: Any
    teacher: Mind
    value_scale: float = field("The points in one unit of the value", np.float64)
    margin: float = field("How much better than the teacher's a move must score", np.float64)
    solution: int = field("The address of the game's `solution`, or 0")
    describe: int = field("The address of the kernel that fills in its notes, or 0")
    note_words: int = field("The size of those notes")
    view_readers: Array = array(2, "The address of the readers of the view, and their number")
    set_readers: Array = array(2, "The same for the readers of sets of cards")
    move_readers: Array = array(2, "The same for the readers of arrays indexed by move")
    always: int = field("The place of the view's number that is always 1")


NETWORK = Network.dtype(tables=TABLES, value_tables=TABLES, teacher=MIND)
NOTES = Record.dtype(words=(np.int64, (_NOTE_WORDS,)))


class Inputs:
    """The readers for a game's networks, and the names of the numbers that they give."""

    def __init__(self, game: Game, with_features: bool) -> None:
        parts = view_parts(game)
        self.game = game
        self.features = features = game.features if with_features else None
        self.note_words = 0
        if features:
            notes = features.notes.dtype()
            parts = [part._replace(with_cards=not features.replaces_cards) for part in parts]
            parts.append(Part(Source.NOTES, features.notes, notes, NOTES_NAME))
            self.note_words = -(-notes.itemsize // 8)
        if self.note_words > _NOTE_WORDS:
            raise InputError(f"the notes of {game.name} take over {8 * _NOTE_WORDS:,} bytes")
        view, by_move = Encoder(game, parts), Encoder(game, parts, by_move=True)
        is_set = view.readers["kind"] == Kind.CARDS
        self.view_readers = view.readers
        self.set_readers = view.readers.compress(is_set)
        self.view_names = [*view.names, "always"]
        self.move_names = [
            *(f"move {move} in phase {p}" for p in range(MOST_PHASES) for move in range(MOVES)),
            *(f"the teacher's in phase {phase}" for phase in range(MOST_PHASES)),
            *(f"in {name}" for name, kept in zip(view.fields, is_set, strict=True) if kept),
        ]
        self.move_readers = by_move.readers
        self.move_readers["first"] += len(self.move_names)
        self.move_names += by_move.names


inputs_of = cache(Inputs)


@kernel
def encode_view(
    net: Network, view: OpaqueView, moves: Wide, notes: Any, inputs: SparseVector
) -> None:
    """Fill in the game's `notes`, and add the view's inputs to `inputs`."""
    for word in range(net.note_words):
        notes.words[word] = 0
    if net.describe:
        call(net.describe, (view.public_address, view.private_address, moves, notes))
    add_entry(inputs, net.always, 1.0)
    encode(net.view_readers[0], net.view_readers[1], view, address(notes), 0, inputs)


@kernel
def encode_move(
    net: Network,
    view: OpaqueView,
    notes: Any,
    move: int,
    teacher_move: int,
    inputs: SparseVector,
) -> None:
    """Add one move's inputs to `inputs`. `teacher_move` is the teacher's move."""
    phase = min(max(view.public.phase, 0), MOST_PHASES - 1)
    add_entry(inputs, phase * MOVES + move, 1.0)
    if move == teacher_move:
        add_entry(inputs, _TEACHER_INPUTS + phase, 1.0)
    for number in range(net.set_readers[1]):
        reader = reader_at(net.set_readers[0], number)
        record, index = locate(reader, view, address(notes), 0)
        if index >= 0 and move < min(reader.cards, 64 * reader.high):
            at = record + reader.offset + index * reader.stride + 8 * (move >> 6)
            if integer_at(at, reader.bytes) >> (move & 63) & 1:
                add_entry(inputs, _SET_INPUTS + number, 1.0)
    encode(net.move_readers[0], net.move_readers[1], view, address(notes), move, inputs)


@inlined
def teachers_move(net: Network, view: OpaqueView, moves: Wide, mind: Mind) -> int:
    """The move that the teacher would make, with the seat's own stream and plan."""
    return ask_in_place_of(net.teacher, mind, view.public_address, view.private_address, moves)


@inlined
def forget_plan(mind: Mind) -> None:
    for word in range(len(mind.plan)):
        mind.plan[word] = 0


SCORES = Record.dtype(by_move=(np.float64, (MOVES,)))


@kernel
def score_moves(
    net: Network,
    view: OpaqueView,
    moves: Wide,
    teacher_move: int,
    notes: Any,
    inputs: SparseVector,
    scores: Any,
) -> int:
    """Fill in `scores` and give the best move. The view's inputs are left in `inputs`."""
    seen, units = uninitialised_record(VIEW_UNITS), uninitialised_record(MOVE_UNITS)
    inputs.length = 0
    encode_view(net, view, moves, notes, inputs)
    places = address(inputs.places)
    amounts = address(inputs.amounts)
    first = inputs.length
    forward_view(net.tables, places, amounts, first, seen)
    best, most = teacher_move, -np.inf
    while not wide.is_empty(moves):
        move = wide.lowest(moves)
        moves = wide.without_lowest(moves)
        encode_move(net, view, notes, move, teacher_move, inputs)
        count, inputs.length = inputs.length - first, first
        score = forward_move(
            net.tables, seen, move, places + 4 * first, amounts + 4 * first, count, units
        )
        scores.by_move[move] = score
        score += net.margin if move == teacher_move else 0.0
        if score > most:
            best, most = move, score
    return best


@inlined
def solved_move(net: Network, view: OpaqueView, moves: Wide, mind: Mind) -> int:
    """The move that the game's `solution` gives, or -1 if there is none."""
    if not net.solution:
        return -1
    return call(net.solution, (view.public_address, view.private_address, moves, mind))


@kernel
def score_with_network(public: int, private: int, moves: Wide, mind: Mind, scores: Any) -> int:
    """Fill in `scores` as the network has them, with the margin of the teacher's move."""
    view = view_at(record_at(GAME_TABLE, mind.game), public, private)
    net = record_at(NETWORK, mind.network)
    teacher_move = teachers_move(net, view, moves, mind)
    notes, inputs = uninitialised_record(NOTES), uninitialised_record(SPARSE_VECTOR)
    best = score_moves(net, view, moves, teacher_move, notes, inputs, scores)
    scores.by_move[teacher_move & MOVES - 1] += net.margin
    return best


@kernel
def play_network(public: int, private: int, moves: Wide, mind: Mind) -> int:
    view = view_at(record_at(GAME_TABLE, mind.game), public, private)
    net = record_at(NETWORK, mind.network)
    move = solved_move(net, view, moves, mind)
    if move >= 0:
        return move
    teacher_move = teachers_move(net, view, moves, mind)
    scratch = (
        uninitialised_record(NOTES),
        uninitialised_record(SPARSE_VECTOR),
        uninitialised_record(SCORES),
    )
    move = score_moves(net, view, moves, teacher_move, scratch[0], scratch[1], scratch[2])
    if move != teacher_move:
        forget_plan(mind)
    return move

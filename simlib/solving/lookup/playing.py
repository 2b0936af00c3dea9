"""The strategy that plays from a solution's table, for every game."""

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import (
    record_at,
    stack_space,
    uninitialised_record,
    word_at,
)
from simlib.core.records import Record, field
from simlib.core.state import MIND, OVER, Mind
from simlib.core.streams import derive, fraction, pick
from simlib.core.wide import Wide
from simlib.engine import opaque
from simlib.engine.opaque import GAME_TABLE, GameTable
from simlib.engine.step import ask_in_place_of
from simlib.solving.lookup.keys import CELL, CHOICE, KEYING, Keying, read_choice
from simlib.solving.lookup.table import INDEX, ROW, Index, Row, find

_CELL_BYTES = CELL.itemsize
_PROBE_HANDS, _PROBE_MOVES = 64, 200


class Book(Record):
    """What the kernel needs to play a solution."""

    keying: Keying
    index: Index
    fallback: Mind  # which plays wherever the table has no row
    settings: int = field("The address of a `Cell` for each rule that it was solved under")
    wanted: int = field("The address of their values")
    setting_count: int = field("How many there are")


BOOK = Book.dtype(keying=KEYING, index=INDEX, fallback=MIND)


@inlined
def _is_solved_table(book: Book, public: int) -> bool:
    differences = 0
    for number in range(book.setting_count):
        cell = record_at(CELL, book.settings + number * _CELL_BYTES)
        differences |= word_at(public + cell.offset, 0) ^ word_at(book.wanted, number)
    return differences == 0


@inlined
def draw_action(row: Row, count: int, dice: float) -> int:
    """By the chances in a row's first values. `dice` is from 0 to 1."""
    last = 0
    for action in range(count):
        if row.values[action] > 0:
            last = action
            dice -= row.values[action]
            if dice < 0:
                break
    return last


@kernel
def play_solution(public: int, private: int, moves: Wide, mind: Mind) -> int:
    game, book = record_at(GAME_TABLE, mind.game), record_at(BOOK, mind.book)
    if _is_solved_table(book, public):
        choice, view = uninitialised_record(CHOICE), opaque.view_at(game, public, private)
        read_choice(book.keying, game, view, moves, mind.journal, choice)
        if choice.key and choice.count == 1:
            return choice.moves[0] + 0
        at = find(book.index, choice.key) or find(book.index, choice.view_key)
        if at:
            count = min(choice.count, record_at(ROW, at).count)
            return choice.moves[draw_action(record_at(ROW, at), count, fraction(mind))] + 0
    return ask_in_place_of(book.fallback, mind, public, private, moves)


@kernel
def probe(game: GameTable, keying: Keying, opening: int, dice: Mind) -> int:
    """A hash of the keys and results of some random hands, which an edit to the game changes."""
    state = opaque.state_at(game, stack_space(game.state_bytes))
    choice, total = uninitialised_record(CHOICE), 0
    for hand in range(_PROBE_HANDS):
        opaque.prepare_deal(state, opening, derive(0, hand))
        opaque.deal(state)
        for _ in range(_PROBE_MOVES):
            if state.public.turn == OVER:
                total = derive(total, state.public.score[0] - 1000 * state.public.score[1])
                break
            moves = opaque.legal(state)
            read_choice(keying, game, opaque.view_of(state, state.public.turn), moves, 0, choice)
            total = derive(total, choice.key)
            opaque.play(state, pick(dice, moves))
    return total

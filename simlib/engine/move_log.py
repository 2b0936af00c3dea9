"""A row for every move, written by the compiled loop."""

from typing import Any

import numpy as np

from simlib.compiler.kernels import kernel
from simlib.compiler.memory import integer_at, record_at
from simlib.core.records import Array, Record, array, field

MOST_COLUMNS = 16  # of a game's own


class MoveRow(Record):
    unit: int = field("The hand or match")
    step: int = field("Moves already made in the hand", np.int32)
    hand: int = field("The hand's number in its match", np.int32)
    seat: int = field("Whose move it is", np.int8)
    phase: int = field("The kind of move", np.int8)
    move: int = field("Its number", np.int8)
    choices: int = field("How many were legal", np.int16)
    own: Array = array(MOST_COLUMNS, "The game's own columns. A row has room only for those in use")


class MoveLog(Record):
    rows: int = field("The address of the first row")
    row_bytes: int = field("The size of each")
    room: int = field("How many fit")
    length: int = field("Moves made, which may be more than fit")
    step: int = field("Those of them in this hand")
    columns: int = field("How many of the game's own there are")
    offsets: Array = array(MOST_COLUMNS, "Where each lies in `public`")
    sizes: Array = array(MOST_COLUMNS, "And its bytes")


MOVE_ROW = MoveRow.dtype()
MOVE_LOG = MoveLog.dtype()


@kernel
def log_move(log_address: int, public: Any, start: int, unit: int, move: int, choices: int) -> None:
    """Add a move to the log, before it is made. The whole of `public` begins at `start`."""
    log = record_at(MOVE_LOG, log_address)
    if log.length < log.room:
        row = record_at(MOVE_ROW, log.rows + log.length * log.row_bytes)
        row.unit, row.step, row.hand = unit, log.step, public.hand_number
        row.seat = public.turn
        row.phase = public.phase
        row.move = move
        row.choices = choices
        for column in range(log.columns):
            row.own[column] = integer_at(start + log.offsets[column], log.sizes[column])
    log.length += 1
    log.step += 1

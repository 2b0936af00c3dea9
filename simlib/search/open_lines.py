"""The lines that are open at a roll-out point. `engine.lines` says where each ends."""

from typing import Any

from simlib.compiler.kernels import kernel
from simlib.compiler.memory import record_at
from simlib.core import wide
from simlib.core.records import Array, Record, array, field
from simlib.engine import opaque
from simlib.engine.control import Control
from simlib.engine.lines import LONGEST, LineContext, line_goes_on
from simlib.engine.move_log import MOVE_LOG, log_move
from simlib.engine.opaque import GameTable, OpaqueState
from simlib.search.points import END_OF_LINE, player_at, point_at, restore_minds


class PartialLine(Record):
    """A line as far as it has been worked out."""

    owner: int = field("The place of its roll-out point")
    length: int = field("Its moves so far")
    moves: Array = array(LONGEST, "Those moves, and then END_OF_LINE", "int8")
    onward: Array = array(2, "The legal moves after them; none if the line is at its end")
    outcome: int = field("A hash of the state after them, which lines in another order may share")


PARTIAL_LINE = PartialLine.dtype()


@kernel
def _find_continuation(
    state: OpaqueState, point: int, line: PartialLine, context: LineContext
) -> None:
    """Play the line into `state`, and fill in its `onward` and `outcome`."""
    onward = wide.EMPTY
    if line_goes_on(state.game, state.address, point, line.moves, line.length, context):
        onward = opaque.legal(state)
    wide.store(line.onward, onward)
    line.outcome = opaque.hash_state(state)


@kernel
def find_continuations(
    game: GameTable, scratch: int, control: Control, points: Any, lines: Any, context: LineContext
) -> None:
    """Fill in each line's `onward` and `outcome`. It is quickest with a point's lines together."""
    state = opaque.state_at(game, scratch)
    for row in range(len(lines)):
        _find_continuation(state, points[lines[row].owner], lines[row], context)


@kernel
def complete_lines(
    game: GameTable,
    scratch: int,
    control: Control,
    points: Any,
    lines: Any,
    context: LineContext,
    minds: Any,
) -> None:
    """Let the strategy finish each line. An empty one becomes the line that it really took."""
    state = opaque.state_at(game, scratch)
    for row in range(len(lines)):
        line = lines[row]
        start = points[line.owner]
        point = point_at(game, start)
        control.unit = point.unit
        control.first_hand = opaque.state_at(game, start).public.hand_number - point.passes
        restore_minds(point, minds, line.length > 0)
        if line.length:
            _find_continuation(state, start, line, context)
        else:
            opaque.copy_state(state, start)
            wide.store(line.onward, wide.load(point.moves))
        while not wide.is_empty(wide.load(line.onward)):
            moves = wide.load(line.onward)
            mind = minds[player_at(state.public, point.seat, point.passes)]
            line.moves[line.length] = opaque.choose_move(state, control, mind, moves)
            line.length += 1
            _find_continuation(state, start, line, context)


@kernel
def log_lines(game: GameTable, scratch: int, control: Control, points: Any, lines: Any) -> None:
    """Write each line's moves in the log, so that they can be named."""
    state = opaque.state_at(game, scratch)
    for row in range(len(lines)):
        opaque.copy_state(state, points[lines[row].owner])
        record_at(MOVE_LOG, control.move_log).step = 0
        for move in lines[row].moves:
            if move == END_OF_LINE:
                break
            log_move(control.move_log, state.public, scratch, row, move, 0)
            opaque.play(state, move)

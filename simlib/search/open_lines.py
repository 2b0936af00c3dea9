"""The lines that are open at a fork point: moves that a seat makes before it learns anything new.

A line goes on only if it would on several imagined deals too, so that where it ends says nothing
of the hidden cards.
"""

from typing import Any

from simlib.compiler.kernels import kernel
from simlib.compiler.memory import blank, copy, record_at
from simlib.core import wide
from simlib.core.records import Array, Record, array, field
from simlib.core.state import AnyState
from simlib.core.streams import derive
from simlib.engine import contract
from simlib.engine.hands import ask, is_forced, is_legal
from simlib.engine.hashing import hash_record
from simlib.engine.imagining import imagine_surely
from simlib.engine.loop import Control, Status
from simlib.engine.move_log import MOVE_LOG, log_move
from simlib.search.points import END_OF_LINE, RolloutPoint, recall_minds

WORLDS = 6
LONGEST = 60  # moves in a line
_IMAGINED = -1000  # the first child of a point's key that names an imagined deal


class PartialLine(Record):
    """A line as far as it has been worked out."""

    owner: int = field("The place of its fork point")
    length: int = field("Its moves so far")
    moves: Array = array(LONGEST, "Those moves, and then END_OF_LINE", "int8")
    onward: Array = array(2, "The legal moves after them; none if the line is at its end")
    outcome: int = field("A hash of the state after them, which lines in another order may share")


PARTIAL_LINE = PartialLine.dtype()


@kernel
def _after(state: AnyState, start: AnyState, line: PartialLine, seat: int) -> int:
    """Play the line. Gives a hash of the seat's view if it then moves on with no card drawn."""
    copy(state, start)
    for place in range(line.length):
        contract.play(state, line.moves[place])
    if state.public.turn != seat or state.hidden.chance.drawn != start.hidden.chance.drawn:
        return 0
    return hash_record(state.private[seat], hash_record(state.public, 1))


@kernel
def _find_continuation(
    state: AnyState, point: RolloutPoint, line: PartialLine, worlds: Any, imagined: int
) -> int:
    """Fill in where a line leads. It takes and gives the point whose deals `worlds` hold."""
    seat, start = point.seat, point.state
    view = _after(state, start, line, seat)
    line.outcome = hash_record(state, 1)
    wide.store(line.onward, wide.EMPTY)
    if not view or line.length == LONGEST:
        return imagined
    for world in range(0 if imagined == line.owner else WORLDS):
        key = derive(derive(point.key, _IMAGINED - world), point.step)
        imagine_surely(start.public, start.private[seat], key, worlds[world])
    trial = blank(state)
    for world in range(WORLDS):
        if _after(trial, worlds[world], line, seat) != view:
            return line.owner
    wide.store(line.onward, contract.legal(state.public, state.private[seat]))
    return line.owner


@kernel
def find_continuations(
    state: AnyState, control: Control, points: Any, lines: Any, worlds: Any
) -> int:
    """Fill in `onward` and `outcome`. `lines` are in the order of their points."""
    imagined = -1
    for row in range(len(lines)):
        imagined = _find_continuation(state, points[lines[row].owner], lines[row], worlds, imagined)
    return Status.DONE.value


@kernel
def complete(
    state: AnyState, control: Control, points: Any, lines: Any, worlds: Any, minds: Any
) -> int:
    """Let the strategy finish each line. An empty one becomes the line that it really took."""
    imagined = -1
    for row in range(len(lines)):
        line, point = lines[row], points[lines[row].owner]
        control.unit = point.unit
        recall_minds(point, minds, line.length > 0)
        if line.length:
            imagined = _find_continuation(state, point, line, worlds, imagined)
        else:
            copy(state, point.state)
            wide.store(line.onward, wide.load(point.moves))
        while not wide.is_empty(wide.load(line.onward)):
            moves = wide.load(line.onward)
            move = wide.lowest(moves)
            if not is_forced(moves):
                move = ask(minds[point.seat], state.public, state.private[point.seat], moves)
            if control.stop or not is_legal(moves, move):
                control.move = move
                return Status.STOPPED.value if control.stop else Status.ILLEGAL.value
            line.moves[line.length] = move
            line.length += 1
            imagined = _find_continuation(state, point, line, worlds, imagined)
    return Status.DONE.value


@kernel
def log_lines(state: AnyState, control: Control, points: Any, lines: Any) -> int:
    """Write each line's moves in the log, so that they can be named."""
    for row in range(len(lines)):
        copy(state, points[lines[row].owner].state)
        record_at(MOVE_LOG, control.move_log).step = 0
        for move in lines[row].moves:
            if move == END_OF_LINE:
                break
            log_move(control.move_log, state.public, row, move, 0)
            contract.play(state, move)
    return Status.DONE.value

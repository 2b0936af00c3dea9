"""The step of every loop that plays: ask a strategy for its move, and check it.

Run such a loop inside `strategy_errors.blaming`, which words what these kernels raise.
"""

from typing import Any

from simlib.compiler.calling import call
from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import blank, copy
from simlib.core import wide
from simlib.core.state import Mind
from simlib.core.streams import pick
from simlib.core.wide import Wide
from simlib.engine.control import Control, HaltedError

AT_RANDOM = 0  # in place of an address: so small a strategy is not worth a call


class IllegalMoveError(ValueError):
    """A strategy's move was illegal. It is in `Control.move`: a kernel's message is fixed."""


@inlined
def random_move(public: Any, private: Any, moves: Wide, mind: Mind) -> int:
    return pick(mind, moves)


@inlined
def is_forced(moves: Wide) -> bool:
    return wide.size(moves) == 1


@inlined
def is_legal(moves: Wide, move: int) -> bool:
    return 0 <= move < 128 and wide.has(moves, move)


@inlined
def ask(mind: Mind, public: Any, private: Any, moves: Wide) -> int:
    """The strategy's answer, unchecked."""
    if mind.address == AT_RANDOM:
        return random_move(public, private, moves, mind)
    return call(mind.address, (public, private, moves, mind))


@kernel
def ask_in_place_of(other: Mind, mind: Mind, public: int, private: int, moves: Wide) -> int:
    """The move that another strategy would make, with this one's stream and plan."""
    stand_in = blank(mind)
    copy(stand_in, other)
    stand_in.stream = mind.stream
    for word in range(len(mind.plan)):
        stand_in.plan[word] = mind.plan[word]
    move = ask(stand_in, public, private, moves)
    mind.stream = stand_in.stream
    for word in range(len(mind.plan)):
        mind.plan[word] = stand_in.plan[word]
    return move


@inlined
def check_move(control: Control, moves: Wide, move: int) -> None:
    """Raise if the move is illegal, or if the work was stopped while it was being chosen."""
    if control.stop:
        raise HaltedError
    if not is_legal(moves, move):
        control.was_illegal = 1
        control.move = move
        raise IllegalMoveError("a strategy made an illegal move")


@inlined
def _choose_at_random(control: Control, mind: Mind, moves: Wide) -> int:
    """With no branch on whether the move is forced, which nothing could predict."""
    before, forced = mind.stream, int(is_forced(moves))
    move = pick(mind, moves)
    mind.stream ^= (mind.stream ^ before) & -forced  # a forced move uses no luck
    control.forced += forced
    control.decisions += 1 - forced
    if control.stop or wide.is_empty(moves):
        check_move(control, moves, move)
    return move


@inlined
def choose_move(control: Control, mind: Mind, public: Any, private: Any, moves: Wide) -> int:
    """The only legal move, or else the strategy's choice, checked."""
    if mind.address == AT_RANDOM:
        return _choose_at_random(control, mind, moves)
    if is_forced(moves):
        control.forced += 1
        return wide.lowest(moves)
    move = call(mind.address, (public, private, moves, mind))
    control.decisions += 1
    check_move(control, moves, move)
    return move

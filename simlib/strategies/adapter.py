"""A user's function made callable by the engine: compiled if numba can, and otherwise as it is.

Either way it gets copies of its view, so it can neither reach the rest of the state nor spoil it.
"""

import ctypes
import operator
import re
import sys
import warnings
from collections.abc import Callable, Mapping
from itertools import pairwise
from types import FunctionType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.extending import overload

from simlib.compiler.calling import address_of
from simlib.compiler.guards import compile_with_guards, mark_stack
from simlib.compiler.memory import blank, copy
from simlib.compiler.python_callbacks import compiled_caller
from simlib.core import wide
from simlib.core.game import Game, Parameter
from simlib.core.records import new
from simlib.core.state import MIND
from simlib.engine.contract import strategy_arguments
from simlib.engine.strategy_errors import python_errors
from simlib.learning.network.encoder import view_encoder
from simlib.strategies.policy import Policy, action_mask

NO_MOVE = -1
_OWN_BYTES = MIND["stream"].itemsize + MIND["plan"].itemsize  # the front of a mind
_checked = numba.njit(boundscheck=True)


class Adapter(NamedTuple):
    """A user's function in the form that the engine calls."""

    mind: Any
    code: Any  # kept, since the mind has only its address
    is_compiled: bool


def adapt(
    game: Game, name: str, function: Callable[..., Any], parameters: Mapping[str, Parameter]
) -> Adapter:
    """Compile a user's function, or failing that say why, and wrap it as plain Python."""
    mind = new(MIND)
    if isinstance(function, Policy):
        code = compiled_caller(_policy_adapter(game, function))
        mind.address = address_of(code, *strategy_arguments(game))
        return Adapter(mind, code, False)
    try:
        with warnings.catch_warnings(action="ignore"):
            code = _compile(function, parameters)
            mind.address = address_of(code, *strategy_arguments(game))
            return Adapter(mind, code, True)
    except Exception as error:  # numba refuses code with errors of many kinds
        print(
            f"simlib: {name} runs as plain Python, roughly 100 times slower than compiled and on "
            f"one core, because numba cannot compile it: {_summarise_compile_error(error)}",
            file=sys.stderr,
        )
        code = compiled_caller(_python_adapter(game, function, parameters))
        mind.address = address_of(code, *strategy_arguments(game))
    return Adapter(mind, code, False)


def _summarise_compile_error(error: Exception) -> str:
    lines = [line.strip() for line in re.sub(r"\x1b\[[\d;]*m", "", str(error)).splitlines()]
    causes = [line for line in lines if line and not line.startswith("Failed in nopython")]
    place = re.search(r'File "(?!.*adapter\.py).*", (line \d+)', str(error))
    # Where numba found no version of a function to fit, the reason comes further down.
    causes = [after for line, after in pairwise(causes) if "specific error" in line] or causes
    cause = re.sub(r"Record\(.*\)", "record", causes[0])[:200] if causes else type(error).__name__
    return cause + (f" ({place[1]})" if place else "")


def _as_move(choice: Any) -> int:
    raise TypeError("only for compiled code")


@overload(_as_move, strict=False)
def _as_move_compiled(choice: Any) -> Any:
    kind = choice.type if isinstance(choice, types.Optional) else choice
    if not isinstance(kind, types.Integer | types.IntEnumMember):
        raise numba.TypingError(f"it returns {kind}, and a move is a whole number")
    if kind is choice:
        return lambda choice: choice + 0
    return lambda choice: NO_MOVE if choice is None else choice + 0


def _compile(function: Any, parameters: Mapping[str, Parameter]) -> Any:
    if not isinstance(function, FunctionType):
        raise TypeError("it is not a plain function")
    own = compile_with_guards(function)
    values = "".join(
        f", {name}={'float' if isinstance(parameter.default, float) else 'round'}"
        f"(mind.parameters[{place}])"
        for place, (name, parameter) in enumerate(parameters.items())
    )
    # numba has no **, so the call that passes the parameters by name is written out.
    call = f"lambda public, private, moves, mind: own(public, private, moves, mind{values})"
    choose = _checked(eval(call, {"own": own}))

    @_checked
    def adapter(public: Any, private: Any, moves: wide.Wide, mind: Any) -> int:
        seen, held, notes = blank(public), blank(private), blank(mind)
        copy(seen, public)
        copy(held, private)
        copy(notes, mind)
        listed = np.empty(wide.size(moves), np.int64)
        for place in range(len(listed)):
            listed[place], moves = wide.lowest(moves), wide.without_lowest(moves)
        mark_stack()
        move = _as_move(choose(seen, held, listed, notes))
        mind.stream = notes.stream
        for word in range(len(mind.plan)):
            mind.plan[word] = notes.plan[word]
        return move

    return adapter


def _python_adapter(
    game: Game, function: Callable[..., Any], parameters: Mapping[str, Parameter]
) -> Any:
    state = game.layout.state_dtype
    public_type, private_type = state["public"], state["private"].base
    kinds = {
        name: float if isinstance(p.default, float) else round for name, p in parameters.items()
    }

    def copy_record(address: int, dtype: np.dtype[Any]) -> Any:
        return np.frombuffer(bytearray(ctypes.string_at(address, dtype.itemsize)), dtype)[0]

    def adapter(public: int, private: int, low: int, high: int, mind: int) -> Any:
        notes = copy_record(mind, MIND)
        moves = np.array(wide.members((low, high)))
        values = {key: kinds[key](v) for key, v in zip(kinds, notes["parameters"], strict=False)}
        view = copy_record(public, public_type), copy_record(private, private_type)
        choice = function(*view, moves, notes, **values)
        ctypes.memmove(mind, notes.tobytes(), _OWN_BYTES)
        return choice

    return _checked_in_python(adapter)


def _policy_adapter(game: Game, policy: Policy) -> Any:
    encoder = view_encoder(game)
    encoder.dense_writer  # noqa: B018 (it is compiled here, and not in the middle of play)

    def adapter(public: int, private: int, low: int, high: int, mind: int) -> Any:
        return policy.function(encoder.dense_at(public, private), action_mask((low, high)))

    return _checked_in_python(adapter)


def _checked_in_python(choose: Callable[..., Any]) -> Callable[..., int]:
    """`choose`, with whatever goes wrong kept for `blaming`, and given as an illegal move."""

    def adapter(*arguments: int) -> int:
        try:
            choice = choose(*arguments)
            if not hasattr(choice, "__index__") or not 0 <= choice < 128:
                raise ValueError(f"it returned {choice!r}, which is not a move")
            return operator.index(choice)
        except (Exception, SystemExit) as error:  # an interrupt goes on up through the engine
            python_errors.last = error
            return NO_MOVE

    return adapter

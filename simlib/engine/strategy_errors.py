"""Turns the failure of a kernel in which strategies move into an error that names the strategy."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from simlib.engine.control import HaltedError
from simlib.engine.step import IllegalMoveError
from simlib.inputs.errors import StrategyError


class _PythonErrors(threading.local):
    """What a strategy in plain Python raised. It then gives the engine an illegal move."""

    last: BaseException | None = None

    def take(self) -> BaseException | None:
        last, self.last = self.last, None
        return last


python_errors = _PythonErrors()


class Culprit(NamedTuple):
    """The strategy that was moving when a kernel failed."""

    label: str
    has_user_code: bool
    where: str = ""  # such as "at seat 1 in hand 7"


@contextmanager
def blaming(find_culprit: Callable[[], Culprit], control: Any = None) -> Iterator[None]:
    """Raise a `StrategyError` for an illegal move, or for an exception in a user's strategy.

    Any other exception is a fault of simlib's or of the game's, and passes through.
    """
    python_errors.take()
    try:
        yield
    except HaltedError:
        raise
    except Exception as error:
        cause: BaseException | None = python_errors.take() or error
    else:
        cause = python_errors.take()
    if cause is None:
        return
    label, has_user_code, where = find_culprit()
    if isinstance(cause, IllegalMoveError):
        deed = "made an illegal move in a roll-out"
        if control is not None and control.was_illegal:
            deed = f"made the illegal move {control.move}"
        raise StrategyError(f"strategy {label} {deed} {where}".rstrip())
    if not has_user_code:
        raise cause
    message = f"strategy {label} failed with {type(cause).__name__}: {cause}"
    raise StrategyError(f"{message}, {where}" if where else message) from cause

"""Stopping a user's function that does not return, whichever thread it runs in.

Compiled code never looks for signals, so a clock ticks in the background, and `guards` makes code
that has run across a tick call `poll`. Plain Python in the main thread gets Ctrl-C as usual, and
in another thread it is sent an exception by the clock.
"""

import ctypes
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

_TICK_SECONDS = 0.1
_FRAGILE = ("numba", "llvmlite", "importlib")  # an exception could leave one of their locks held

ticks = ctypes.c_int64()
_conditions: dict[int, Callable[[], bool]] = {}  # by thread


class Stopped(BaseException):
    """Raised in a user's function to stop it. It passes through `except Exception`."""


@contextmanager
def stop_when(condition: Callable[[], bool]) -> Iterator[None]:
    """Once `condition()` holds, a user's function that lingers in this thread raises Stopped."""
    _conditions[threading.get_ident()] = condition
    try:
        yield
    finally:
        del _conditions[threading.get_ident()]


def poll() -> None:
    """Raise Stopped if this thread's condition holds.

    In the main thread, running any Python at all also raises a pending KeyboardInterrupt.
    """
    condition = _conditions.get(threading.get_ident())
    if condition and condition():
        raise Stopped


def call_stoppably(function: Callable[..., int], *arguments: int) -> int:
    """Call a plain function, in a frame that tells the clock that it may be stopped."""
    return function(*arguments)


def _is_stoppable(thread: int) -> bool:
    if (innermost := sys._current_frames().get(thread)) is None:
        return False
    for frame, _ in traceback.walk_stack(innermost):
        if frame.f_code is call_stoppably.__code__:
            return True
        if frame.f_globals.get("__name__", "").partition(".")[0] in _FRAGILE:
            return False
    return False


def _run_clock() -> None:
    while True:
        time.sleep(_TICK_SECONDS)
        ticks.value += 1
        for thread, condition in _conditions.copy().items():
            if condition() and _is_stoppable(thread):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(Stopped)
                )


@cache
def _start_clock_once(process: int) -> None:
    threading.Thread(target=_run_clock, name="simlib-clock", daemon=True).start()


def start_clock() -> None:
    """Start the background clock, once a process, since a forked one inherits no threads."""
    _start_clock_once(os.getpid())

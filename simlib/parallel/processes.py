"""Helper processes, for work that holds the GIL, such as compiling."""

import gc
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

COMPILERS = "SIMLIB_COMPILERS"  # the environment's limit on the processes that compile at once

_HOME = Path(__file__).parents[2]
_PROGRAM = f"""
import json, sys
home, *order = json.loads(sys.argv[1])
sys.path.insert(0, home)
from {__name__} import _serve
_serve(*order)
"""


def start_helper(function: Callable[..., None], *arguments: object) -> subprocess.Popen[str]:
    """Run one of simlib's functions in a new process, which ends when this one does.

    The arguments must be JSON. Its standard output is piped, and its errors go nowhere.
    """
    order = json.dumps([str(_HOME), function.__module__, function.__name__, *arguments])
    return subprocess.Popen(
        [sys.executable, "-P", "-u", "-X", "utf8", "-c", _PROGRAM, order],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        env=os.environ | {COMPILERS: "1"},
    )


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # nothing is ever written, so this returns once the pipe closes
    os._exit(1)


def _serve(module: str, name: str, *arguments: object) -> None:
    gc.set_threshold(100_000)  # compiling makes many objects, and little garbage
    threading.Thread(target=_end_with_parent, daemon=True).start()
    getattr(import_module(module), name)(*arguments)

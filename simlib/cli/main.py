"""The `simlib` process: its streams, its signals and its exit codes."""

import gc
import io
import os
import signal
import socket
import sys
import threading
import time
from typing import Annotated

import typer

from simlib import __version__
from simlib.cli.app import app
from simlib.cli.encoding import STAND_INS
from simlib.inputs.errors import InputError
from simlib.text.words import printable

BAD_INPUT, INTERRUPTED = 2, 130
_GRACE = 0.7  # seconds
_interrupted = False


@app.callback(invoke_without_command=True)
def _version(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(f"simlib {__version__}")
        raise typer.Exit


def _interrupt(*_: object) -> None:
    """A library that is loading may print the exception, or turn it into another."""
    global _interrupted
    _interrupted = True
    sys.excepthook = lambda *_: None
    sys.unraisablehook = lambda _: None
    raise KeyboardInterrupt


def _enforce_ctrl_c() -> None:
    """Python sees Ctrl-C only between its own steps, and LLVM can take seconds over one."""
    listener, bell = socket.socketpair()
    bell.setblocking(False)
    signal.set_wakeup_fd(bell.detach())

    def watch() -> None:
        while listener.recv(1) != bytes([signal.SIGINT]):
            pass
        time.sleep(_GRACE)
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, _interrupt)


def dispatch(arguments: list[str]) -> None:
    try:
        app(arguments, prog_name="simlib")
    except InputError as error:
        print("simlib:", "\n".join(map(printable, error.lines)), file=sys.stderr)
        sys.exit(BAD_INPUT)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=STAND_INS)
    try:
        _enforce_ctrl_c()
        dispatch(sys.argv[1:])
    finally:
        if _interrupted:  # all is saved, and unloading compiled code is slow
            sys.stderr.flush()
            os._exit(INTERRUPTED)
        gc.freeze()  # or Python would look through all of numba's objects as it exits

"""Ctrl-C while the command is starting."""

import os
import tomllib
from pathlib import Path

import pytest

from tests import command_line

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
MODULE, FUNCTION = PROJECT["project"]["scripts"]["simlib"].split(":")
STARTS = {
    "script": f"from {MODULE} import {FUNCTION}; {FUNCTION}()",
    "module": "import runpy; runpy.run_module('simlib', run_name='__main__')",
}
# It imports nothing that simlib would, so that every import is still to come.
PROGRAM = """
import _signal, sys
_signal.signal(_signal.SIGINT, _signal.default_int_handler)

def press():
    _signal.raise_signal(_signal.SIGINT)

class Finalised:
    def __del__(self):
        press()

def disguised():
    try:
        press()
    except KeyboardInterrupt:
        sys.excepthook(*sys.exc_info())
        raise ImportError("as NumPy's extensions do")

def hook(event, details):
    if event == "import" and "simlib" in sys.modules and not pressed:
        if details[0].startswith({module!r}) and details[0] != "simlib.__main__":
            pressed.append(True)
            {how}()

pressed = []
sys.addaudithook(hook)
{start}
"""


@pytest.mark.skipif(os.name != "posix", reason="it needs signals")
@pytest.mark.parametrize("start", STARTS.values(), ids=STARTS)
@pytest.mark.parametrize(
    ("module", "how"),
    [
        ("", "press"),
        ("typer", "press"),
        ("simlib.cli.flags", "press"),
        ("numpy", "press"),
        ("numpy", "disguised"),
        ("numpy", "Finalised"),
    ],
)
def test_ctrl_c_during_an_import_exits_130_quietly(start, module, how):
    ran = command_line.python("-c", PROGRAM.format(module=module, how=how, start=start), "games")
    assert ran.code == 130 and not ran.err.strip(), ran.err

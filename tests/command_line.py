"""The command line, run in this process or in a new one."""

import io
import json
import os
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from simlib.cli.main import dispatch


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out, parse_constant=not_strict)


def not_strict(word):
    raise AssertionError(f"{word} is not JSON")


def split(line):
    """Quotes group words. `#` and backslashes are ordinary, as they are on Windows."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return list(words)


def run(line):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        try:
            dispatch(split(line))
        except SystemExit as exit:
            return Ran(exit.code or 0, out.getvalue(), err.getvalue())
    raise AssertionError("the command did not exit")


def python(*arguments, cwd=None, **environment):
    done = subprocess.run(
        [sys.executable, *arguments],
        env={**os.environ, **{key: str(value) for key, value in environment.items()}},
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=900,
    )
    return Ran(done.returncode, done.stdout, done.stderr)


def process(line, **settings):
    return python("-m", "simlib", *split(line), **settings)

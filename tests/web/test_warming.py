"""Compiling in the background, and what is said when it fails."""

import subprocess
import sys

# Python closes its pools for the exit, and then waits for their workers. One worker here holds
# the exit at that point until the compiler's thread has met a closed pool, and ended.
EXIT_WHILE_WARMING = """
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from simlib.web.background_compiler import BackgroundCompiler

has_begun = threading.Event()

def work(setup):
    pool = ThreadPoolExecutor(2)
    pool.submit(threading.current_thread().join)
    print("warming")
    has_begun.set()
    while True:
        pool.submit(int).result()

BackgroundCompiler()._start(SimpleNamespace(game=None), "work", work)
has_begun.wait()
"""

FAULT_WHILE_WARMING = """
import threading
from types import SimpleNamespace
from simlib.web.background_compiler import BackgroundCompiler

def work(setup):
    threads.append(threading.current_thread())
    raise RuntimeError("a real fault")

threads = []
BackgroundCompiler()._start(SimpleNamespace(game=None), "work", work).wait()
threads[0].join()
"""


def run(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


def test_an_exit_that_breaks_off_the_warming_is_quiet():
    ran = run(EXIT_WHILE_WARMING)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "warming\n", "")


def test_any_other_fault_is_shown():
    assert "RuntimeError: a real fault" in run(FAULT_WHILE_WARMING).stderr

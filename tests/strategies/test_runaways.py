"""Users' strategies that recurse or loop without end."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from types import ModuleType

import numba
import pandas as pd
import pytest

import simlib
from tests.strategies import runaways

pytestmark = pytest.mark.slow


def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)


def is_even(n):
    if n == 0:
        return True
    return is_odd(n - 1)


def is_odd(n):
    if n == 0:
        return False
    return is_even(n - 1)


@numba.njit("int64(int64)")
def jitted_depth(n):
    return 0 if n == 0 else 1 + jitted_depth(n - 1)


library = ModuleType("library")
library.depth = jitted_depth


def itself(public, private, moves, mind):
    if len(moves) == 0:
        return 0
    return itself(public, private, moves, mind)


def by_a_helper(public, private, moves, mind):
    return moves[depth(-1)]


def by_two_helpers(public, private, moves, mind):
    return moves[int(is_even(-1))]


def by_numba(public, private, moves, mind):
    return moves[sum([jitted_depth(-move - 1) for move in moves])]


def by_a_module(public, private, moves, mind):
    return moves[library.depth(-1)]


def in_python(public, private, moves, mind):
    return moves[depth(-len(sys.argv))]


@pytest.mark.parametrize(
    "strategy", [itself, by_a_helper, by_two_helpers, by_numba, by_a_module, in_python]
)
def test_endless_recursion_names_the_seat_seed_and_hand(strategy, capsys):
    with pytest.raises(simlib.StrategyError, match=r"RecursionError.* seat 1 in hand 0.* seed 17"):
        simlib.simulate("vodka", hands=50, strategies=["random", strategy], seed=17)
    assert ("plain Python" in capsys.readouterr().err) == (strategy is in_python)


def test_bounded_recursion_is_right(capsys):
    def recursive(public, private, moves, mind):
        n = 5000 + moves[0]
        return moves[(depth(n) + jitted_depth(n + 0.5) + is_even(n)) % len(moves)]

    def direct(public, private, moves, mind):
        n = 5000 + moves[0]
        return moves[(2 * n + 1 - n % 2) % len(moves)]

    one, other = (
        simlib.simulate("vodka", hands=20, strategies=strategy, seed=1).hands.drop(
            columns="strategy"
        )
        for strategy in (recursive, direct)
    )
    pd.testing.assert_frame_equal(one, other)
    assert "plain Python" not in capsys.readouterr().err


def upto(n):
    for step in range(n):
        yield step * 2


def every_loop(public, private, moves, mind):
    total = len([move for move in moves if move > 20])
    for place, move in enumerate(moves):
        for step in range(5000 if place else 3):
            total += step * move % 7
    for step in upto(3):
        total += step
    for step in (1, 2):
        total += step
    return moves[total % len(moves)]


def test_guarded_loops_give_what_python_gives(capsys):
    class InPython:
        def __call__(self, public, private, moves, mind):
            return every_loop(public, private, moves, mind)

    compiled = simlib.simulate("vodka", hands=3, strategies=every_loop, seed=1).hands
    assert "plain Python" not in capsys.readouterr().err
    plain = simlib.simulate("vodka", hands=3, strategies=InPython(), seed=1).hands
    pd.testing.assert_frame_equal(compiled.drop(columns="strategy"), plain.drop(columns="strategy"))


@pytest.fixture(scope="module")
def program():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-u", runaways.__file__], **pipes) as child:
        watchdog = threading.Timer(600, child.kill)
        watchdog.start()
        yield child
        watchdog.cancel()
        child.kill()


@pytest.mark.skipif(os.name != "posix", reason="it needs signals")
@pytest.mark.parametrize("place", ["in_pool", "in_main_thread"])
@pytest.mark.parametrize(
    "name", ["loops", "loops_in_python", "counts", "branches", "swallows", "loops_in_numba"]
)
def test_one_interrupt_stops_a_strategy_and_leaves_no_thread_at_work(program, name, place):
    print(name, place, file=program.stdin, flush=True)
    assert "spinning" in program.stdout.readline()
    time.sleep(0.2)  # to be past the print, which is Python
    program.send_signal(signal.SIGINT)
    line = next(line for line in program.stdout if "[" in line)
    threads = line[line.index("[") :]
    assert not [name for name in json.loads(threads) if name.startswith("simlib_")]

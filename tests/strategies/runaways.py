"""Strategies that do not return. As a program, it runs each NAME PLACE that it reads."""

import json
import signal
import sys
import threading

import numba

import simlib
from simlib import rulebook
from simlib.core.setup import Setup
from simlib.runs.job import Job
from simlib.strategies.spec import read_strategy


def spin(n):
    print("spinning")
    while n >= 0:
        n = (n * 5 + 1) % 1024
    return n


def loops(public, private, moves, mind):
    return moves[spin(len(moves))]


def loops_in_python(public, private, moves, mind):
    return moves[spin(len(sys.argv))]


def counts(public, private, moves, mind):
    print("spinning")
    n = 1
    for step in range(10**18):
        n = (n * n + step) % 1009
    return moves[n % 2]


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def branches(public, private, moves, mind):
    print("spinning")
    return moves[fibonacci(200) % 2]


def swallows(public, private, moves, mind):
    try:
        return moves[spin(len(moves))]
    except Exception:
        return moves[0]


jitted_spin = numba.njit(spin)


def loops_in_numba(public, private, moves, mind):
    return moves[jitted_spin(len(moves))]


def in_pool(strategy):
    simlib.simulate("vodka", hands=50, strategies=strategy, seed=1, workers=2)


def in_main_thread(strategy):
    game = rulebook.find("vodka")
    job = Job.of_one_strategy(Setup.of(game, {}, 2), read_strategy(game, strategy), 1, False)
    stepper = job.stepper(0)
    stepper.deal()
    stepper.choose()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for line in sys.stdin:
        name, place = line.split()
        try:
            globals()[place](globals()[name])
        except KeyboardInterrupt:
            print(json.dumps(sorted(thread.name for thread in threading.enumerate())))

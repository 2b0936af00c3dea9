"""simlib's side of each ratio, through the functions that users call, statistics included."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from itertools import combinations, islice
from typing import Any

import simlib
from benchmarks.baselines import STINT, Pace
from simlib import rulebook
from simlib.core.setup import Setup
from simlib.runs.job import Job
from simlib.strategies.spec import read_strategy


def _enough(run: Callable[[int], Any]) -> int:
    """How many units take about a stint."""
    run(units := 1)  # so that nothing is left to compile
    while (seconds := run(units).seconds) < STINT / 10:
        units *= 4
    return max(int(units * STINT / seconds), 1)


def sampling(game: str) -> float:
    hands = int(1e8)
    return hands / float(simlib.odds(game, hands=hands, workers=1).seconds)


@cache
def _length(game: str, strategy: Any, unit: str) -> int:
    return _enough(lambda n: simlib.simulate(game, strategies=strategy, workers=1, **{unit: n}))


def play(game: str, strategy: Any, unit: str = "hands", workers: int = 1, stints: int = 1) -> Pace:
    length = {unit: _length(game, strategy, unit) * stints}
    run = simlib.simulate(game, strategies=strategy, workers=workers, **length)
    return Pace(run.n / run.seconds, run.decisions / run.seconds)


@cache
def _hands_and_moves(game: str) -> tuple[int, int]:
    hands = _length(game, "greedy", "hands") // 2
    run = simlib.simulate(game, strategies="greedy", hands=hands, seed=1, moves=True)
    return hands, len(run.moves)


def moves(game: str, kept: bool) -> float:
    """Moves a second, from the call until `.moves` is a DataFrame."""
    hands, count = _hands_and_moves(game)
    began = time.perf_counter()
    run = simlib.simulate(game, strategies="greedy", hands=hands, seed=1, moves=kept, workers=1)
    return (len(run.moves) if kept else count) / (time.perf_counter() - began)


def hands_given(given: str | None) -> float:
    """Fizzbin hands a second between `expert`s, with the reading of the condition."""
    began, hands = time.process_time(), _length("fizzbin", "expert", "hands")
    simlib.simulate("fizzbin", given=given, seat=given and 1, hands=hands, workers=1)
    return hands / (time.process_time() - began)


def scores(part: str) -> float:
    """Calls a second, each for another hand, with this part of the result read."""
    hands = combinations(rulebook.find("cribbage").pack(None).names[1:], 4)
    began, calls = time.process_time(), 0
    while (spent := time.process_time() - began) < STINT:
        for hand in islice(hands, 100):
            getattr(simlib.score("cribbage", " ".join(hand), up="Ac"), part)
            calls += 1
    return calls / spent


def rollouts(game: str, budget: int) -> float:
    """Roll-outs a second with the random policy, over every choice of whole hands."""
    setup = Setup.of(rulebook.find(game))
    searcher = read_strategy(setup.game, f"search:rollouts={budget}:policy=random")
    job, spent, done, unit = Job(game, setup.settings, (searcher,) * setup.players, 1), 0.0, 0, 0
    while spent < STINT:
        table, seconds = job.stepper(unit), 0.0
        for _ in table.hands():
            while not table.over:
                began = time.perf_counter()
                move = table.choose()
                seconds += time.perf_counter() - began
                table.play(move)
        if unit:  # the first hand loads the compiled code
            spent, done = spent + seconds, done + int(table.minds["work"].sum())
        unit += 1
    return done / spent


def process(*arguments: str, **environment: str) -> float:
    """The seconds that a Python process takes."""
    began = time.perf_counter()
    line = [sys.executable, *arguments]
    subprocess.run(line, env=os.environ | environment, capture_output=True, check=True)
    return time.perf_counter() - began


def peak_megabytes(game: str) -> float:
    """Of a new process that plays a million hands on all cores. Linux only."""
    code = (
        f"import simlib; simlib.simulate({game!r}, hands=1e6, strategies='random'); "
        "print(open('/proc/self/status').read().partition('VmHWM:')[2].split()[0])"
    )
    return int(subprocess.check_output([sys.executable, "-c", code])) / 1e3

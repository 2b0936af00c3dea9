"""`make bench`.

Name sections to run only those: ratios, workers, games, masters, moves,
own_games, learning, starts, waiting, advice, page.
"""

import platform
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import simlib
from benchmarks import baselines, browser, environments, ours, thirty_one_by_hand
from benchmarks.tables import header, row
from simlib import rulebook

ROUNDS = 9
SEARCH = "search:opponents=unread"
Rate = Callable[[], float]


def _cpu() -> str:
    with suppress(OSError):
        return Path("/proc/cpuinfo").read_text()
    return ""


def _figure(number: float) -> str:
    for scale, suffix in ((1e6, " M"), (1e3, " k")):
        if number >= scale:
            return f"{float(f'{number / scale:.3g}'):g}{suffix}"
    return f"{number:.3g}"


def _ratio(work: str, own: Rate, baseline: str, other: Rate) -> str:
    """The two sides take turns, so that a slow spell of the machine falls on both."""
    pairs = [(own(), other()) for _ in range(ROUNDS)]
    found = sorted(a / b for a, b in pairs)
    rates = [_figure(median(side)) for side in zip(*pairs, strict=True)]
    ratio = "{:g}× ({:g} to {:g})".format(
        *(float(f"{r:.3g}") for r in (median(found), found[0], found[-1]))
    )
    return row(work, rates[0], baseline, rates[1], ratio)


def ratios() -> Iterator[str]:
    yield header("work, on one core", "a second", "baseline", "a second", "ratio")
    for game, size in (("vodka", 10), ("fizzbin", 6)):
        yield _ratio(
            f"{game} hands dealt and classed",
            lambda game=game: ours.sampling(game),
            "NumPy dealing alone",
            lambda size=size: baselines.numpy_dealing(size),
        )
    yield _ratio(
        "random cribbage matches",
        lambda: ours.play("cribbage", "random", "matches").games,
        "OpenSpiel cribbage",
        lambda: baselines.random_play("cribbage").games,
    )
    rummies = ("vodka", "fizzbin", "vodkapolis")
    for game, rival in [("avinas", "skat"), *((g, "gin_rummy") for g in rummies)]:
        yield _ratio(
            f"random {game} decisions",
            lambda game=game: ours.play(game, "random").decisions,
            f"OpenSpiel {rival}",
            lambda rival=rival: baselines.random_play(rival).decisions,
        )
    yield _ratio(
        "random avinas decisions",
        lambda: ours.play("avinas", "random").decisions,
        "colver Belote roll-outs",
        baselines.belote_rollouts,
    )
    for game in rummies:
        yield _ratio(
            f"greedy {game} hands",
            lambda game=game: ours.play(game, "greedy").games,
            "OpenSpiel simple gin bot",
            lambda: baselines.simple_gin().games,
        )
    yield _ratio(
        "avinas search roll-outs",
        lambda: ours.rollouts("avinas", 2000),
        "OpenSpiel ISMCTS, euchre",
        lambda: baselines.ismcts(2000),
    )


def workers() -> Iterator[str]:
    yield header("hands, 2 workers", "a second", "baseline", "a second", "ratio")
    for game in rulebook.GAMES:
        two, one = (
            lambda game=game, n=n: ours.play(game, "expert", workers=n, stints=2 * n).games
            for n in (2, 1)
        )
        yield _ratio(f"expert {game}", two, "1 worker", one)
    two, one = (
        lambda n=n: ours.play("vodkapolis", "greedy", workers=n, stints=2 * n).games for n in (2, 1)
    )
    yield _ratio("greedy vodkapolis", two, "1 worker", one)
    # Processes share nothing, so this is the most that the machine can give.
    with ProcessPoolExecutor(2) as pool:
        pace = partial(ours.play, "vodkapolis", "greedy", "hands", 1)
        yield _ratio(
            "the same, in 2 processes",
            lambda: sum(found.games for found in pool.map(pace, [2, 2])),
            "1 worker",
            one,
        )


def _lowest(public: Any, private: Any, moves: Any, mind: Any) -> Any:
    return moves[0]


class _Plain:
    """The same, in a form that numba does not compile."""

    def __call__(self, public: Any, private: Any, moves: Any, mind: Any) -> Any:
        return moves[0]


def games() -> Iterator[str]:
    names = ("random", "greedy", "expert", SEARCH)
    yield header("hands a second (decisions a hand)", *names)
    for game in rulebook.GAMES:
        paces = [ours.play(game, name, stints=2) for name in names]
        yield row(game, *(f"{_figure(p.games)} ({p.decisions / p.games:.0f})" for p in paces))
    compiled, plain = (ours.play("cribbage", bot).decisions for bot in (_lowest, _Plain()))
    yield (
        f"\nA user's one-line strategy makes {_figure(compiled)} cribbage decisions a second "
        f"compiled, and {_figure(plain)} as plain Python: {compiled / plain:.0f}× slower."
    )


def masters() -> Iterator[str]:
    yield header("hands, on one core", "a second", "baseline", "a second", "ratio")
    for game in rulebook.GAMES:
        master, search = (
            lambda game=game, name=name: ours.play(game, name).games for name in ("master", SEARCH)
        )
        yield _ratio(f"master {game}", master, "search", search)


def moves() -> Iterator[str]:
    yield header("`greedy`, on one core", "a second", "baseline", "a second", "ratio")
    for game in rulebook.GAMES:
        rows, alone = (
            lambda game=game, kept=kept: ours.moves(game, kept) for kept in (True, False)
        )
        yield _ratio(f"{game} rows of `.moves`", rows, "the same moves, not kept", alone)


def own_games() -> Iterator[str]:
    yield header("hands, on one core", "a second", "baseline", "a second", "ratio")
    derived, by_hand = (
        lambda game=game: ours.play(game, "random").games
        for game in (str(thirty_one_by_hand.EXAMPLE), thirty_one_by_hand.register())
    )
    yield _ratio("random Thirty-One", derived, "every function written by hand", by_hand)
    with TemporaryDirectory() as folder:
        simlib.fork("avinas", path := f"{folder}/my_avinas")
        fork, original = (lambda g=g: ours.play(g, "expert").games for g in (path, "avinas"))
        yield _ratio("expert, in a fork of Avinas", fork, "Avinas itself", original)


def learning() -> Iterator[str]:
    yield header("steps, on one core", "a second", "baseline", "a second", "ratio")
    own = partial(environments.vector_steps, "avinas")
    for baseline, rate in {
        "`env`, avinas": partial(environments.single_steps, "avinas"),
        "PGX bridge bidding": partial(environments.pgx_steps, "bridge_bidding"),
        "PGX Leduc hold'em": partial(environments.pgx_steps, "leduc_holdem"),
    }.items():
        yield _ratio("`vector_env`, avinas", own, baseline, rate)


def starts() -> Iterator[str]:
    yield header("on one core", "a second", "baseline", "a second", "ratio")
    common = partial(ours.hands_given, "count(7) >= 1")
    rare = partial(ours.hands_given, "count(7) == 4 and count(J) == 2")
    yield _ratio(
        "fizzbin hands given 2 in 5", common, "no condition", partial(ours.hands_given, None)
    )
    yield _ratio("fizzbin hands given 1 in 3 million", rare, "given 2 in 5", common)
    total, table = (partial(ours.scores, part) for part in ("total", "table"))
    yield _ratio("cribbage `score(...).total`", total, "with its `.table`", table)


def waiting() -> Iterator[str]:
    yield header("game", "peak MB, 1 M hands")
    for game in rulebook.GAMES:
        yield row(game, f"{ours.peak_megabytes(game):.0f}")
    yield "\n" + header("whole process", "s", "ratio")
    lines = {"import": ("-c", "import numba, pandas")}
    lines |= {line: ("-m", "simlib", *line.split()) for line in ("odds vodka", "--help")}
    rounds = [[ours.process(*line) for line in lines.values()] for _ in range(ROUNDS)]
    base, odds, usage = map(median, zip(*rounds, strict=True))
    yield row('`python -c "import numba, pandas"`', f"{base:.2f}", "")
    yield row("`simlib odds vodka`", f"{odds:.2f}", f"{odds / base:.2f}×")
    yield row("`simlib --help`", f"{usage:.2f}", f"{usage / base:.2f}×")


def _records(game: str) -> list[dict[str, Any]]:
    """A quarter, half and three quarters of the way through the longer of two hands."""
    hands = []
    for seed in (1, 2):
        table, choices = simlib.table(game, seed=seed), []
        while not table.over:
            if len(table.moves) > 1:
                choices.append(table.record(table.turn))
            table.play(table.choose())
        hands.append(choices)
    choices = max(hands, key=len)
    return [choices[len(choices) * quarter // 4] for quarter in (1, 2, 3)]


def _seconds(record: dict[str, Any], effort: str) -> float:
    began = time.perf_counter()
    simlib.advise(position=record, effort=effort, seed=1)
    return time.perf_counter() - began


def advice() -> Iterator[str]:
    yield header("`advise` on three records", "`quick`, s", "`standard`, s")
    for game in rulebook.GAMES:
        for record in (records := _records(game)):
            _seconds(record, "quick")  # so that nothing is left to compile
        times = ([_seconds(one, effort) for one in records] for effort in ("quick", "standard"))
        yield row(game, *(f"{min(some):.2f} to {max(some):.2f}" for some in times))


def page() -> Iterator[str]:
    yield header("the page: median and longest, s", "a move", "a hint")
    for game in rulebook.GAMES:
        yield row(game, *(f"{median(some):.2f}, {max(some):.2f}" for some in browser.waits(game)))


def main() -> None:
    models = [line.partition(": ")[2] for line in _cpu().splitlines() if "model name" in line]
    packages = ", ".join(
        f"{name} {version(name)}" for name in ("numba", "numpy", "open_spiel", "colver")
    )
    popcount = "with" if "avx512_vpopcntdq" in _cpu() else "without"
    print(f"{(models or [platform.processor()])[0]}, {popcount} avx512_vpopcntdq;", end=" ")
    print(f"Python {platform.python_version()}, {packages}")
    playing = ratios, workers, games, masters, moves, own_games
    for section in (*playing, learning, starts, waiting, advice, page):
        if section.__name__ in (sys.argv[1:] or [section.__name__]):
            print()
            for line in section():
                print(line, flush=True)


if __name__ == "__main__":
    main()

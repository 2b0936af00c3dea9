"""This checkout against an earlier commit.

python -m benchmarks.release COMMIT [play] [first] [edit] [report] [steps]

Each side runs in a process of its own, with a cache of its own, and the two take turns.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from simlib import rulebook
from simlib.compiler.cache import cache_folder

ROOT, ROUNDS, STINT = Path(__file__).parents[1], 11, 0.4
STRATEGIES = {"random": 10_000, "greedy": 10_000, "expert": 10_000, "master": 300, "search": 2}
FIRST_GAMES = ("cribbage", "avinas")
_PLAYER = """
import sys, simlib
for line in sys.stdin:
    game, strategy, hands = line.split()
    run = simlib.simulate(game, strategies=strategy, hands=int(hands), seed=1, workers=1)
    print(run.seconds, run.decisions, flush=True)
"""


def _settings(source: Path, cache: object) -> dict:
    return {"cwd": source, "env": os.environ | {"SIMLIB_CACHE_DIR": str(cache)}, "text": True}


def _ask(players: list[subprocess.Popen], *order: object) -> list[tuple[float, int]]:
    """Have the players do this at the same time, and give the seconds and decisions of each."""
    for player in players:
        print(*order, file=player.stdin, flush=True)
    answers = [player.stdout.readline().split() for player in players]
    return [(float(seconds), int(decisions)) for seconds, decisions in answers]


@contextmanager
def _on_one_core(players: list[subprocess.Popen]) -> Iterator[None]:
    """Shared cores differ by several percent. Only Linux can pin a process to one."""
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()
    for player in players if cores else ():
        os.sched_setaffinity(player.pid, {max(cores)})
    yield
    for player in players if cores else ():
        os.sched_setaffinity(player.pid, cores)


def _speed_ratio(sides: list[subprocess.Popen], game: str, strategy: str) -> str:
    hands = STRATEGIES[strategy]
    seconds = max(seconds for seconds, _ in _ask(sides, game, strategy, hands))
    hands = max(int(hands * STINT / seconds), 1)
    with _on_one_core(sides):
        rounds = [[_ask([one], game, strategy, hands)[0] for one in sides] for _ in range(ROUNDS)]
    ratios = sorted(before[0] / now[0] for before, now in rounds)
    mark = "" if all(before[1] == now[1] for before, now in rounds) else ", with other moves"
    return f"{median(ratios):.2f}× ({ratios[ROUNDS // 4]:.2f} to {ratios[-ROUNDS // 4]:.2f}){mark}"


def play(old: Path, commit: str) -> Iterator[str]:
    yield f"| times as fast | {' | '.join(STRATEGIES)} |"
    yield "| --- " * (1 + len(STRATEGIES)) + "|"
    line = [sys.executable, "-c", _PLAYER]
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with ExitStack() as stack:
        sides = [
            stack.enter_context(subprocess.Popen(line, **pipes, **_settings(*place)))
            for place in ((old, cache_folder() / commit), (ROOT, cache_folder()))
        ]
        for game in rulebook.GAMES:
            yield f"| {game} | {' | '.join(_speed_ratio(sides, game, one) for one in STRATEGIES)} |"


def _seconds(source: Path, cache: str, command: str, *more: str) -> float:
    line = [sys.executable, "-m", "simlib", *command.split(), *more]
    began = time.perf_counter()
    subprocess.run(line, check=True, capture_output=True, **_settings(source, cache))
    return time.perf_counter() - began


def _first_commands(game: str) -> list[str]:
    return [
        f"simulate {game} --hands 1000",
        f"advise --position simlib/rulebook/{game}/position.toml",
        f"simulate {game} --hands 1000 --strategy master",
        f"what-if {game} --hands 100",
    ]


def first(old: Path) -> Iterator[str]:
    yield "| seconds now, and before | simulate | advise | master | what-if | all four | ratio |"
    yield "| --- " * 7 + "|"
    with TemporaryDirectory() as old_cache, TemporaryDirectory() as new_cache:
        for game in FIRST_GAMES:
            pairs = [
                (_seconds(ROOT, new_cache, command), _seconds(old, old_cache, command))
                for command in _first_commands(game)
            ]
            now, before = map(sum, zip(*pairs, strict=True))
            cells = " | ".join(f"{a:.1f}, {b:.1f}" for a, b in [*pairs, (now, before)])
            yield f"| {game} | {cells} | {now / before:.2f}× |"


def edit(old: Path) -> Iterator[str]:
    """Each side has the Topper of its own manual, and a line of `play` is changed each time."""
    with TemporaryDirectory() as folder:
        long_form = shutil.copytree(ROOT / "tests" / "release" / "topper", Path(folder, "topper"))
        one_file = Path(shutil.copy(ROOT / "docs" / "examples" / "topper.py", folder))
        sides = [(ROOT, one_file, one_file), (old, long_form, long_form / "play.py")]
        rounds = []
        for points in range(1, 7):  # the first only fills the caches
            for _, _, file in sides:
                file.write_text(file.read_text().replace(f"] += {points}", f"] += {points + 1}"))
            rounds.append(
                [_seconds(at, f"{folder}/cache", "simulate", game) for at, game, _ in sides]
            )
        unedited = _seconds(ROOT, f"{folder}/cache", "simulate", one_file)
    now, before = map(median, zip(*rounds[1:], strict=True))
    yield (
        f"After an edit to Topper, `simulate` takes {now:.1f} s, against {before:.1f} s: "
        f"{now / before:.2f}×. With no edit it takes {unedited:.1f} s."
    )


def report(old: Path) -> Iterator[str]:
    seconds = []
    for source in (old, ROOT):
        with TemporaryDirectory() as empty:
            seconds.append(_seconds(source, empty, "report --effort quick --out", f"{empty}/out"))
    before, now = seconds
    yield f"A first quick report takes {now:.0f} s, against {before:.0f} s: {now / before:.2f}×."


def _step_rate(source: Path, cache: Path, function: str) -> float:
    """The second stint, since the first may compile."""
    code = f"from benchmarks.environments import {function} as f; f('avinas'); print(f('avinas'))"
    settings = _settings(source, cache)
    settings["env"] |= {"PYTHONPATH": str(ROOT)}  # after `source`, which is the working folder
    return float(subprocess.check_output([sys.executable, "-c", code], **settings))


def steps(old: Path, commit: str) -> Iterator[str]:
    sides = (ROOT, cache_folder(), "vector_steps"), (old, cache_folder() / commit, "single_steps")
    rounds = [[_step_rate(*side) for side in sides] for _ in range(ROUNDS)]
    now, before = map(median, zip(*rounds, strict=True))
    ratios = sorted(now / before for now, before in rounds)
    yield (
        f"At Avinas `vector_env` makes {now:,.0f} steps a second, and that commit's `env` "
        f"{before:,.0f}: {median(ratios):.0f}× ({ratios[0]:.0f} to {ratios[-1]:.0f})."
    )


def main(commit: str, *sections: str) -> None:
    with TemporaryDirectory() as folder:
        old = Path(folder)
        archive = subprocess.check_output(["git", "archive", commit, "simlib"], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=old, check=True)
        for source in (old, ROOT):  # so that neither side is timed on making its bytecode
            subprocess.run(
                [sys.executable, "-m", "compileall", "-q", source / "simlib"], check=True
            )
        tables = {"play": play(old, commit), "first": first(old), "edit": edit(old)}
        tables["report"] = report(old)
        tables["steps"] = steps(old, commit)
        for name in sections or tables:
            for line in tables[name]:
                print(line, flush=True)
            print()


main(*sys.argv[1:])

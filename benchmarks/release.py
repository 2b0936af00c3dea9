"""This checkout against an earlier commit: `python -m benchmarks.release COMMIT [play] [report]`.

Each side runs in a process of its own, with a cache of its own, and the two take turns.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from simlib import rulebook

ROOT, ROUNDS, STINT = Path(__file__).parents[1], 5, 0.5
_PLAYER = """
import sys, simlib
for line in sys.stdin:
    game, strategy, hands = line.split()
    run = simlib.simulate(game, strategies=strategy, hands=int(hands), seed=1, workers=1)
    print(run.seconds, run.decisions, flush=True)
"""


def _settings(source: Path, cache: str) -> dict:
    return {"cwd": source, "env": os.environ | {"SIMLIB_CACHE_DIR": cache}, "text": True}


def _asked(player: subprocess.Popen, *order: object) -> tuple[float, int]:
    print(*order, file=player.stdin, flush=True)
    seconds, decisions = player.stdout.readline().split()
    return float(seconds), int(decisions)


def play(old: Path, old_cache: str, new_cache: str) -> Iterator[str]:
    yield "| times as fast | expert | search |\n| --- | --- | --- |"
    line, pipes = (
        [sys.executable, "-c", _PLAYER],
        dict.fromkeys(["stdin", "stdout"], subprocess.PIPE),
    )
    with ExitStack() as stack:
        sides = [
            stack.enter_context(subprocess.Popen(line, **pipes, **_settings(*place)))
            for place in ((old, old_cache), (ROOT, new_cache))
        ]
        for game in rulebook.GAMES:
            cells = []
            for strategy, hands in (("expert", 10_000), ("search", 4)):
                seconds = max(_asked(side, game, strategy, hands)[0] for side in sides)
                hands = max(int(hands * STINT / seconds), 1)
                rounds = [
                    [_asked(side, game, strategy, hands) for side in sides] for _ in range(ROUNDS)
                ]
                assert all(before[1] == now[1] for before, now in rounds), "the play has changed"
                ratios = sorted(before[0] / now[0] for before, now in rounds)
                cells.append(f"{median(ratios):.2f}× ({ratios[0]:.2f} to {ratios[-1]:.2f})")
            yield f"| {game} | {' | '.join(cells)} |"


def report(old: Path) -> Iterator[str]:
    seconds = []
    for source in (old, ROOT):
        with TemporaryDirectory() as empty:
            line = [
                sys.executable,
                "-m",
                "simlib",
                "report",
                "--effort",
                "quick",
                "--out",
                f"{empty}/out",
            ]
            began = time.perf_counter()
            subprocess.run(line, check=True, capture_output=True, **_settings(source, empty))
            seconds.append(time.perf_counter() - began)
    before, now = seconds
    yield f"A first quick report takes {now:.0f} s, against {before:.0f} s: {now / before:.2f}×."


def main(commit: str, *sections: str) -> None:
    with TemporaryDirectory() as folder:
        (old := Path(folder, "old")).mkdir()
        archive = subprocess.check_output(["git", "archive", commit, "simlib"], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=old, check=True)
        tables = {
            "play": play(old, f"{folder}/cache", os.environ.get("SIMLIB_CACHE_DIR", "")),
            "report": report(old),
        }
        for name in sections or tables:
            for line in tables[name]:
                print(line, flush=True)


main(*sys.argv[1:])

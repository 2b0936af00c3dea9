"""Makes `fixtures/` by running release 0.1.0. Run it only to add a case.

git worktree add ../simlib-0.1.0 cd639cc
PYTHONPATH=../simlib-0.1.0 python tests/release/make_fixtures.py
"""

import json
import os
import shutil
import sys
from pathlib import Path

import cases

import simlib

PACKAGE = Path(simlib.__file__).resolve().parent


def columns_of(game):
    run = simlib.simulate(game, matches=1, cards=True, seed=1)
    return {"hands": " ".join(run.hands), "matches": " ".join(run.matches)}


def played(game, strategy, columns):
    asked = cases.from_the_deal(game, strategy) | cases.from_a_position(game, strategy)
    return {name: cases.checksum(simlib.simulate(**asked[name]), columns) for name in asked}


def stored(name, case, columns):
    out = cases.FIXTURES / "runs" / name
    result = cases.call(case, seed=cases.SEED, out=out)
    (out / "_lock").unlink(missing_ok=True)
    longer = cases.call(case, longer=True, seed=cases.SEED)
    if name in cases.CONTESTS:
        return {"stored": cases.estimates(result), "longer": cases.estimates(longer)}
    return {
        "stored": cases.checksum(result, columns[result.game]),
        "longer": cases.checksum(longer, columns[result.game]),
        "replay": cases.moves_of(result.replay(1)),
    }


def main():
    if simlib.__version__ != "0.1.0":
        raise SystemExit(f"{PACKAGE} is not release 0.1.0: set PYTHONPATH to a checkout of it")
    os.chdir(Path(__file__).parent)
    shutil.rmtree(cases.FIXTURES, ignore_errors=True)
    (positions := cases.FIXTURES / "positions").mkdir(parents=True)
    for game in cases.GAMES:
        shutil.copy(PACKAGE / "rulebook" / game / "position.toml", positions / f"{game}.toml")
    columns = {game: columns_of(game) for game in cases.GAMES}
    runs = cases.STORED | cases.STORED_POSITION | cases.CONTESTS
    expected = {
        "python": list(sys.version_info[:2]),
        "columns": columns,
        "played": {
            f"{game} {strategy}": played(game, strategy, columns[game])
            for game in cases.GAMES
            for strategy in cases.STRATEGIES
        },
        "runs": {name: stored(name, case, columns) for name, case in runs.items()},
    }
    (cases.FIXTURES / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    main()

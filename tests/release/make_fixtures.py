"""Makes the folder of fixtures that is named for a release, by running that release.

It adds what is missing, and never makes a fixture again: users have files just like them.

git worktree add ../simlib-0.2.0 5d96236
PYTHONPATH=../simlib-0.2.0 python tests/release/make_fixtures.py

Release 0.1.0 is commit cd639cc, and makes only stored runs.
"""

import json
import os
import shutil
import tarfile
import tempfile
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import cases

import simlib

RELEASE = simlib.__version__
FOLDER = cases.HERE / RELEASE
EXPECTED = FOLDER / "expected.json"
LONGER_HANDS = {"vodka": {"whole_pile": "never"}}  # or else a hand is over at the first move


def add(section, name, make):
    """Note what `make` gives in expected.json, unless that has it already. Returns the entry."""
    expected = json.loads(EXPECTED.read_text()) if EXPECTED.exists() else {}
    entries = expected.setdefault(section, {})
    if name not in entries:
        print(section, name, flush=True)
        entries[name] = make()
        EXPECTED.write_text(a_line_for_each_entry(expected))
    return entries[name]


def a_line_for_each_entry(expected):
    sections = []
    for section, entries in expected.items():
        lines = ",\n".join(f'  "{name}": {json.dumps(entry)}' for name, entry in entries.items())
        sections.append(f' "{section}": {{\n{lines}\n }}')
    return "{\n" + ",\n".join(sections) + "\n}\n"


def columns_of(game):
    def names():
        run = simlib.simulate(game, matches=1, cards=True, moves=True, seed=1, workers=1)
        return {table: " ".join(getattr(run, table)) for table in ("hands", "matches", "moves")}

    return add("columns", game, names)


def store_run(name, case):
    out = FOLDER / "runs" / name
    result = case.run(seed=cases.SEED, out=out)
    (out / "_lock").unlink(missing_ok=True)
    longer = case.run(longer=True, seed=cases.SEED)
    if case.command != "simulate":
        return {"stored": cases.estimates(result), "longer": cases.estimates(longer)}
    columns = columns_of(result.game)
    has_moves = "moves" in case.arguments
    return {
        "stored": cases.checksum(result, columns, has_moves),
        "longer": cases.checksum(longer, columns, has_moves),
        "replay": cases.moves_of(result.replay(1)),
    }


def play_by_experts(game):
    """The table each time that the turn passes, in the first hand that is not very short."""
    for seed in count(3):
        table = simlib.table(game, rules=LONGER_HANDS.get(game), seed=seed)
        moments = []
        while not table.over:
            mover = table.turn
            table.play(table.choose("expert"))
            if table.turn != mover:
                moments.append(table.copy())
        if len(moments) > 4:
            return moments


def write_record(game, kind):
    from simlib.web.sitting import as_toml

    table = play_by_experts(game)[3 if kind == "unfinished" else -1]
    player = {"whole": None, "seat": 0, "unfinished": table.turn}[kind]
    file = cases.record(game, kind)
    file.parent.mkdir(exist_ok=True)
    file.write_text(as_toml(table.record(player)), encoding="utf-8")
    return cases.table_contents(file)


def save_table(game, kind):
    """By the page's own requests, which the release's tests know how to make."""
    from tests.web.kit import Direct
    from tests.web.test_tables import entered, finish_hand, move_at_random

    rules = LONGER_HANDS.get(game, {})
    with tempfile.TemporaryDirectory() as data:
        client = Direct(Path(data))
        if kind == "bots":
            key = client.new_table(game=game, rules=rules, opponent="greedy", is_match=True)
            dice = Random(1)
            move_at_random(client, key, dice)
            if game == "cribbage":  # into a second hand
                client.at(key, "deal", version=finish_hand(client, key, dice)["version"])
                move_at_random(client, key, dice)
        elif kind == "real":
            key = client.new_table(game=game, rules=rules, kind="real", seat=0)
            entered(client, key, play_by_experts(game)[-1], 0)
        else:
            whose = "seat" if game in ("avinas", "cribbage", "vodka") else "whole"
            key = client.ask("records", content=cases.record(game, whose).read_bytes())["key"]
        contents = cases.page_contents(client, key)
        (FOLDER / "tables").mkdir(exist_ok=True)
        shutil.copy(Path(data, f"{key}.json"), FOLDER / "tables" / f"{game}-{kind}.json")
    return contents


def write_forks(archive):
    """Without their trained weights, which are large, and which tests/learning covers."""

    def strip(member):
        member.mtime = member.uid = member.gid = 0
        member.uname = member.gname = ""
        return None if member.name.endswith(".npz") else member

    with tempfile.TemporaryDirectory() as spare, tarfile.open(archive, "w:xz") as tar:
        for game in cases.GAMES:
            simlib.fork(game, folder := Path(spare, f"my_{game}"))
            tar.add(folder, folder.name, filter=strip)


def main():
    if RELEASE not in cases.STORED or Path(simlib.__file__).is_relative_to(cases.HERE.parents[1]):
        raise SystemExit(f"{simlib.__file__} is no release: set PYTHONPATH to a checkout of one")
    os.chdir(cases.HERE)
    if RELEASE != "0.1.0":
        if not (archive := FOLDER / "forks.tar.xz").exists():
            write_forks(archive)
        for game in cases.GAMES:
            for kind in ("whole", "seat", "unfinished"):
                add("records", f"{game}-{kind}", partial(write_record, game, kind))
            for strategy in cases.STRATEGIES:
                play = partial(cases.checksums, game, strategy, columns_of(game))
                add("rows", f"{game} {strategy}", play)
            for kind in ("bots", "real", "record"):
                add("tables", f"{game}-{kind}", partial(save_table, game, kind))
    for name, case in cases.STORED[RELEASE].items():
        add("runs", name, partial(store_run, name, case))


if __name__ == "__main__":
    main()

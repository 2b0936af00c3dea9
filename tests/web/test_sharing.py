"""Tabs and servers that share a data folder: no write replaces a newer one."""

import json
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier

import pytest

from simlib.inputs.errors import InputError
from simlib.web import saved_tables
from simlib.web.bot_table import BotTable
from simlib.web.saved_tables import MissingTableError, SavedTable, SavedTables, StaleError
from tests.web.kit import (
    DEAL,
    ENTRIES,
    Direct,
    Server,
    finish_hand,
    move_at_random,
    random_steps,
    real_table,
    to_my_turn,
)

WRITTEN_BY_0_2_0 = {
    "format": 1,
    "kind": "bots",
    "game": "cribbage",
    "rules": {
        "skunk_points": 1,
        "corner_points": 0,
        "target": 121,
        "max_turns": 1000,
        "max_hands": 1000,
    },
    "players": 2,
    "seat": 0,
    "is_match": False,
    "summary": "Under way",
    "time": 1798701833.4014,
    "opponent": "greedy",
    "seed": 1,
    "moves": ["discard 4c", "discard 9s", "discard 3h", "discard Ad"],
    "own_turns": [0],
    "hand": 0,
    "scores": {},
    "deal": {},
    "entries": [],
    "is_over": False,
    "record": {},
}


@pytest.fixture
def room(tmp_path):
    return Direct(tmp_path)


@pytest.fixture(params=["another tab", "another server"])
def other(request, room, tmp_path):
    return room if request.param == "another tab" else Direct(tmp_path)


def bot_table(room):
    key = room.new_table(game="cribbage", opponent="greedy", is_match=True, seat=0)
    to_my_turn(room, key)
    return key


def any_move(room, key):
    return {"steps": random_steps(room, key, room.at(key, "state")["draft"], Random(1))}


# Each of these gives a table, and an order for its action that is good there now.


def before_play(room):
    key = bot_table(room)
    return key, any_move(room, key)


def before_advance(room):
    key = bot_table(room)
    room.change(key, "play", **any_move(room, key))
    return key, {}


def before_undo(room):
    key = bot_table(room)
    for _ in range(2):
        move_at_random(room, key, Random(1))
    return key, {}


def before_deal(room):
    key = bot_table(room)
    finish_hand(room, key, Random(1))
    return key, {}


def before_enter(room):
    return real_table(room, entries=2), {"deal": DEAL, "entries": ENTRIES}


def before_sit(room):
    text = room.at(before_deal(room)[0], "record")["text"]
    return room.ask("records", content=text.encode())["key"], {"seat": 1}


CHANGES = {
    "play": before_play,
    "advance": before_advance,
    "undo": before_undo,
    "deal": before_deal,
    "enter": before_enter,
    "sit": before_sit,
}


@pytest.mark.parametrize("action", CHANGES)
def test_a_stale_change_is_refused_and_the_stale_side_catches_up(room, other, tmp_path, action):
    key, order = CHANGES[action](room)
    old = room.at(key, "state")["version"]
    other.at(key, action, version=old, **order)
    newer = (tmp_path / f"{key}.json").read_bytes()
    for refused, fields in [(action, order), ("delete", {}), ("hint", {}), ("pick", {})]:
        with pytest.raises(StaleError, match="has changed"):
            room.at(key, refused, version=old, **fields)
    assert room.at(key, "state") == other.at(key, "state")
    assert (tmp_path / f"{key}.json").read_bytes() == newer


@pytest.mark.parametrize("action", CHANGES)
def test_a_deleted_table_is_not_brought_back(room, tmp_path, action):
    key, order = CHANGES[action](room)
    version = room.at(key, "state")["version"]
    Direct(tmp_path).at(key, "delete", version=version)
    with pytest.raises(MissingTableError):
        room.at(key, action, version=version, **order)
    assert not (tmp_path / f"{key}.json").exists()


@pytest.mark.parametrize("action", [*CHANGES, "delete"])
def test_a_change_must_give_a_version(room, tmp_path, action):
    key, order = CHANGES.get(action, before_undo)(room)
    before = (tmp_path / f"{key}.json").read_bytes()
    with pytest.raises(InputError, match="must give the version"):
        room.at(key, action, **order)
    assert (tmp_path / f"{key}.json").read_bytes() == before


def test_a_different_move_after_an_undo_is_a_different_version(room, other):
    key = bot_table(room)
    first = move_at_random(room, key, Random(1))
    other.change(key, "undo")
    second = move_at_random(other, key, Random(2))
    assert first["step"] == second["step"] and first["log"] != second["log"]
    with pytest.raises(StaleError):
        room.at(key, "undo", version=first["version"])
    assert room.at(key, "state") == second


def test_looking_at_a_table_makes_nobody_stale(room, other):
    key = room.new_table(game="cribbage", opponent="greedy")
    [listed] = room.ask("lobby")["tables"]
    assert other.at(key, "state")["version"] == listed["version"]
    assert room.ask("lobby")["tables"][0]["summary"] == "Under way" != listed["summary"]


def interrupt(monkeypatch, method, deed):
    """Do `deed` once, between a request's reading of a bot table and its saving."""
    original = getattr(BotTable, method)

    def interrupted(table):
        monkeypatch.setattr(BotTable, method, original)
        deed()
        return original(table)

    monkeypatch.setattr(BotTable, method, interrupted)


def test_a_summary_does_not_replace_moves_made_meanwhile(room, tmp_path, monkeypatch):
    key = room.new_table(game="cribbage", opponent="greedy")
    shown = []
    other = Direct(tmp_path)
    interrupt(monkeypatch, "state", lambda: shown.append(move_at_random(other, key, Random(1))))
    assert room.at(key, "state")["step"] == 0 < shown[0]["step"]
    assert room.at(key, "state") == shown[0]


def test_a_change_does_not_replace_one_made_meanwhile(room, tmp_path, monkeypatch):
    key, _ = before_undo(room)
    shown = []
    other = Direct(tmp_path)
    interrupt(monkeypatch, "undo", lambda: shown.append(move_at_random(other, key, Random(1))))
    with pytest.raises(StaleError):
        room.change(key, "undo")
    assert room.at(key, "state") == shown[0]


def test_a_table_deleted_during_a_change_stays_deleted(room, tmp_path, monkeypatch):
    key, _ = before_undo(room)
    interrupt(monkeypatch, "undo", lambda: Direct(tmp_path).change(key, "delete"))
    with pytest.raises(MissingTableError):
        room.change(key, "undo")
    assert not list(tmp_path.glob("*.json"))


def test_a_table_of_0_2_0_opens_and_its_writes_are_noticed(room, tmp_path):
    key = "0123456789abcdef"
    file = tmp_path / f"{key}.json"
    earlier = WRITTEN_BY_0_2_0 | {"moves": [], "own_turns": []}
    file.write_text(json.dumps(earlier))
    old = room.at(key, "state")
    order = any_move(room, key)
    file.write_text(json.dumps(WRITTEN_BY_0_2_0))  # with no lock, and even at the same time
    with pytest.raises(StaleError):
        room.at(key, "play", version=old["version"], **order)
    assert room.at(key, "state")["step"] == len(WRITTEN_BY_0_2_0["moves"])
    room.change(key, "undo")
    assert (json.loads(file.read_text()) | {"time": earlier["time"]}).items() >= earlier.items()


def test_of_simultaneous_changes_on_two_servers_just_one_is_made(tmp_path):
    with Server(tmp_path) as first, Server(tmp_path) as second, ThreadPoolExecutor(4) as pool:
        key = real_table(first, entries=0)
        together = Barrier(4)

        def enter(server, count, version):
            body = json.dumps({"deal": DEAL, "entries": ENTRIES[:count], "version": version})
            together.wait()
            return server.send("POST", f"/api/tables/{key}/enter", body, x_simlib="1").status

        for _ in range(15):
            state = second.at(key, "state")
            counts = [count for count in range(5) if count != len(state["entries"])]
            statuses = list(pool.map(enter, [first, second] * 2, counts, [state["version"]] * 4))
            assert sorted(statuses) == [200, 409, 409, 409]
            assert first.at(key, "state")["entries"] == ENTRIES[: counts[statuses.index(200)]]


STUCK_WHILE_SAVING = """
import os, sys
from pathlib import Path
from simlib.web.saved_tables import SavedTables

os.fsync = lambda _: (print("saving", flush=True), sys.stdin.read())
tables, key = SavedTables(Path(sys.argv[1])), sys.argv[2]
table = tables.read(key)
tables.replace(key, table.version, table.model_copy(update={"seat": 1}))
"""


def test_a_server_that_is_saving_keeps_others_out_until_it_dies(tmp_path, monkeypatch):
    monkeypatch.setattr(saved_tables, "_LOCK_SECONDS", 0)
    monkeypatch.setattr(saved_tables, "MOST_TABLES", 2)
    tables = SavedTables(tmp_path)
    table = SavedTable(**WRITTEN_BY_0_2_0)
    key = tables.add(table)
    command = [sys.executable, "-c", STUCK_WHILE_SAVING, str(tmp_path), key]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as stuck:
        assert stuck.stdout.readline().strip() == b"saving"
        with pytest.raises(InputError, match="another simlib play"):
            tables.replace(key, table.version, table)
        with pytest.raises(InputError, match="another simlib play"):
            tables.delete(key, table.version)
        stuck.kill()
    assert len(list(tmp_path.iterdir())) > 1  # its draft, which must not count as a table
    assert tables.all() == {key: table}
    tables.replace(key, table.version, table)
    tables.add(table)
    with pytest.raises(InputError, match="the limit"):
        tables.add(table)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot sync a folder")
def test_a_table_is_synced_before_it_is_renamed_and_its_folder_after(room, tmp_path, monkeypatch):
    key, _ = before_undo(room)
    file = tmp_path / f"{key}.json"
    old = file.stat().st_ino
    synced = []

    def note(descriptor):
        found = os.fstat(descriptor)
        size = found.st_size if stat.S_ISREG(found.st_mode) else None
        synced.append((found.st_ino, size, file.stat().st_ino))

    monkeypatch.setattr(os, "fsync", note)
    room.change(key, "undo")
    new = file.stat()
    # The last of each is the file that had the table's name at the time.
    assert synced == [(new.st_ino, new.st_size, old), (tmp_path.stat().st_ino, None, new.st_ino)]

"""`simlib play` in a process of its own, and a room that is asked with no server between."""

import http.client
import json
import os
import re
import subprocess
import sys
import time

from simlib import rulebook
from simlib.web import requests
from simlib.web.background_compiler import CompilingError
from simlib.web.saved_tables import SavedTables
from simlib.web.session_manager import SessionManager

PATIENCE = 600  # seconds, for compiling

# The start of a hand of cribbage at a real table, from seat 1.
DEAL = dict(enumerate(["4d", "7h", "8s", "9c", "2c", "3h"], start=6))
ENTRIES = [
    {"seat": 1, "text": "discard 2c 3h"},
    {"seat": None, "text": "Kd"},
    {"seat": 0, "text": "play 5s"},
    {"seat": 1, "text": "play 7h"},
]


class Client:
    def new_table(self, **choice):
        return self.ask("tables", **choice)["key"]

    def at(self, key, action, **order):
        return self.ask(f"tables/{key}/{action}", **order)

    def change(self, key, action, **order):
        """As from a page that is up to date."""
        return self.at(key, action, version=self.at(key, "state")["version"], **order)

    def ask(self, path, **order):
        end = time.monotonic() + PATIENCE
        while "compiling" in (answer := self.once(path, order)):
            assert time.monotonic() < end
        return answer


def real_table(room, entries):
    key = room.new_table(game="cribbage", kind="real", seat=1)
    room.change(key, "enter", deal=DEAL, entries=ENTRIES[:entries])
    return key


def to_my_turn(room, key):
    state = room.at(key, "state")
    while not (state["draft"] or state["ending"]):
        state = room.at(key, "advance", version=state["version"])["state"]
    return state


def random_steps(room, key, draft, dice):
    while not draft["is_complete"]:
        steps = [*draft["steps"], dice.choice(draft["moves"])["name"]]
        draft = room.at(key, "pick", steps=steps)
    return draft["steps"]


def move_at_random(room, key, dice):
    if draft := to_my_turn(room, key)["draft"]:
        room.change(key, "play", steps=random_steps(room, key, draft, dice))
    return to_my_turn(room, key)


def finish_hand(room, key, dice):
    while not (state := move_at_random(room, key, dice))["ending"]:
        pass
    return state


class Server(Client):
    def __init__(self, data, *arguments, port=0):
        command = [sys.executable, "-m", "simlib", "play", *arguments, "--no-browser"]
        self.process = subprocess.Popen(
            [*command, "--port", str(port)],
            env={**os.environ, "SIMLIB_DATA_DIR": str(data)},
            stdout=subprocess.PIPE,
            text=True,
        )
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline())
        self.address, self.port = found[0], int(found[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def send(self, method, path, body=b"", **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        response = connection.getresponse()
        response.content = response.read()
        connection.close()
        return response

    def once(self, path, order):
        response = self.send("POST", f"/api/{path}", json.dumps(order), x_simlib="1")
        assert response.status in (200, 202), response.content
        return json.loads(response.content)


class Direct(Client):
    def __init__(self, folder, seed=1):
        games = {name: rulebook.find_by_name(name) for name in rulebook.names()}
        self.room = SessionManager(games, SavedTables(folder), None, seed)

    def once(self, path, order):
        *rest, action = path.split("/")
        try:
            if action == "records":
                answer = self.room.open_record(order["content"])
            elif action == "lobby":
                answer = self.room.lobby()
            elif rest:
                kind = {"enter": requests.EntriesRequest, "sit": requests.SeatRequest}.get(
                    action, requests.MovesRequest
                )
                answer = getattr(self.room, action)(rest[1], kind(**order))
            else:
                answer = self.room.new_table(requests.NewTableRequest(**order))
        except CompilingError:
            return {"compiling": True}
        return json.loads(json.dumps(answer, allow_nan=False))

"""`simlib play` in a process of its own, and a room that is asked with no server between."""

import http.client
import json
import os
import re
import subprocess
import sys
import time

from simlib import rulebook
from simlib.web import orders
from simlib.web.room import Room
from simlib.web.saved import SavedTables
from simlib.web.warming import CompilingError

PATIENCE = 600  # seconds, for compiling


class Client:
    def new_table(self, **choice):
        return self.ask("tables", **choice)["key"]

    def at(self, key, action, **order):
        return self.ask(f"tables/{key}/{action}", **order)

    def ask(self, path, **order):
        end = time.monotonic() + PATIENCE
        while "compiling" in (answer := self.once(path, order)):
            assert time.monotonic() < end
        return answer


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
        games = {name: rulebook.named(name) for name in rulebook.names()}
        self.room = Room(games, SavedTables(folder), None, seed)

    def once(self, path, order):
        *rest, action = path.split("/")
        try:
            if action == "records":
                answer = self.room.open_record(order["content"])
            elif rest:
                kind = {"enter": orders.Entries, "sit": orders.Seat}.get(action, orders.Moves)
                answer = getattr(self.room, action)(rest[1], kind(**order))
            else:
                answer = self.room.new_table(orders.NewTable(**order))
        except CompilingError:
            return {"compiling": True}
        return json.loads(json.dumps(answer, allow_nan=False))

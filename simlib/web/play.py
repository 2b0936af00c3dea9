"""`play`: the table in a browser, served to this machine alone."""

import os
import socket
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from simlib import rulebook
from simlib.core.setup import Rules, Setup
from simlib.inputs.arguments import read_seed
from simlib.inputs.errors import InputError
from simlib.inputs.numbers import whole_number
from simlib.web.app import application
from simlib.web.saved_tables import SavedTables, data_folder
from simlib.web.session_manager import SessionManager

USUAL_PORT = 8517
_LOOPBACK = "127.0.0.1"
_MOST_CONNECTIONS = 64


def _listener(port: object) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((_LOOPBACK, USUAL_PORT))
    number = whole_number("port", port or 0, 0, 65535)
    try:
        return socket.create_server((_LOOPBACK, number))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise InputError(
            f"cannot listen on port {number} ({reason}): --port 0 takes a free one"
        ) from None


def play(
    game: str | None = None,
    *,
    rules: Rules = None,
    players: int | str | None = None,
    port: int | str | None = None,
    browser: bool = True,
    seed: int | str | None = None,
) -> None:
    """Serve a page on which to learn and play the games, until interrupted.

    `game`, `rules` and `players` are what it offers first, and `game` may be a folder of your own.
    Port 0 is any free one. With `seed`, the deals can be had again.
    """
    if game is None and (rules or players is not None):
        raise InputError("rules and players belong to a game: name one")
    first = None if game is None else Setup.of(rulebook.find(game), rules, players)
    games = {name: rulebook.find_by_name(name) for name in rulebook.names()}
    chosen = None if seed is None else read_seed(seed)
    sessions = SessionManager(games, SavedTables(data_folder() / "tables"), first, chosen)
    with _listener(port) as listener:
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        print(f"simlib is at {address}\nPress Ctrl-C to stop. Your tables are saved.", flush=True)
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        config = uvicorn.Config(
            application(sessions),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_graceful_shutdown=1,
        )
        # In a thread it has its own event loop, even in a notebook, and takes no signals.
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            while thread.is_alive():
                thread.join(0.2)
        finally:
            server.should_exit = True
            thread.join(2)

"""How long the browser's table takes to answer, over HTTP on loopback."""

import time
from random import Random
from tempfile import TemporaryDirectory

from tests.web.kit import Server

_DECISIONS = 12


def _timed(server: Server, key: str, action: str, **order: object) -> tuple[dict, float]:
    began = time.perf_counter()
    return server.at(key, action, **order), time.perf_counter() - began


def _waits(server: Server, game: str) -> tuple[list[float], list[float]]:
    """Of each move, or of the replies of `expert` if those take longer; and of each hint."""
    key, dice = server.new_table(game=game, is_match=True, opponent="expert"), Random(1)
    moves, hints, state = [], [], server.change(key, "advance")["state"]
    while len(moves) < _DECISIONS and not (state["ending"] or {}).get("is_last"):
        if state["ending"]:
            state = server.at(key, "deal", version=state["version"])
        elif state["draft"]:
            hint, seconds = _timed(server, key, "hint")
            steps = dice.choice(hint["moves"])["steps"]
            hints.append(seconds)
            state, seconds = _timed(server, key, "play", steps=steps, version=state["version"])
            moves.append(seconds)
        reply, seconds = _timed(server, key, "advance", version=state["version"])
        state = reply["state"]
        if moves:
            moves[-1] = max(moves[-1], seconds)
    return moves, hints


def waits(game: str) -> tuple[list[float], list[float]]:
    with TemporaryDirectory() as data, Server(data, "--seed", "1") as server:
        _waits(server, game)  # so that nothing is left to compile
        return _waits(server, game)

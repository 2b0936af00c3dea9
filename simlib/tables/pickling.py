"""Pickling for what holds a game and its records, so that another process can play on."""

import io
import pickle
from typing import Any

import numpy as np

from simlib import rulebook
from simlib.core.game import Game
from simlib.inputs.errors import InputError
from simlib.rulebook.editions import GameRef


def _game(name: GameRef, state_dtype: np.dtype[Any]) -> Game:
    game = rulebook.find_by_name(name) if isinstance(name, str) else rulebook.find(name)
    if game.layout.state_dtype != state_dtype:
        raise InputError(
            f"this was pickled with another version of {name}, and opens only with that one"
        )
    return game


def _record(content: bytes, dtype: np.dtype[Any]) -> Any:
    return np.frombuffer(bytearray(content), dtype)[0]


class _Pickler(pickle.Pickler):
    """Pickles a game by its name, since it holds modules, and a record with its own memory."""

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, Game):
            return _game, (rulebook.reference_to(obj), obj.layout.state_dtype)
        if isinstance(obj, np.void):
            return _record, (obj.tobytes(), obj.dtype)
        return NotImplemented


def pickle_of(value: object) -> bytes:
    """What `pickle.loads` turns back into `value`."""
    _Pickler(file := io.BytesIO()).dump(value)
    return file.getvalue()

"""The engine's log of moves: making room for one, and turning its numbers into words."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.game import Game
from simlib.core.moves import Move, read_move
from simlib.core.records import Field, Kind
from simlib.core.setup import Setup
from simlib.core.state import BasePublic
from simlib.engine.move_log import MOST_COLUMNS, MOVE_LOG, MOVE_ROW
from simlib.history.record_format import phase_name
from simlib.inputs.errors import InputError

SHARED_COLUMNS = ("match", "hand", "step", "player", "seat", "phase", "move", "card", "choices")
_ALWAYS_KNOWN = ("rules", "players", "sides", "phase")


@cache
def own_columns(game: Game) -> dict[str, tuple[str, Field]]:
    """By column: the field of `public` that it copies."""
    lone = {
        name: spec
        for name, spec in game.layout.public.documented_fields().items()
        if not spec.shape and np.dtype(spec.dtype).kind == "i"
    }
    wanted = game.move_columns
    if wanted is None:
        own = [name for name in lone if name not in BasePublic.fields()][: MOST_COLUMNS - 1]
        wanted = {name + "_" * (name in SHARED_COLUMNS): name for name in ["turns", *own]}
    for column, name in wanted.items():
        if name not in lone or column in SHARED_COLUMNS or len(wanted) > MOST_COLUMNS:
            raise InputError(
                f"{game.name} cannot have the move column {column!r}: it can have {MOST_COLUMNS}, "
                "each with a name of its own, and each a lone whole number in `public`"
            )
    return {column: (name, lone[name]) for column, name in wanted.items()}


@cache
def row_dtype(game: Game) -> np.dtype[Any]:
    shared = [(name, MOVE_ROW[name]) for name in (MOVE_ROW.names or ())[:-1]]
    return np.dtype([*shared, ("own", np.int64, (len(own_columns(game)),))], align=True)


class MoveBuffer:
    """A `MoveLog` with its rows. The engine is given `address`."""

    def __init__(self, game: Game, room: int) -> None:
        self._rows = np.empty(room, row_dtype(game))
        self._logs = np.zeros(1, MOVE_LOG)
        self.address, log = self._logs.ctypes.data, self._logs[0]
        log.rows, log.row_bytes, log.room = self._rows.ctypes.data, self._rows.itemsize, room
        fields: Any = game.layout.state_dtype["public"].fields
        log.columns = len(own_columns(game))
        for column, (name, _) in enumerate(own_columns(game).values()):
            log.offsets[column], log.sizes[column] = fields[name][1], fields[name][0].itemsize

    @property
    def length(self) -> int:
        return int(self._logs[0].length)

    @property
    def overflowed(self) -> bool:
        return self.length > len(self._rows)

    @property
    def rows(self) -> np.ndarray:
        return self._rows[: self.length]


class _Row:
    """Stands for `public` when a move is named, and notes which columns the name depends on."""

    def __init__(self, setup: Setup, public: Any, row: Any) -> None:
        self._game, self._public, self._row = setup.game, public, row
        self._columns = [name for name, _ in own_columns(setup.game).values()]
        self._read: set[int] = set()

    def __getattr__(self, name: str) -> Any:
        if name in _ALWAYS_KNOWN:
            return self._row["phase"] if name == "phase" else self._public[name]
        if name == "turn":
            self._read.add(-1)
            return self._row["seat"]
        if name not in self._columns:
            raise InputError(
                f"the moves of {self._game.name} cannot be named in bulk, since its move_name "
                f"reads public.{name}: it may read the rules, the phase and the game's move_columns"
            )
        self._read.add(column := self._columns.index(name))
        return self._row["own"][column]


def _example_of_each(codes: np.ndarray, count: int) -> np.ndarray:
    examples = np.empty(count, np.int64)
    examples[codes] = np.arange(len(codes))
    return examples


def distinct_moves(setup: Setup, rows: np.ndarray) -> tuple[np.ndarray, list[Move]]:
    """A code for each row, and the move that each code stands for.

    The game names each kind of move once: rows are told apart only by what its names read.
    """
    public = setup.blank_state().public
    move_name = setup.game.narration.move_name
    pack = setup.pack
    codes, kinds = pd.factorize(rows["phase"].astype(np.int16) << 7 | rows["move"])
    used: set[int] = set()
    while True:
        examples = rows[_example_of_each(codes, len(kinds))]
        stand_ins = [_Row(setup, public, row) for row in examples]
        numbers = examples["move"].tolist()
        names = list(map(move_name, stand_ins, numbers))
        if not (unused := {column for row in stand_ins for column in row._read} - used):
            named = zip(names, numbers, examples["phase"].tolist(), strict=True)
            moves = [read_move(name, number, phase, pack) for name, number, phase in named]
            return codes, moves
        for column in unused:
            values = rows["seat"] if column < 0 else rows["own"][:, column]
            codes, kinds = pd.factorize(pd.factorize(values)[0] * len(kinds) + codes)
        used |= unused


def _categories(codes: np.ndarray, levels: list[str]) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, pd.Index(levels, dtype=str), validate=False)


def card_levels(setup: Setup) -> list[str]:
    return [setup.pack.names[card] for card in setup.pack.cards]


def phase_levels(game: Game) -> list[str]:
    """Empty where the game does not name its phases."""
    kinds: Any = game.helpers.get("Phase")
    return [phase_name(game, phase) for phase in kinds or ()]


def levels_of(setup: Setup, spec: Field) -> list[str]:
    """Of one of the game's own columns; none if it is a number."""
    return card_levels(setup) if spec.holds.kind == Kind.CARD else list(spec.holds.names)


def number_type(spec: Field) -> str:
    is_small = spec.holds.kind in (Kind.SEAT, Kind.COUNT, Kind.CATEGORY)
    return "int32" if is_small else "int64"


def _recode(codes: np.ndarray, names: list[str], levels: list[str]) -> pd.Categorical:
    """Code n stands for `names[n]`. It is missing if that is no level, or if n is -1."""
    places = np.append(pd.Index(levels).get_indexer(names), -1).astype(np.int16)
    return _categories(places[np.clip(codes, -1, len(names))], levels)


def _own(setup: Setup, rows: np.ndarray) -> Iterator[tuple[str, Any]]:
    for place, (column, (_, spec)) in enumerate(own_columns(setup.game).items()):
        values = rows["own"][:, place]
        levels = levels_of(setup, spec)
        if spec.holds.kind == Kind.CARD:
            yield column, _recode(values, list(setup.pack.names), levels)
        elif levels:
            yield column, _recode(values - spec.holds.low, levels, levels)
        else:
            yield column, values.astype(number_type(spec))


def move_columns(setup: Setup, rows: np.ndarray, in_match: bool, first_hand: int) -> dict[str, Any]:
    codes, moves = distinct_moves(setup, rows)
    levels, level_of = np.unique(np.array(list(map(str, moves)), object), return_inverse=True)
    cards = card_levels(setup)
    card_of = pd.Index(cards).get_indexer([move.card or "" for move in moves])
    phases = np.ascontiguousarray(rows["phase"])
    kinds = phase_levels(setup.game)
    numbered = [] if kinds else [str(phase) for phase in range(phases.max(initial=0) + 1)]
    met = [] if kinds else sorted(map(str, np.unique(phases)))
    passes = (rows["hand"] - first_hand) % setup.players if in_match else 0
    return {
        "match": rows["unit"].copy(),
        "hand": rows["hand" if in_match else "unit"].astype(np.int64),
        "step": rows["step"].copy(),
        "player": ((rows["seat"] + passes) % setup.players).astype(np.int8),
        "seat": rows["seat"].copy(),
        "phase": _recode(phases, kinds or numbered, kinds or met),
        "move": _categories(level_of.astype(np.int32)[codes], levels.tolist()),
        "card": _categories(card_of.astype(np.int16)[codes], cards),
        "choices": rows["choices"].copy(),
        **dict(_own(setup, rows)),
    }

"""The columns that say how a player stood in the match when a hand was dealt."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from simlib.core.game import Game
from simlib.core.records import Record
from simlib.runs.move_rows import own_columns

SCORE_BEFORE = "score_before"


class StandingColumn(NamedTuple):
    field: str  # of the game's standing; empty if that has none
    place: tuple[int, ...]  # in a field that is an array
    doc: str


@cache
def standing_dtype(game: Game) -> np.dtype[Any]:
    """A player's row. It has the seat too, since a standing may take no room at all."""
    return Record.dtype(standing=game.layout.standing.dtype(), seat=np.int64)


@cache
def standing_columns(game: Game) -> dict[str, StandingColumn]:
    """`score_before` is the standing's `total`, or else its first number."""
    columns = {
        "_".join([name, *map(str, index), "before"]): StandingColumn(name, index, spec.doc)
        for name, spec in game.layout.standing.documented_fields().items()
        for index in np.ndindex(spec.shape)
    }
    first = next(iter(columns.values()), StandingColumn("", (), "This game keeps no score"))
    columns = {SCORE_BEFORE: columns.pop("total_before", first), **columns}
    taken = {*game.layout.facts.fields(), *own_columns(game)}
    return {name + "_" * (name in taken): column for name, column in columns.items()}


def is_standing(column: str) -> bool:
    return column.rstrip("_").endswith("_before")


def standing_values(game: Game, standings: np.ndarray) -> dict[str, np.ndarray]:
    """The columns, from a row of the game's standing for each of theirs."""
    columns = {}
    for name, (field, place, _) in standing_columns(game).items():
        cell: Any = (..., *place)
        values = standings[field][cell] if field else np.zeros(len(standings))
        columns[name] = values.astype(np.int64)
    return columns

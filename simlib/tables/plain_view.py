"""A seat's view as a dict that is ready for JSON."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from simlib.core import wide
from simlib.core.records import Record
from simlib.core.setup import Setup
from simlib.engine.view import View
from simlib.history.record_format import phase_name
from simlib.tables.position_summary import hand_of


@cache
def _documented_fields(kind: type[Record], names: tuple[str, ...]) -> list[tuple[str, int, bool]]:
    """Each one's name, its place among `names`, and whether it is an array."""
    fields = kind.documented_fields().items()
    return [(name, names.index(name), bool(spec.shape)) for name, spec in fields]


def _record_as_dict(record: Any, kind: Any) -> dict[str, Any]:
    values = record.item()
    return {
        name: values[place].tolist() if is_array else values[place]
        for name, place, is_array in _documented_fields(kind, record.dtype.names)
    }


def plain_view(setup: Setup, view: View, moves: Iterable[int]) -> dict[str, Any]:
    """A seat's view as a dict, as in a single hand, where players and seats are the same."""
    (public, private), game, names = view, setup.game, setup.pack.names
    seen, held = (
        _record_as_dict(public, game.layout.public),
        _record_as_dict(private, game.layout.private),
    )
    standing = [
        _record_as_dict(one, game.layout.standing) for one in public["standing"][: setup.players]
    ]
    return {
        "game": game.name,
        "player": held["seat"],
        "seat": held["seat"],
        "turn": seen["turn"],
        "phase": phase_name(game, seen["phase"]),
        "hand": [names[card] for card in hand_of(game, view)],
        "face_up": [names[card] for card in wide.members(seen["face_up"])],
        "moves": [str(move) for move in setup.moves(public, moves)],
        "scores": seen["score"][: setup.players],
        "public": {**seen, "standing": standing},
        "private": held,
    }

"""A trained network as a strategy: its weights, and the mind that plays them."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
from pydantic import BaseModel

from simlib.compiler.calling import address_of
from simlib.core.game import Game
from simlib.core.options import BaseRules, Setting
from simlib.core.records import new
from simlib.core.setup import Setup
from simlib.engine import contract
from simlib.engine.entry_points import shared_mind
from simlib.engine.minds import RANDOM, mind_for
from simlib.inputs.errors import InputError
from simlib.learning.network.layers import TABLES, table_shapes
from simlib.learning.network.policy import NETWORK, NOTES_NAME, Inputs, inputs_of, play_network
from simlib.text.words import printable

Tables = Mapping[str, np.ndarray]  # as `layers.table_shapes` lists them
POLICY, VALUE = 0, 1  # the rows of a flat array of weights; a network need not have a value
PREFIXES = "", "value_"  # of the names of their tables
_LINE = 16  # floats in a line of the processor's cache


class WeightsMetadata(BaseModel):
    """The description that is stored in a weights file beside the tables."""

    format: int = 1
    encoder: int
    version: str  # of simlib
    game: str
    rules: dict[str, bool | int | str]
    players: int
    command: str  # that trains it again
    teacher: str
    margin: float | None  # None where it never overrules its teacher
    view_names: list[str]  # of the `view_rows`
    move_names: list[str]  # and of the `move_rows`
    value_scale: float | None = None  # the points in one unit of its value, if it has one
    result: dict[str, Any] = {}  # what `train` gave

    @property
    def prefixes(self) -> tuple[str, ...]:
        return PREFIXES[: 1 + (self.value_scale is not None)]

    @property
    def shapes(self) -> dict[str, tuple[int, int]]:
        """Of every table that goes with this description, by its name."""
        shapes = table_shapes(len(self.view_names), len(self.move_names))
        return {prefix + name: shapes[name] for prefix in self.prefixes for name in shapes}


def aligned_zeros(rows: int, size: int) -> np.ndarray:
    """Rows of zeros that begin on a line of the cache, which halves the time to sum them."""
    size += -size % _LINE
    room = np.zeros(rows * size + _LINE, np.float32)
    return room[-room.ctypes.data // 4 % _LINE :][: rows * size].reshape(rows, size)


def shapes_for(inputs: Inputs) -> dict[str, tuple[int, int]]:
    return table_shapes(len(inputs.view_names), len(inputs.move_names))


def weight_count(inputs: Inputs) -> int:
    return sum(rows * width for rows, width in shapes_for(inputs).values())


def tables_in(inputs: Inputs, flat: np.ndarray) -> dict[str, np.ndarray]:
    """Split a flat array of weights into its tables, as views."""
    tables, first = {}, 0
    for name, (rows, width) in shapes_for(inputs).items():
        tables[name], first = (
            flat[first : first + rows * width].reshape(rows, -1),
            first + rows * width,
        )
    return tables


def named_tables(inputs: Inputs, flats: np.ndarray) -> dict[str, np.ndarray]:
    """The tables of the policy and of any value, as a file names them."""
    return {
        prefix + name: table
        for prefix, flat in zip(PREFIXES, flats, strict=False)
        for name, table in tables_in(inputs, flat).items()
    }


def table_addresses(inputs: Inputs, flat: np.ndarray) -> Any:
    """A record with the address of each table in a flat array of weights."""
    addresses = new(TABLES)
    for name, table in tables_in(inputs, flat).items():
        addresses[name] = table.ctypes.data
    return addresses


def _places_among(names: list[str], wanted: list[str]) -> list[int]:
    places = {name: place for place, name in enumerate(names)}
    return [places[name] for name in wanted]


def teacher_of(game: Game) -> str:
    """The name of the strategy that a game's networks learn from: its strongest built-in one."""
    return [*game.strategies][-1] if game.strategies else "random"


class NetworkPlayer:
    """Owns a `mind` that plays flat arrays of weights. It must outlive any use of that mind."""

    def __init__(
        self,
        inputs: Inputs,
        flats: np.ndarray,
        teacher: str,
        margin: float | None,
        value_scale: float | None = None,
    ) -> None:
        game = inputs.game
        arguments = contract.strategy_arguments(game)
        self._flats = flats
        self._networks = np.zeros(1, NETWORK)
        net = self._networks[0]
        net.tables = table_addresses(inputs, flats[POLICY])
        net.margin = np.inf if margin is None else margin
        net.teacher = mind_for(game, game.strategies.get(teacher, RANDOM))
        net.note_words, net.always = inputs.note_words, len(inputs.view_names) - 1
        for name in ("view_readers", "set_readers", "move_readers"):
            net[name] = getattr(inputs, name).ctypes.data, len(getattr(inputs, name))
        if game.solution:
            net.solution = address_of(contract.entry_of(game, game.solution), *arguments)
        if features := inputs.features:
            describe = contract.entry_of(game, features.describe)
            net.describe = address_of(describe, *arguments[:3], features.notes.dtype())
        self.mind = shared_mind(game, play_network)
        self.mind.network = self._networks.ctypes.data
        if value_scale is not None:
            net.value_tables, net.value_scale = table_addresses(inputs, flats[VALUE]), value_scale


@dataclass(eq=False)
class Weights:
    """A trained network: its tables of weights, and their description."""

    name: str  # `master`, or its file's
    about: WeightsMetadata
    tables: Tables
    _playing: dict[Game, NetworkPlayer] = field(default_factory=dict)
    _noted: set[str] = field(default_factory=set)

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (self.name, self.about, self.tables)

    @cached_property
    def source(self) -> str:
        """Its identity in a stored run: a hash of all that decides its moves."""
        deciding = {"game", "encoder", "teacher", "margin", "view_names", "move_names"}
        deciding |= {"value_scale"} if self.has_value else set()
        hashed = sha256(repr(sorted(self.about.model_dump(include=deciding).items())).encode())
        for name in self.about.shapes:
            hashed.update(self.tables[name].astype("<f2").tobytes())
        return hashed.hexdigest()[:16]

    @property
    def is_its_teacher(self) -> bool:
        """Whether training found nothing better. A game's `solution` is still played."""
        return self.about.margin is None

    @property
    def has_value(self) -> bool:
        return self.about.value_scale is not None

    def _fingerprint_parts(self) -> tuple[str]:
        return (self.source,)

    @cached_property
    def _has_features(self) -> bool:
        names = *self.about.view_names, *self.about.move_names
        return any(name.startswith(f"{NOTES_NAME}.") for name in names)

    def inputs(self, game: Game) -> Inputs:
        """A network that was trained before its game had features is given none."""
        return inputs_of(game, self._has_features)

    def check(self, game: Game) -> None:
        """Refuse a game that these weights do not fit.

        Rows are matched by name, so a game may gain fields without spoiling its networks.
        """
        about = self.about
        inputs = self.inputs(game)
        if about.game != game.name:
            raise InputError(f"{self.name} was trained for {about.game}, and not for {game.name}")
        lost = {*about.view_names} - {*inputs.view_names} | {*about.move_names} - {
            *inputs.move_names
        }
        if about.teacher != "random" and about.teacher not in game.strategies:
            lost = {about.teacher}
        if lost:
            raise InputError(
                f"{self.name} was trained for another version of {game.name}, which had "
                f"{min(lost)!r}: train it again"
            )

    def flats(self, game: Game) -> np.ndarray:
        """A row of weights for the policy and any value, in the order of the present inputs."""
        inputs, about = self.inputs(game), self.about
        rows = {
            "view_rows": _places_among(inputs.view_names, about.view_names),
            "move_rows": _places_among(inputs.move_names, about.move_names),
        }
        flats = aligned_zeros(len(about.prefixes), weight_count(inputs))
        for prefix, flat in zip(about.prefixes, flats, strict=True):
            for name, table in tables_in(inputs, flat).items():
                table[rows.get(name, slice(None))] = self.tables[prefix + name]
        return flats

    def mind(self, game: Game) -> Any:
        if self.is_its_teacher and not (game.solution or self.has_value):
            return mind_for(game, game.strategies.get(self.about.teacher, RANDOM))
        if game not in self._playing:
            about = self.about
            playing = NetworkPlayer(
                self.inputs(game), self.flats(game), about.teacher, about.margin, about.value_scale
            )
            self._playing.setdefault(game, playing)  # another thread may be using its own
        return self._playing[game].mind

    def other_rules(self, setup: Setup) -> str:
        """The rules and the number of players of its training, where they are not this table's."""
        ignored = {*BaseRules.fields(), *setup.game.contest_rules}
        here: dict[str, Setting] = {**setup.settings, "players": setup.players}
        there = {**self.about.rules, "players": self.about.players}
        return ", ".join(
            f"{key}={str(value).lower()}"
            for key, value in there.items()
            if key not in ignored and here.get(key, value) != value
        )

    def note_other_rules(self, setup: Setup) -> None:
        """Warn, once, if it was trained with other rules."""
        if (changed := self.other_rules(setup)) and changed not in self._noted:
            self._noted.add(changed)
            news = f"{self.name} was trained with {changed}, and may play worse at this table"
            print(f"simlib: {printable(news)}", file=sys.stderr)

"""Weights files, and the `master` that lies in a game's folder."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from simlib.core.game import Game
from simlib.inputs.archives import damage_error, read_bytes, unpack_archive
from simlib.inputs.errors import InputError
from simlib.learning.network.policy import ENCODER_VERSION
from simlib.learning.network.weights import Weights, WeightsMetadata

MASTER = "master"
FORMAT = 1


def weights_from(
    name: str, entries: Mapping[str, object], tables: Mapping[str, np.ndarray]
) -> Weights:
    """Check what an archive holds."""
    for key, newest in (("format", FORMAT), ("encoder", ENCODER_VERSION)):
        if isinstance(number := entries.get(key), int) and number > newest:
            raise InputError(
                f"{name} has {key} {number}, and this release reads up to {newest}: upgrade simlib"
            )
    try:
        about = WeightsMetadata.model_validate(entries)
    except ValidationError as error:
        raise damage_error(name, "{loc[0]}: {msg}".format_map(error.errors()[0])) from None
    numbers = [about.margin or 0, about.value_scale or 0]
    for key, shape in about.shapes.items():
        table = tables.get(key)
        if not isinstance(table, np.ndarray) or (table.shape, table.dtype) != (shape, "<f2"):
            raise damage_error(
                name, f"its table {key!r} is missing, or has the wrong shape or type"
            )
        if not np.isfinite(table).all() or not np.isfinite(numbers).all():
            raise damage_error(name, "it holds what is not a number")
    return Weights(name, about, {key: tables[key] for key in about.shapes})


@lru_cache(32)
def _parse_weights(name: str, content: bytes) -> Weights:
    return weights_from(name, *unpack_archive(name, content))


def read_weights(path: str | Path, name: str = "") -> Weights:
    """Load a weights file. It is read each time, so that a new one is never taken for the old."""
    return _parse_weights(name or Path(path).name, read_bytes(path))


def master_of(game: Game) -> Weights | None:
    """The network that lies beside the game's page, if it was made for this game."""
    path = Path(game.page).with_name(f"{MASTER}.npz")
    weights = read_weights(path, MASTER) if path.is_file() else None
    return weights if weights and weights.about.game == game.name else None


def has_learnt(game: Game) -> bool:
    """Whether the game has a `master` that plays otherwise than its teacher."""
    weights = master_of(game)
    return weights is not None and not weights.is_its_teacher

"""Weights files: NumPy's `.npz`, read as data from a stranger. Nothing in one is unpickled."""

import io
import json
import math
import os
import zipfile
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from simlib.core.game import Game
from simlib.inputs.errors import InputError
from simlib.learning.network.layers import table_shapes
from simlib.learning.network.policy import ENCODER_VERSION
from simlib.learning.network.weights import Weights, WeightsMetadata

MASTER = "master"
FORMAT = 1
LARGEST = 200_000_000  # bytes, packed or not
_LARGEST_ABOUT = 2_000_000  # bytes of JSON, which takes many times as much once it is parsed
_MOST_MEMBERS = 100
_MEMBER_MARK = b"PK\x01\x02"  # begins each entry in the directory of a zip file


def pack_archive(about: Mapping[str, object], arrays: Mapping[str, np.ndarray]) -> bytes:
    """The bytes of an `.npz` file, the same each time, whereas `np.savez` notes the date."""
    text = np.frombuffer(json.dumps(about, allow_nan=False).encode(), np.uint8)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, array in {"about": text, **arrays}.items():
            np.save(member := io.BytesIO(), array, allow_pickle=False)
            archive.writestr(
                zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), zipfile.ZIP_DEFLATED
            )
    return content.getvalue()


def _damage_error(name: str, reason: object) -> InputError:
    return InputError(f"{name} is damaged, or was not written by simlib train ({reason})")


def read_bytes(path: str | Path) -> bytes:
    """Read a whole file, and refuse one of over LARGEST bytes."""
    try:
        with Path(path).expanduser().open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe, which may never end
            content = b"" if size > LARGEST else file.read(size or LARGEST + 1)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot read {str(path)!r}: {getattr(error, 'strerror', error)}"
        ) from None
    if max(size, len(content)) > LARGEST:
        raise InputError(f"{str(path)!r} is too large: the limit is {LARGEST:,} bytes")
    return content


def _read_array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> np.ndarray:
    """Read one array, in no more memory than the member's stated size, even if that is a lie."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is not compressed by deflate")  # the others unpack without a bound
    with archive.open(member) as file:
        if np.lib.format.read_magic(file) != (1, 0):  # a later header can be of any length
            raise ValueError(f"{member.filename} is not an array of version 1.0")
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        if math.prod(shape) * dtype.itemsize > member.file_size:
            raise ValueError(f"{member.filename} is shorter than its shape")
        file.seek(0)
        return np.lib.format.read_array(file, allow_pickle=False)


def unpack_archive(name: str, content: bytes) -> tuple[dict[str, object], dict[str, np.ndarray]]:
    """The description and the arrays in an `.npz` file. Refuses one too large or damaged."""
    try:
        if content.count(_MEMBER_MARK) > _MOST_MEMBERS:
            raise ValueError(f"it holds over {_MOST_MEMBERS} arrays")
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) > LARGEST:
            raise ValueError(f"it unpacks to over {LARGEST:,} bytes")
        if archive.getinfo("about.npy").file_size > _LARGEST_ABOUT:
            raise ValueError(f"its description is over {_LARGEST_ABOUT:,} bytes")
        arrays = {
            member.filename.removesuffix(".npy"): _read_array(archive, member)
            for member in archive.infolist()
        }
        return dict(json.loads(arrays.pop("about").tobytes())), arrays
    except Exception as error:  # a damaged archive can raise nearly anything
        raise _damage_error(name, f"{type(error).__name__}: {error}") from None


@lru_cache(32)
def _parse_weights(name: str, content: bytes) -> Weights:
    entries, tables = unpack_archive(name, content)
    for key, newest in (("format", FORMAT), ("encoder", ENCODER_VERSION)):
        if isinstance(number := entries.get(key), int) and number > newest:
            raise InputError(
                f"{name} has {key} {number}, and this release reads up to {newest}: upgrade simlib"
            )
    try:
        about = WeightsMetadata.model_validate(entries)
    except ValidationError as error:
        raise _damage_error(name, "{loc[0]}: {msg}".format_map(error.errors()[0])) from None
    for key, shape in table_shapes(len(about.view_names), len(about.move_names)).items():
        table = tables.get(key)
        if not isinstance(table, np.ndarray) or (table.shape, table.dtype) != (shape, "<f2"):
            raise _damage_error(
                name, f"its table {key!r} is missing, or has the wrong shape or type"
            )
        if not np.isfinite(table).all() or not np.isfinite(about.margin or 0):
            raise _damage_error(name, "it holds what is not a number")
    return Weights(name, about, {key: tables[key] for key in table_shapes(0, 0)})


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

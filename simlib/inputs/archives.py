"""Strategies' files: NumPy's `.npz`, read as data from a stranger. Nothing in one is unpickled."""

import io
import json
import math
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from simlib.inputs.errors import InputError

LARGEST = 200_000_000  # bytes, packed or not
_LARGEST_ABOUT = 2_000_000  # bytes of JSON, which takes many times as much once it is parsed
_MOST_MEMBERS = 100
_MEMBER_MARK = b"PK\x01\x02"  # begins each entry in the directory of a zip file


def pack_archive(
    about: Mapping[str, object], arrays: Mapping[str, np.ndarray], is_deflated: bool = True
) -> bytes:
    """The bytes of an `.npz` file, the same each time, whereas `np.savez` notes the date."""
    text = np.frombuffer(json.dumps(about, allow_nan=False).encode(), np.uint8)
    method = zipfile.ZIP_DEFLATED if is_deflated else zipfile.ZIP_STORED
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, array in {"about": text, **arrays}.items():
            np.save(member := io.BytesIO(), array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), method)
    return content.getvalue()


def damage_error(name: str, reason: object) -> InputError:
    return InputError(f"{name} is damaged, or was not written by simlib train or solve ({reason})")


def read_bytes(path: str | Path, largest: int = LARGEST) -> bytes:
    """Read a whole file, and refuse one of over so many bytes."""
    try:
        with Path(path).expanduser().open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe, which may never end
            content = b"" if size > largest else file.read(size or largest + 1)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot read {str(path)!r}: {getattr(error, 'strerror', error)}"
        ) from None
    if max(size, len(content)) > largest:
        raise InputError(f"{str(path)!r} is too large: the limit is {largest:,} bytes")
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


def unpack_archive(
    name: str, content: bytes, largest: int = LARGEST
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The description and the arrays in an `.npz` file. Refuses one too large or damaged."""
    try:
        if content.count(_MEMBER_MARK) > _MOST_MEMBERS:
            raise ValueError(f"it holds over {_MOST_MEMBERS} arrays")
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) > largest:
            raise ValueError(f"it unpacks to over {largest:,} bytes")
        if archive.getinfo("about.npy").file_size > _LARGEST_ABOUT:
            raise ValueError(f"its description is over {_LARGEST_ABOUT:,} bytes")
        arrays = {
            member.filename.removesuffix(".npy"): _read_array(archive, member)
            for member in archive.infolist()
        }
        return dict(json.loads(arrays.pop("about").tobytes())), arrays
    except Exception as error:  # a damaged archive can raise nearly anything
        raise damage_error(name, f"{type(error).__name__}: {error}") from None

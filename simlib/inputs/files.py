"""Small files: read as people save them, and written so that no reader sees half of one."""

import json
import os
import re
import time
import unicodedata
import uuid
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from simlib.inputs.errors import InputError

LARGEST_FILE = 1_000_000  # bytes
RETRY_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.4, 0.8)  # seconds

# Normalising is quadratic in a run of accents, so it is done a stretch at a time.
_ACCENTED = re.compile(r".?[^\x00-\x7f]{1,100}")


def _decode(data: bytes, name: str) -> str:
    # Libraries that guess by statistics misread short files with suit signs in them.
    for encoding in (json.detect_encoding(data), "cp1252"):
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := data.decode(encoding)):
                return text
    raise InputError(f"{name} is not a text file: save it as UTF-8")


def read_text(path: str | PathLike[str]) -> str:
    """A small text file in any usual encoding, with plain line ends."""
    name = repr(str(path))
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', error)}") from None
    return decode_text(data, name)


def decode_text(data: bytes, name: str) -> str:
    """What `read_text` makes of a file's bytes."""
    if len(data) > LARGEST_FILE:
        raise InputError(f"{name} is too large: the limit is {LARGEST_FILE:,} bytes")
    text = re.sub(r"\r{1,2}\n|\r", "\n", _decode(data, name).rstrip("\x1a"))
    return _ACCENTED.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)


class FileInUseError(OSError):
    """A file cannot be replaced. The message names it."""


def _replace(draft: Path, path: Path) -> None:
    """Rename `draft` to `path`, with retries.

    Windows refuses while a reader, such as a virus scan, has either file open.
    """
    for pause in (*RETRY_PAUSES, 0):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    raise FileInUseError(f"{str(path)!r} is open in another program, or is read-only")


def sync_folder(folder: Path) -> None:
    """Make the names in a folder outlast a power cut."""
    with suppress(OSError):  # Windows cannot open a folder, and does not need to
        entry = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(entry)
        finally:
            os.close(entry)


def commit_draft(draft: BinaryIO, path: Path) -> None:
    """Close an open file and rename it to `path`, in a way that outlasts a power cut."""
    with draft:
        draft.flush()
        os.fsync(draft.fileno())
    _replace(Path(draft.name), path)
    sync_folder(path.parent)


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, and return once it is on the disk."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            commit_draft(file, path)
    finally:
        with suppress(OSError):
            draft.unlink()

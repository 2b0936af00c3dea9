"""Small files: read as people save them, and written so that no reader sees half of one."""

import codecs
import re
import unicodedata
import uuid
from os import PathLike
from pathlib import Path

from simlib.inputs.errors import InputError

LARGEST_FILE = 1_000_000  # bytes


_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


# Normalising is quadratic in a run of accents, so it is done a stretch at a time.
_ACCENTED = re.compile(r".?[^\x00-\x7f]{1,100}")


def _decoded(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if encoding is None and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        return data.decode(encoding or "utf-8-sig")
    except UnicodeDecodeError:
        if encoding:
            raise
        return data.decode("cp1252")


def read_text(path: str | PathLike[str]) -> str:
    """A small text file in any usual encoding, with plain line ends."""
    name = repr(str(path))
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', error)}") from None
    if len(data) > LARGEST_FILE:
        raise InputError(f"{name} is too large: the limit is {LARGEST_FILE:,} bytes")
    try:
        text = _decoded(data)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{name} is not a text file: save it as UTF-8")
    text = re.sub(r"\r{1,2}\n|\r", "\n", text.rstrip("\x1a"))
    return _ACCENTED.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)


def write_atomically(path: Path, content: bytes) -> None:
    """Safe among several writers. It does not sync, so use it for what can be made again."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

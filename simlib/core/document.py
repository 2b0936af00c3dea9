"""TOML files as people save them."""

import codecs
import re
import tomllib
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from simlib.core.errors import InputError, unknown

LARGEST_FILE = 1_000_000  # bytes
DEEPEST = 10

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_STRING_OR_COMMENT = (
    r'"""(?:\\.|[^\\])*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\\n])*"|\'[^\'\n]*\'|#[^\n]*'
)
# What people write and TOML lacks: True, odd spaces, and 1M or 1,000,000 as a key's whole value.
_LOOSE = re.compile(
    _STRING_OR_COMMENT + r"|(?P<switch>\b(?i:true|false)\b)|(?P<space>[^\S\n \t]|[\ufeff\u200b])"
    r"|(?<==)[ \t]*(?P<count>\d{1,3}(?:,\d{3})+(?!\d))"
    r"|(?<![\w.-])(?P<scaled>\d+(?:\.\d+)?[kKmMbB])\b(?![ \t]*=)",
    re.DOTALL,
)
_DOTTED = re.compile(rf"(?:\.[^.\n=,]*){{{DEEPEST}}}")


def key_of(text: object) -> str:
    """A key as it is looked up, whatever its letter case, and with - for _."""
    return str(text).strip().lower().replace("-", "_")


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
    return unicodedata.normalize("NFC", re.sub(r"\r+\n?", "\n", text.rstrip("\x1a")))


def _strictly(match: re.Match[str]) -> str:
    if number := match["count"] or match["scaled"]:
        return f' "{number}"'
    return " " if match["space"] else match[0].lower() if match["switch"] else match[0]


def _too_deep(text: str) -> bool:
    bare, depth = re.sub(_STRING_OR_COMMENT, "s", text, flags=re.DOTALL), 0
    for bracket in re.findall(r"[][{}]", bare):
        depth += 1 if bracket in "[{" else -1
        if depth > DEEPEST:
            return True
    return bool(_DOTTED.search(bare))


@dataclass(frozen=True)
class Document:
    """A table of entries, which can say where in its file a key stands."""

    entries: Mapping[str, Any]
    name: str = ""
    text: str = ""

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Document":
        text = read_text(path)
        if _too_deep(text):
            raise InputError(f"{str(path)!r} is nested too deeply: the limit is {DEEPEST} levels")
        try:
            entries = tomllib.loads(_LOOSE.sub(_strictly, text))
        except ValueError as error:
            raise InputError(
                f'{str(path)!r} is not TOML: {error}. Each line is like key = "text" or key = 3'
            ) from None
        return cls.of(entries, str(path), text)

    @classmethod
    def of(cls, entries: Mapping[str, Any], name: str = "", text: str = "") -> "Document":
        """With keys in their usual form at every level."""
        place = cls({}, name, text)

        def tidy(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return [tidy(item) for item in value]
            if not isinstance(value, Mapping):
                return value.strip() if isinstance(value, str) else value
            table = {}
            for key, item in value.items():
                if key_of(key) in table:
                    raise place.error(key, f"{key_of(key)!r} is given twice")
                table[key_of(key)] = tidy(item)
            return table

        return cls(tidy(entries), name, text)

    def line_of(self, key: str, after: int = 0) -> int | None:
        """The number of the first line past line `after` that sets `key`."""
        word = re.escape(key_of(key)).replace("_", "[-_]")
        setting = re.compile(rf"(?:^|[\[{{,.])\s*[\"']?\s*{word}\s*[\"']?\s*[=\].]", re.IGNORECASE)
        lines = enumerate(self.text.split("\n")[after:], after + 1)
        return next((n for n, line in lines if setting.search(line.partition("#")[0])), None)

    def error(self, key: str, reason: object, after: int = 0) -> InputError:
        line = self.line_of(key, after)
        place = f"{self.name}, line {line}" if line else self.name
        return InputError(f"{place}: {reason}" if place else str(reason))

    def allow(self, keys: Collection[str]) -> None:
        """Refuse any other key."""
        for key in self.entries:
            if key not in keys:
                raise self.error(key, unknown("key", key, keys))

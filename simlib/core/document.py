"""TOML files as people save them."""

import codecs
import re
import tomllib
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from simlib.core.errors import InputError, unknown

LARGEST_FILE = 1_000_000  # bytes
DEEPEST = 10
LONGEST_WORD = 200  # characters, of a key or a number
LONGEST_TEXT = 10_000

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Nothing here backtracks, and an unclosed string matches too, so that every search is linear.
_STRING_OR_COMMENT = (
    r'"""(?:\\.|[^\\"]|"(?!""))*+"{0,5}|"(?:\\.|[^"\\\n])*+"?'
    r"|'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+|[“”„](?P<curly>[^“”„\"\n]*+)[“”\"]"
)
# What people write and TOML lacks: True, [[Run]], odd spaces, curly quotes, 1M, and 1,000,000 as a
# key's whole value.
_LOOSE = re.compile(
    _STRING_OR_COMMENT + r"|(?P<word>\b(?i:true|false)\b|(?<=\[\[) *+[A-Za-z]++ *+(?=\]\]))"
    r"|(?P<space>[^\S\n \t]|[\ufeff\u200b])"
    r"|(?<==)[^\S\n]*+(?P<count>\d{1,3}(?:,\d{3})+(?!\d))"
    r"|(?<![\w.-])(?P<scaled>\d++(?:\.\d++)?[ ]?[kKmMbB])\b(?![ \t]*+=)",
    re.DOTALL,
)
_DOTTED = re.compile(rf"(?:\.[^.\n=,]*+){{{DEEPEST}}}")
_LONG_WORD = re.compile(rf"(?<![\w-])[\w-]{{{LONGEST_WORD + 1}}}")
_HEADER = re.compile(r"\s*+\[\[?\s*+[\"']?([a-z][\w-]*+)[\"']?\s*+\]", re.IGNORECASE)
_KEY_END = re.compile(r"[ \t]*+[=.\]]")
# Normalising is quadratic in a run of accents, so it is done a stretch at a time.
_ACCENTED = re.compile(r".?[^\x00-\x7f]{1,100}")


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
    text = re.sub(r"\r{1,2}\n|\r", "\n", text.rstrip("\x1a"))
    return _ACCENTED.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)


def _strictly(match: re.Match[str]) -> str:
    if (text := match["count"] or match["scaled"] or match["curly"]) is not None:
        return f' "{text}"'
    return " " if match["space"] else match[0].lower() if match["word"] else match[0]


def _bare(text: str) -> str:
    """`text`, line for line, without its comments and the strings that cannot be keys."""

    def blanked(match: re.Match[str]) -> str:
        is_key = re.fullmatch(r"[\"'][\w -]*+[\"']", match[0]) and _KEY_END.match(text, match.end())
        return match[0] if is_key else "''" + "\n" * match[0].count("\n")

    return re.sub(_STRING_OR_COMMENT, blanked, text, flags=re.DOTALL)


def _too_deep(bare: str) -> bool:
    depth = 0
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
        if _too_deep(bare := _bare(text)):
            raise InputError(f"{str(path)!r} is nested too deeply: the limit is {DEEPEST} levels")
        if word := _LONG_WORD.search(bare):
            line = bare.count("\n", 0, word.start()) + 1
            raise InputError(
                f"{path}, line {line}: {word[0][:20]!r}... is too long: the limit for a key or a "
                f"number is {LONGEST_WORD} characters"
            )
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

        def tidy(value: Any, under: str = "") -> Any:
            if isinstance(value, list | tuple):
                return [tidy(item, under) for item in value]
            if isinstance(value, str) and len(value) > LONGEST_TEXT:
                reason = f"{value[:20]!r}... is too long: the limit is {LONGEST_TEXT:,} characters"
                raise place.error(under, reason)
            if not isinstance(value, Mapping):
                return value.strip() if isinstance(value, str) else value
            table = {}
            for written, item in value.items():
                if (key := key_of(tidy(written, under))) in table:
                    raise place.error(key, f"{key!r} is given twice")
                table[key] = tidy(item, key)
            return table

        return cls(tidy(entries), name, text)

    @cached_property
    def _lines(self) -> list[str]:
        return _bare(self.text).split("\n")

    def tables(self, name: str) -> list[range]:
        """The numbers of the lines of each [name] or [[name]], with the tables inside it."""
        starts = [
            (number, key_of(header[1]))
            for number, line in enumerate(self._lines, 1)
            if (header := _HEADER.match(line))
        ]
        ends = [*(number for number, _ in starts[1:]), len(self._lines) + 1]
        return [range(n, end) for (n, key), end in zip(starts, ends, strict=False) if key == name]

    def line_of(self, key: str, within: range | None = None) -> int | None:
        """The number of the first line that sets `key`."""
        word, gap = re.escape(key_of(key)).replace("_", "[-_]"), r"\s*+[\"']?\s*+"
        setting = re.compile(rf"(?:^|[\[{{,.]){gap}{word}{gap}[=\].]", re.IGNORECASE)
        numbers = range(1, len(self._lines) + 1) if within is None else within
        return next((n for n in numbers if key and setting.search(self._lines[n - 1])), None)

    def error(self, key: str, reason: object) -> InputError:
        return self.error_at(self.line_of(key), reason)

    def error_at(self, line: int | None, reason: object) -> InputError:
        place = f"{self.name}, line {line}" if line else self.name
        return InputError(f"{place}: {reason}" if place else str(reason))

    def allow(self, keys: Collection[str]) -> None:
        """Refuse any other key."""
        for key in self.entries:
            if key not in keys:
                raise self.error(key, unknown("key", key, keys))

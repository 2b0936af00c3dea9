"""TOML files as people save them."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Any

from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.files import read_text
from simlib.text.words import key_of

DEEPEST = 10
LONGEST_WORD = 200  # characters, of a key or a number
LONGEST_TEXT = 10_000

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


def _to_strict_toml(match: re.Match[str]) -> str:
    if (text := match["count"] or match["scaled"] or match["curly"]) is not None:
        return f' "{text}"'
    return " " if match["space"] else match[0].lower() if match["word"] else match[0]


def _strip_comments_and_strings(text: str) -> str:
    """`text`, line for line, without its comments and the strings that cannot be keys."""

    def blank_out(match: re.Match[str]) -> str:
        is_key = re.fullmatch(r"[\"'][\w -]*+[\"']", match[0]) and _KEY_END.match(text, match.end())
        return match[0] if is_key else "''" + "\n" * match[0].count("\n")

    return re.sub(_STRING_OR_COMMENT, blank_out, text, flags=re.DOTALL)


def _is_too_deep(bare: str) -> bool:
    depth = 0
    for bracket in re.findall(r"[][{}]", bare):
        depth += 1 if bracket in "[{" else -1
        if depth > DEEPEST:
            return True
    return bool(_DOTTED.search(bare))


@dataclass(frozen=True)
class TomlDocument:
    """A table of entries, which can say where in its file a key stands."""

    entries: Mapping[str, Any]
    name: str = ""
    text: str = ""

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "TomlDocument":
        return cls.parse(read_text(path), str(path))

    @classmethod
    def parse(cls, text: str, path: str) -> "TomlDocument":
        if _is_too_deep(bare := _strip_comments_and_strings(text)):
            raise InputError(f"{path!r} is nested too deeply: the limit is {DEEPEST} levels")
        if word := _LONG_WORD.search(bare):
            line = bare.count("\n", 0, word.start()) + 1
            raise InputError(
                f"{path}, line {line}: {word[0][:20]!r}... is too long: the limit for a key or a "
                f"number is {LONGEST_WORD} characters"
            )
        try:
            entries = tomllib.loads(_LOOSE.sub(_to_strict_toml, text))
        except ValueError as error:
            raise InputError(
                f'{path!r} is not TOML: {error}. Each line is like key = "text" or key = 3'
            ) from None
        return cls.of(entries, path, text)

    @classmethod
    def of(cls, entries: Mapping[str, Any], name: str = "", text: str = "") -> "TomlDocument":
        """A document of these entries, with keys in their usual form at every level."""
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
        return _strip_comments_and_strings(self.text).split("\n")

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
        word = re.escape(key_of(key)).replace("_", "[-_]")
        gap = r"\s*+[\"']?\s*+"
        setting = re.compile(rf"(?:^|[\[{{,.]){gap}{word}{gap}[=\].]", re.IGNORECASE)
        numbers = range(1, len(self._lines) + 1) if within is None else within
        return next((n for n in numbers if key and setting.search(self._lines[n - 1])), None)

    def error(self, key: str, reason: object) -> InputError:
        return self.error_at(self.line_of(key), reason)

    def error_at(self, line: int | None, reason: object) -> InputError:
        place = f"{self.name}, line {line}" if line else self.name
        return InputError(f"{place}: {reason}" if place else str(reason))

    def allow(self, keys: Collection[str]) -> None:
        """Refuse any key that is not among `keys`."""
        for key in self.entries:
            if key not in keys:
                raise self.error(key, unknown("key", key, keys))


def read_document(position: str | PathLike[str] | Mapping[str, Any] | TomlDocument) -> TomlDocument:
    """A position or record, from its file or its entries."""
    if isinstance(position, TomlDocument):
        return position
    with about("position"):
        if isinstance(position, Mapping):
            return TomlDocument.of(position, "the position")
        return TomlDocument.read(position)

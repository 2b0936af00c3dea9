"""The marks in prose: `backticks` for cards (`Ks 10h`, `3bh`, `10cu`) or code, and **bold**."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Unicode sets these code points aside for a program's own use, so no text has a right to them.
_HIDE = str.maketrans("`*", "\ufdd0\ufdd1")
_SHOW = str.maketrans("\ufdd0\ufdd1", "`*")


def verbatim(text: object) -> str:
    """A user's text, safe to put in prose or a table: nothing in it will be read as a mark."""
    return str(text).translate(_HIDE)


class Stretch(NamedTuple):
    """A stretch of prose in one style."""

    text: str
    ticked: bool
    bold: bool


def runs(prose: str) -> Iterator[Stretch]:
    for outer, part in enumerate(re.split(r"\*\*(.+?)\*\*", prose)):
        for inner, text in enumerate(re.split(r"`([^`]+)`", part)):
            if text:
                yield Stretch(text.translate(_SHOW), ticked=inner % 2 == 1, bold=outer % 2 == 1)


def strip_markup(prose: str) -> str:
    """Prose as bare text, for a terminal or a CSV file."""
    return "".join(run.text for run in runs(prose))

"""Which files some code reads, so that a result that rests on them is not kept too long."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_watchers: dict[int, set[str]] = {}


def _record_opened_file(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and _watchers:
        path, _, flags = arguments
        if not isinstance(path, int) and not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            for paths in list(_watchers.values()):
                paths.add(os.path.abspath(os.fsdecode(path)))  # noqa: PTH100 (reads no file)


@cache
def _start_listening() -> None:
    sys.addaudithook(
        _record_opened_file
    )  # Python cannot take a hook away, so there is only ever one


@contextmanager
def files_read() -> Iterator[set[str]]:
    """Gathers the paths that Python opens to read meanwhile, in any thread."""
    _start_listening()
    paths: set[str] = set()
    _watchers[id(paths)] = paths
    try:
        yield paths
    finally:
        del _watchers[id(paths)]

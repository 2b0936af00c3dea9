"""What the compiler is doing, for whoever wants to show it or to help."""

import sys
from collections.abc import Iterable
from typing import Protocol


class Listener(Protocol):
    def began(self, scope: str, kernels: Iterable[object]) -> None:
        """A kernel that Python calls is not in the cache. It needs these, itself among them."""

    def finished(self, kernels: Iterable[object]) -> None:
        """These were compiled, or found in the cache."""

    def paused(self) -> None:
        """The compiler is idle, until the next kernel that is not in the cache."""


listeners: list[Listener] = []
_announced: set[str] = set()


def announce_compiling(scope: str) -> None:
    """Tell the user, once for each scope, that the wait is for compiling."""
    if scope not in _announced:
        _announced.add(scope)
        print(f"simlib: compiling {scope}; later runs reuse it", file=sys.stderr, flush=True)

"""Progress on standard error, with a rate and the time left."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tqdm import tqdm

from simlib.text.words import printable

_inside = ContextVar("inside", default=False)
_LAYOUT = (
    "{desc}{percentage:3.0f}% {bar:20} {n_fmt}/{total_fmt}, {rate_noinv_fmt}, {remaining} left"
)


class _LineWriter:
    """Standard error where it is a file or a pipe, and so cannot redraw a line."""

    def write(self, text: str) -> None:
        if line := text.strip():
            print(line, file=sys.stderr, flush=True)


def _is_watched() -> bool:
    """Whether standard error can redraw a line."""
    return sys.stderr.isatty() or "ipykernel" in sys.modules


class ProgressLine:
    """A bar for work that comes in spells, and whose total may grow. It needs a terminal."""

    def __init__(self, title: str, noun: str) -> None:
        self._layout = f"{title} {{percentage:3.0f}}% {{bar:20}} {{n}}/{{total}} {noun}"
        self._shown = ""

    def show(self, done: int, total: int) -> None:
        if _is_watched() and not _inside.get():
            self._draw(tqdm.format_meter(done, max(total, 1), 0, bar_format=self._layout))

    def hide(self) -> None:
        self._draw("")

    def _draw(self, text: str) -> None:
        if text != self._shown:
            print(f"\r{text:{len(self._shown)}}\r", end="", file=sys.stderr, flush=True)
            self._shown = text


@contextmanager
def progress(total: int, noun: str, title: str = "") -> Iterator[Callable[[int], object]]:
    """Show a progress bar, and give a function to call with each amount done.

    Short tasks, and those inside another, show nothing.
    """
    if _inside.get():
        yield lambda done: None
        return
    watched = _is_watched()
    token = _inside.set(True)
    try:
        with tqdm(
            total=total,
            desc=title and f"{title} ",
            unit=f" {noun}",
            unit_scale=total >= 1000,
            bar_format=_LAYOUT,
            file=sys.stderr if watched else _LineWriter(),
            delay=1,
            mininterval=0.2 if watched else 2,
            miniters=0,
            leave=False,
        ) as bar:

            def advance(done: int) -> None:
                if bar.n == 0:  # the wait for the first piece may have gone on compiling
                    bar.unpause()
                bar.update(done)

            yield advance
    finally:
        _inside.reset(token)


@contextmanager
def without_progress() -> Iterator[None]:
    """Hide progress bars, for work that nobody at the terminal is waiting for."""
    token = _inside.set(True)
    try:
        yield
    finally:
        _inside.reset(token)


def say(news: str) -> None:
    """Print a line of news on standard error."""
    print(f"simlib: {printable(news)}", file=sys.stderr, flush=True)

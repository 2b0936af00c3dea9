"""Progress on standard error, with a rate and the time left."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tqdm import tqdm

_inside = ContextVar("inside", default=False)
_LAYOUT = (
    "{desc}{percentage:3.0f}% {bar:20} {n_fmt}/{total_fmt}, {rate_noinv_fmt}, {remaining} left"
)


@contextmanager
def progress(total: int, noun: str, title: str = "") -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each amount done. Short and inner tasks show nothing."""
    if _inside.get():
        yield lambda done: None
        return
    watched = sys.stderr.isatty()
    token = _inside.set(True)
    try:
        with tqdm(
            total=total,
            desc=title and f"{title} ",
            unit=f" {noun}",
            unit_scale=total >= 1000,
            bar_format=_LAYOUT,
            delay=1 if watched else 2,
            mininterval=0.2 if watched else 2,
            miniters=0,
            leave=False,
        ) as bar:
            yield bar.update
    finally:
        _inside.reset(token)

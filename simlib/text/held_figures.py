"""Figures in sentences that are shown in two ways: in full, and in round figures.

A study writes its sentences as f-strings, which keep nothing but characters. So while it runs, each
figure goes in as one stand-in character, and is written out only when the sentence is finished:

    >>> with holding_figures():
    ...     sentence = f"It wins {write_figure(Figure.of(0.8887, 0.8878, 0.8895, percent=True))}."
    >>> in_full(sentence), in_round_figures(sentence)
    ('It wins 88.87% (88.78% to 88.95%).', 'It wins 89%.')

At any other time, as in a user's study, a figure is written in full at once.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

from simlib.text.numbers import MINUS, Figure

_STAND_INS = range(0xF0000, 0x10FFFE)  # Unicode's planes for private use

_is_holding = ContextVar("is_holding", default=False)
_lock = threading.Lock()
# A stand-in is never used again for another figure, so a sentence may outlive its study.
_stand_ins: dict[tuple[str, str], int] = {}
_full: dict[int, str] = {}
_rough: dict[int, str] = {}


@contextmanager
def holding_figures() -> Iterator[None]:
    token = _is_holding.set(True)
    try:
        yield
    finally:
        _is_holding.reset(token)


def _hold(full: str, rough: str) -> str:
    if full == rough or not _is_holding.get():
        return full
    with _lock:
        if (full, rough) not in _stand_ins:
            if len(_stand_ins) == len(_STAND_INS):
                return full
            code = _stand_ins[full, rough] = _STAND_INS[len(_stand_ins)]
            _full[code] = full
            _rough[code] = rough
        return chr(_stand_ins[full, rough])


def write_value(figure: Figure) -> str:
    """'0.42', for a sentence."""
    if _is_holding.get():  # a study's prose has a true minus, even in what a command worded
        figure = replace(figure, minus=MINUS)
    return _hold(figure.text, figure.rough)


def write_figure(figure: Figure, unit: str = "") -> str:
    """'0.42 points (0.31 to 0.53)', for a sentence. In round figures it has no interval."""
    interval = _hold(f" ({figure.interval})", "") if figure.ends else ""
    return write_value(figure) + (unit and f" {unit}") + interval


def in_full(sentence: str) -> str:
    return sentence.translate(_full)


def in_round_figures(sentence: str) -> str:
    return sentence.translate(_rough)

"""A quick hash of a record, to tell whether two states or views are the same."""

import hashlib
from typing import Any

import numpy as np

from simlib.compiler.kernels import inlined, vectorised
from simlib.compiler.memory import address, word_at, words_in
from simlib.core.bits import shift_down, wrapping_add, wrapping_multiply
from simlib.core.streams import mix

_SALTS = np.frombuffer(hashlib.shake_128().digest(8 * 1024), "<i8").copy()


@vectorised
def hash_words(start: int, count: int, key: int) -> int:
    """Each salted word gives the product of its halves, as in UMAC: a sum that vectorises."""
    total = key
    for place in range(count):
        word = word_at(start, place) ^ _SALTS[place & 1023]
        total = wrapping_add(
            total, wrapping_multiply(word & 0xFFFFFFFF, shift_down(word, 32)) ^ word
        )
    return mix(total)


@inlined
def hash_record(record: Any, key: int) -> int:
    return hash_words(address(record), words_in(record), key)

"""Random streams, each named by a hash, so that no result depends on the order of the work.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). A stream is the int64 field `stream`
of whatever record owns it.
"""

from typing import Any

from simlib.compiler.kernels import inlined
from simlib.core import bits, wide
from simlib.core.bits import shift_down, wrapping_add, wrapping_multiply
from simlib.core.wide import Wide

STEP = 0x9E3779B97F4A7C15 - 2**64
_FIRST = 0xBF58476D1CE4E5B9 - 2**64
_SECOND = 0x94D049BB133111EB - 2**64


@inlined
def _half_mix(word: int) -> int:
    word = wrapping_multiply(word ^ shift_down(word, 30), _FIRST)
    return word ^ shift_down(word, 27)


@inlined
def mix(word: int) -> int:
    """Scramble a word, with SplitMix64's output function."""
    word = wrapping_multiply(_half_mix(word), _SECOND)
    return word ^ shift_down(word, 31)


@inlined
def derive(key: int, number: int) -> int:
    """The key of the numbered child of `key`. Children of different keys are unrelated."""
    return mix(key ^ mix(wrapping_multiply(number + 1, STEP)))


@inlined
def next_word(owner: Any) -> int:
    """The next random 64-bit word from the stream of a record, such as a mind."""
    owner.stream = wrapping_add(owner.stream, STEP)
    return mix(owner.stream)


@inlined
def below(owner: Any, limit: int) -> int:
    """A whole number from 0 to `limit` - 1, for a limit under 2**20. Bias: limit / 2**43."""
    return shift_down(next_word(owner), 21) * limit >> 43


@inlined
def last_toss(owner: Any) -> bool:
    """A fair coin that comes with each word drawn. Stored runs of inferred deals depend on it."""
    return _half_mix(owner.stream) > 0


@inlined
def toss(owner: Any) -> bool:
    next_word(owner)
    return last_toss(owner)


@inlined
def fraction(owner: Any) -> float:
    """A number from 0 up to, but not including, 1."""
    return shift_down(next_word(owner), 11) * 2.0**-53


@inlined
def pick(owner: Any, choices: Wide) -> int:
    """Any member of a mask that has one, all equally likely."""
    place = below(owner, wide.size(choices))
    return wide.nth(choices, place) if choices[1] else bits.nth(choices[0], place)

"""Random numbers and the quick ways of drawing cards, against slow, obvious versions."""

from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

from simlib.compiler.kernels import kernel
from simlib.core import bits
from simlib.core.chance import Chance, draw, draw_many
from simlib.core.records import clone, new
from simlib.core.streams import below


@given(
    pack=st.sets(st.integers(0, 62), min_size=8),
    count=st.integers(0, 8),
    stream=st.integers(-(2**63), 2**63 - 1),
    drawn=st.integers(0, 520),
    stacked=st.integers(0, 12),
)
def test_many_cards_are_those_drawn_one_by_one(pack, count, stream, drawn, stacked):
    quick = new(Chance.dtype())
    quick.stream, quick.drawn, quick.stacked = stream, drawn, stacked
    quick.log[:12] = range(12)
    slow, rest = clone(quick), bits.mask_of(pack)
    for _ in range(count):
        rest ^= 1 << draw(slow, rest)
    assert draw_many(quick, bits.mask_of(pack), count) == bits.mask_of(pack) ^ rest
    assert quick.tobytes() == slow.tobytes()


@kernel
def sides_of_coins(owner):
    """LLVM folds these limits into the arithmetic, where it must not assume that none overflows."""
    return (5 if below(owner, 2) else 7), below(owner, 16) > 7, below(owner, 2) * 3


def splitmix(state):
    while True:
        state = word = (state + 0x9E3779B97F4A7C15) % 2**64
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        yield word ^ word >> 31


@given(st.integers(-(2**63), 2**63 - 1))
def test_a_fixed_limit_gives_the_generators_own_numbers(stream):
    owner = new(Chance.dtype())
    owner.stream = stream
    first, second, third = (word >> 63 for word in islice(splitmix(stream), 3))
    assert sides_of_coins(owner) == (5 if first else 7, second, third * 3)

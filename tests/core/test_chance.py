"""The quick ways of drawing cards, against drawing one at a time."""

from hypothesis import given
from hypothesis import strategies as st

from simlib.core import bits
from simlib.core.chance import Chance, draw, draw_many
from simlib.core.records import clone, new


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

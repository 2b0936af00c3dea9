"""The sizes of pieces, against a made-up clock."""

import random

import pytest

from simlib.parallel.piece_size import PieceSizer

AIM = 0.04


def pieces(units, cost):
    """The seconds of each piece. As in a pool, a few are under way before the first is timed."""
    sizer, dice, sizes, times = PieceSizer(AIM), random.Random(1), [1] * 5, []
    while units > 0:
        size = min(sizes.pop(0), units)
        times.append(cost(size, len(times)) * dice.uniform(0.85, 1.15))
        sizes.append(max(int(sizer.next_size(size, times[-1])), 1))
        units -= size
    return times


@pytest.mark.parametrize("fixed", [0.03, 0.045, 0.08, 1])
def test_a_fixed_cost_does_not_shrink_pieces_to_one_unit(fixed):
    assert len(pieces(300, lambda size, _: fixed + size * 1e-5)) < 25
    assert sum(pieces(10**8, lambda size, _: fixed + size * 1e-5)) < 1.5 * 1000


def test_nor_does_one_that_appears_when_the_machine_gets_busy():
    times = pieces(10**7, lambda size, done: (0.001 if done < 100 else 0.08) + size * 1e-5)
    assert sum(times) < 1.6 * 100


def test_pieces_stay_short_where_there_is_no_fixed_cost():
    times = pieces(10**7, lambda size, _: 1e-4 + size * 1e-5)
    assert AIM / 2 < sum(times) / len(times) < 2 * AIM
    slow = pieces(500, lambda size, _: size * 1.0)
    assert sum(slow) / len(slow) < 3 and max(slow) < 10

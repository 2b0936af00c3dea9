"""Sums of draws, against listing them all and against the binomial law."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from simlib.stats.sums import chance_of_positive_sum

samples = st.lists(st.integers(-40, 40), min_size=1, max_size=5)


@given(samples, samples, st.integers(0, 3), st.integers(0, 2))
def test_every_way_of_drawing_is_counted(first, second, from_first, from_second):
    sums = [sum(way) for way in product(*[first] * from_first, *[second] * from_second)]
    found = chance_of_positive_sum([np.array(first), np.array(second)], [from_first, from_second])
    assert found == pytest.approx(np.mean(np.array(sums) > 0), abs=1e-9)


def test_many_draws():
    coin = np.array([1] * 52 + [-1] * 48)
    assert chance_of_positive_sum([coin], [1000]) == pytest.approx(stats.binom.sf(500, 1000, 0.52))

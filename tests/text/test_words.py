"""Plurals and lists."""

import numpy as np
import pytest

from simlib.text.words import either, listing, plural, plural_of, singular_of


@pytest.mark.parametrize(
    ("count", "text"),
    [
        (0, "0 matches"),
        (1, "1 match"),
        (np.int8(1), "1 match"),
        (1.0, "1 match"),
        (2.5, "2.5 matches"),
        (10**20 + 1, "100,000,000,000,000,000,001 matches"),
    ],
)
def test_plural(count, text):
    assert plural(count, "match") == text


@pytest.mark.parametrize("noun", ["hand", "match", "case", "six", "flush"])
def test_a_unit_goes_back_to_its_singular(noun):
    assert singular_of(plural_of(noun)) == noun


def test_lists():
    assert [listing("abc"[:n]) for n in range(4)] == ["none", "a", "a and b", "a, b and c"]
    assert listing("abc", comma=True) == "a, b, and c"
    assert either([1, 2]) == "1 or 2"

"""Merging hands that are equivalent by symmetry, so that the odds count each kind once.

Melds do not change when the three variables trade places, or when a variable's values do, wilds
apart. Each hand is renamed by one such symmetry, chosen so that like hands nearly always come out
the same. Two that do not only cost time, since each still stands for itself.
"""

import numpy as np

from simlib.rulebook.vodkapolis.melds import VALUES, WILD

_GOLDEN = 0x9E3779B97F4A7C15 - 2**64  # 2**64 over the golden ratio, which mixes bits well


def _scramble(words: np.ndarray) -> np.ndarray:
    words = (words + 1) * _GOLDEN
    return (words ^ words >> 29) * _GOLDEN


def _canonical_hands(hands: np.ndarray, wilds: bool) -> np.ndarray:
    """Each hand with its variables and values renamed to a standard order."""
    values = VALUES[hands]  # by hand, card and variable
    wild = (values == WILD) & wilds
    same = values[:, :, None] == values[:, None]

    # Mark each card by the marks of those that share its values, which no renaming can change.
    marks = np.ones(hands.shape, np.int64)
    for _ in range(3):
        company = _scramble(np.einsum("hijv,hj->hiv", same, marks) + wild * _GOLDEN)
        marks = _scramble(company.sum(axis=2))
    values = np.take_along_axis(values, company.sum(axis=1).argsort()[:, None], axis=2)
    values = np.take_along_axis(values, marks.argsort()[:, :, None], axis=1)

    # With cards and variables in the order of their marks, number the values as they first appear.
    shown = values[..., None] == np.arange(5)
    first = np.where(shown.any(axis=1), shown.argmax(axis=1), hands.shape[1])
    first[..., WILD] += wilds * (hands.shape[1] + 1)
    names = first.argsort().argsort().swapaxes(1, 2)
    return np.sort(np.take_along_axis(names, values, axis=1) @ (25, 5, 1))


def merge_equivalent_hands(
    hands: np.ndarray, weights: np.ndarray, wilds: bool
) -> tuple[np.ndarray, np.ndarray]:
    """One row for each kind of hand among the rows of `hands`, and the sum of its weights."""
    renamed = _canonical_hands(hands, wilds)
    rows = renamed.astype(np.uint8).view(f"V{hands.shape[1]}").ravel()
    _, first, kinds = np.unique(rows, return_index=True, return_inverse=True)
    sums = np.zeros(len(first), object)
    np.add.at(sums, kinds, weights)
    return renamed[first], sums

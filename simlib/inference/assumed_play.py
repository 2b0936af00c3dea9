"""How the others are taken to have played."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np


class AssumedPlay(NamedTuple):
    """A strategy for each seat, or else a `Population` from which any seat may come."""

    minds: np.ndarray
    users: Sequence[str] = ()  # the labels of those that users wrote
    population: Any = None
    slowness: float = 1  # of judging a guess, for users' strategies and networks

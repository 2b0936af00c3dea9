"""The arguments that many functions share, checked."""

import secrets

from simlib.inputs.errors import InputError, either
from simlib.inputs.numbers import count, whole_number

Count = int | float | str | None  # such as 1000000, 1e6 or "1M"

EFFORTS = {"quick": 0.1, "standard": 1.0, "deep": 10.0}


def read_seed(seed: object) -> int:
    """The seed given, or a fresh one that is short enough to type."""
    return secrets.randbelow(10**9) if seed is None else whole_number("seed", seed, 0)


def read_effort(effort: object) -> float:
    if (name := str(effort).strip().lower()) not in EFFORTS:
        raise InputError(f"effort must be {either(EFFORTS)}, not {effort!r}")
    return EFFORTS[name]


def read_length(hands: Count, matches: Count) -> tuple[int | None, bool | None]:
    """How many units were asked for, and whether they are matches."""
    if hands is not None and matches is not None:
        raise InputError("give hands or matches, not both")
    if matches is not None:
        return count("matches", matches), True
    return (None, None) if hands is None else (count("hands", hands), False)

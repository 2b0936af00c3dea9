"""The arguments that many functions share, checked."""

import secrets
from typing import Any, NamedTuple

from simlib.inputs.errors import InputError, about
from simlib.inputs.numbers import count, whole_number
from simlib.text.words import either

Count = int | float | str | None  # such as 1000000, 1e6 or "1M"

EFFORTS = {"quick": 0.1, "standard": 1.0, "deep": 10.0}


class Length(NamedTuple):
    """How much to play. `n` is None where the command's own default is wanted."""

    n: int | None
    in_match: bool


def read_seed(seed: object) -> int:
    """The seed given, or a fresh one that is short enough to type."""
    with about("seed"):
        return secrets.randbelow(10**9) if seed is None else whole_number("seed", seed, 0)


def read_effort(effort: object) -> str:
    """The effort's name, checked to be one of EFFORTS."""
    with about("effort"):
        if (name := str(effort).strip().lower()) not in EFFORTS:
            raise InputError(f"effort must be {either(EFFORTS)}, not {effort!r}")
    return name


def read_length(hands: Count, matches: Count, usually_matches: bool) -> Length:
    if matches is not None:
        with about("matches"):
            if hands is not None:
                raise InputError("give hands or matches, not both")
            return Length(count("matches", matches), True)
    with about("hands"):
        return (
            Length(None, usually_matches) if hands is None else Length(count("hands", hands), False)
        )


def one_of(**twins: object) -> Any:
    """The value of an argument that has two names."""
    given = [value for value in twins.values() if value is not None]
    if len(given) > 1:
        raise InputError(f"give {either(twins)}, not both")
    return given[0] if given else None


def read_player(player: object, players: int) -> int | None:
    """A player's number, checked. None stands for the whole table."""
    with about("player"):
        return None if player is None else whole_number("player", player, 0, players - 1)

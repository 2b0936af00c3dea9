"""The errors that users see, and the wording they share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause and what would be accepted."""


class StrategyError(InputError):
    """A strategy made an illegal move or raised an exception."""


def either(choices: Iterable[object]) -> str:
    """'a, b or c'."""
    *rest, last = [str(choice) for choice in choices]
    return f"{', '.join(rest)} or {last}" if rest else last


def unknown(kind: str, token: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not one of `choices`, with the nearest that is."""
    names = list(choices)
    if not names:
        return InputError(f"unknown {kind} {token!r}: there are none")
    nearest = get_close_matches(str(token).lower(), names, n=1)
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    return InputError(f"unknown {kind} {token!r}{hint}: choose from {either(names)}")

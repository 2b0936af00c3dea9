"""The errors that users see, and the wording they share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from simlib.text.words import either


class InputError(ValueError):
    """Bad input. The message names the cause and what would be accepted."""

    _argument: tuple[str, ...] = ()  # see `about`

    @property
    def lines(self) -> list[str]:
        """The message as a terminal shows it. A line break in a user's text does not count."""
        return [str(self)]


class StrategyError(InputError):
    """A strategy made an illegal move or raised an exception."""


@contextmanager
def about(*names: str) -> Iterator[None]:
    """Mark an InputError from inside as the fault of an argument, so a recipe can name its line.

    Nested uses make a path, such as ("rules", "pile").
    """
    try:
        yield
    except InputError as error:
        error._argument = (*names, *error._argument)
        raise


def argument_at_fault(error: InputError) -> tuple[str, ...]:
    return error._argument


def unknown(kind: str, token: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not one of `choices`, with the nearest that is."""
    names = list(choices)
    if not names:
        return InputError(f"unknown {kind} {token!r}: there are none")
    nearest = get_close_matches(str(token).lower(), names, n=1)
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    return InputError(f"unknown {kind} {token!r}{hint}: choose from {either(names)}")

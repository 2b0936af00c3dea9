"""A game's scene, reminders and studies: loading them, and saying where a user's went wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from simlib import rulebook
from simlib.core.game import Game, Reminders
from simlib.core.lazy import Lazy
from simlib.core.setup import Setup
from simlib.inputs.errors import InputError, StrategyError
from simlib.rulebook.folders import describe_error, place_in

Part = TypeVar("Part")


class PartError(InputError):
    """The scene, the reminders or a study of a user's game has failed."""


@contextmanager
def explain_failure(game: Game, what: str) -> Iterator[None]:
    """In a user's game, turn any error into one that names `what`, and his file and line."""
    try:
        yield
    except (PartError, StrategyError):
        raise
    except (Exception, SystemExit) as error:
        if game.name in rulebook.GAMES:
            raise
        place = place_in(rulebook.folder_of(game) or Path(game.page).parent, error)
        raise PartError(f"{place}: {what} failed: {describe_error(error)}") from error


def load_part(part: object) -> Any:
    return part.value if isinstance(part, Lazy) else part


def check_type(value: object, kind: type[Part]) -> Part:
    if not isinstance(value, kind):
        raise InputError(f"a {kind.__name__} is needed, not a {type(value).__name__}")
    return value


def reminders_of(game: Game) -> Reminders:
    """Empty, if the game has none."""
    with explain_failure(game, f"the reminders of {game.name}"):
        return check_type(load_part(game.reminders) or Reminders(), Reminders)


def reminder_lines(setup: Setup) -> list[tuple[str, str]]:
    """Each term and what there is to remember of it, under these house rules."""
    with explain_failure(setup.game, f"the reminders of {setup.game.name}"):
        return [(term, text) for term, text in reminders_of(setup.game).lines(setup.rules)]

"""What `train` and `solve` share: how long they take, and the command that makes a file again."""

import shlex
from collections.abc import Sequence

from simlib import rulebook
from simlib.core.setup import Setup
from simlib.inputs.arguments import Count, read_length
from simlib.inputs.errors import InputError, about
from simlib.inputs.numbers import real_number


def read_hands_or_minutes(
    hands: Count, minutes: float | str | None, *, usual: float, least: float
) -> tuple[int, float | None]:
    """The hands and None, or 0 and the minutes. `usual` and `least` are in minutes."""
    n, _ = read_length(hands, None, usually_matches=False)
    with about("minutes"):
        if n and minutes is not None:
            raise InputError("give hands or minutes, not both")
        if n:
            return n, None
        return 0, usual if minutes is None else real_number("minutes", minutes, least, 100_000)


def command_line(name: str, setup: Setup, flags: Sequence[str]) -> str:
    """The command for a contest at this table, as it is typed beside the game's own files."""
    folder = rulebook.folder_of(setup.game)
    words = ["simlib", name, f"./{folder.name}" if folder else setup.game.name]
    usual = Setup.for_contest(setup.game).settings
    for key in setup.settings:
        if setup.settings[key] != usual[key]:
            words += ["--rule", f"{key}={str(setup.settings[key]).lower()}"]
    if setup.players != setup.game.default_players:
        words += ["--players", str(setup.players)]
    return shlex.join([*words, *flags])

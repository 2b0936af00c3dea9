"""Games from outside simlib, made safe for the engine."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from simlib.compiler.fingerprint import fingerprint
from simlib.compiler.kernels import as_kernel
from simlib.core.game import Game, Strategy
from simlib.core.lazy import Lazy
from simlib.core.state import MOST_PARAMETERS, MOST_SEATS, Layout, RevisedLayout
from simlib.derived.completion import complete, with_tracking
from simlib.inputs.errors import InputError
from simlib.rulebook.keywords import read_keywords


def _check_room(game: Game) -> None:
    """Kernels check no bounds, so a game must fit the records that they index."""
    most, seats = game.players[-1], game.layout.seats
    if not most <= seats <= MOST_SEATS:
        raise InputError(
            f"{game.name} has up to {most} players and a layout of {seats} seats: the layout needs "
            f"a seat for each player, and can have at most {MOST_SEATS}"
        )
    for name, strategy in game.strategies.items():
        if len(strategy.parameters) > MOST_PARAMETERS:
            raise InputError(
                f"strategy {name!r} of {game.name} has {len(strategy.parameters)} parameters: "
                f"it can have at most {MOST_PARAMETERS}"
            )


def _if_own(part: Any) -> Any:
    """A changed copy of a built-in game does not keep its words, which may no longer be true."""
    return None if isinstance(part, Lazy) and part.is_simlibs else part


def _compiled(strategies: Mapping[str, Strategy]) -> dict[str, Strategy]:
    return {name: replace(one, choose=as_kernel(one.choose)) for name, one in strategies.items()}


def admit(game: Game) -> Game:
    """`game` in full, with record types of its own, so that it never runs another game's code."""
    _check_room(game)
    read_keywords(game.score_keywords)
    game = replace(game, reminders=_if_own(game.reminders), studies=_if_own(game.studies))
    game = with_tracking(replace(game, strategies=_compiled(game.strategies)))
    records = [getattr(game.layout, one.name) for one in fields(Layout)]
    strategies = [one.choose for one in game.strategies.values()]
    revision = fingerprint(complete(game)._kernels, strategies)
    return complete(replace(game, layout=RevisedLayout(*records, revision.digest)))  # type: ignore[call-arg]

"""Drawing a table: by the game's own scene, or else by the plain one."""

from collections.abc import Sequence
from typing import Any

from simlib.core.game import Game
from simlib.core.records import clone
from simlib.core.scene import Scene, SeenMove, TableView
from simlib.core.setup import Setup
from simlib.core.state import OVER, AnyState
from simlib.engine.view import View
from simlib.history.record_format import phase_name
from simlib.parallel.progress import say
from simlib.rulebook.parts import PartError, check_type, explain_failure, load_part
from simlib.tables.position_summary import hand_of
from simlib.web.plain_scene import plain_scene

_broken: set[Game] = set()  # users' games whose own scene has failed


def settled_public(game: Game, state: AnyState) -> Any:
    """The public record with a finished hand added to its match; None at any other time."""
    if not (state.public.in_match and state.public.turn == OVER):
        return None
    after = clone(state)
    game.play.settle(after)
    after.public.score[:] = 0  # the standings have it now
    return clone(after.public)


def table_view(
    setup: Setup, view: View, past: Sequence[SeenMove], state: AnyState | None = None
) -> TableView:
    """With the whole `state`, a finished hand counts in the match score."""
    game = setup.game
    phase = phase_name(game, int(view.public.phase))
    settled = None if state is None else settled_public(game, state)
    return TableView(setup, view.public, view.private, hand_of(game, view), phase, past, settled)


def scene_of(table: TableView) -> Scene:
    game = table.setup.game
    if game.scene and game not in _broken:
        try:
            with explain_failure(game, f"the scene of {game.name}"):
                return check_type(load_part(game.scene)(table), Scene)
        except PartError as error:
            _broken.add(game)
            say(f"{error}. The plain table is shown instead")
    return plain_scene(table)

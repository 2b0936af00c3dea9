"""How each game's table is laid out. A fork has its original's, for as long as that fits.

Each module has `FIELDS`, which it reads from `public`; `scene(moment)`; and `reference(rules)`, the
few lines that a player wants beside him.
"""

from contextlib import suppress
from types import ModuleType

from simlib import rulebook
from simlib.core.game import Game
from simlib.core.setup import Setup
from simlib.web.layouts import avinas, fizzbin, pegging, plain, vodka, vodkapolis, winnow
from simlib.web.scene import Moment, Scene

_EDITED = (AttributeError, LookupError, TypeError, ValueError)


def _layout(game: Game) -> ModuleType:
    fields = game.layout.public.fields().keys()
    layouts = (vodka, pegging, fizzbin, avinas, vodkapolis, winnow)
    return next((one for one in layouts if fields >= one.FIELDS), plain)


def scene_of(moment: Moment) -> Scene:
    game = moment.setup.game
    with suppress(*(() if game.name in rulebook.GAMES else _EDITED)):
        found: Scene = _layout(game).scene(moment)
        return found
    return plain.scene(moment)


def suggestion_for(game: Game) -> object:
    """House rules to offer, with the reason."""
    return getattr(_layout(game), "SUGGESTION", None) if game.name in rulebook.GAMES else None


def reference_for(setup: Setup) -> list[tuple[str, str]]:
    """There is none for a fork, whose rules may be anything."""
    if setup.game.name not in rulebook.GAMES:
        return []
    return list(_layout(setup.game).reference(setup.rules))

"""How each game's table is laid out. A fork has its original's, for as long as that fits.

Each module has `FIELDS`, which it reads from `public`, and `scene(moment)`.
"""

from contextlib import suppress
from types import ModuleType

from simlib import rulebook
from simlib.core.game import Game
from simlib.rulebook.avinas import scene as avinas
from simlib.rulebook.fizzbin import scene as fizzbin
from simlib.rulebook.scribblage import scene as scribblage
from simlib.rulebook.vodka import scene as vodka
from simlib.rulebook.vodkapolis import scene as vodkapolis
from simlib.rulebook.winnow import scene as winnow
from simlib.web.layouts import plain
from simlib.web.scene import Scene, TableView

_EDITED = (AttributeError, LookupError, TypeError, ValueError)


def _layout(game: Game) -> ModuleType:
    fields = game.layout.public.fields().keys()
    layouts = (vodka, scribblage, fizzbin, avinas, vodkapolis, winnow)
    return next((one for one in layouts if fields >= one.FIELDS), plain)


def scene_of(table: TableView) -> Scene:
    game = table.setup.game
    with suppress(*(() if game.name in rulebook.GAMES else _EDITED)):
        found: Scene = _layout(game).scene(table)
        return found
    return plain.scene(table)


def suggestion_for(game: Game) -> object:
    """House rules to offer, with the reason."""
    return getattr(_layout(game), "SUGGESTION", None) if game.name in rulebook.GAMES else None

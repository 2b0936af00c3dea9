"""Reading a position file into the view of one seat."""

from typing import Any

from simlib.core.game import Advice, Game
from simlib.core.setup import Setup
from simlib.core.sheet import Past, Sheet
from simlib.engine.view import View, imagine_state
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument

COMMON_KEYS = ("game", "players", "rules", "seat", "dealer", "turn")


def advice_of(game: Game) -> Advice:
    """The game's `Advice`. Refuses a game that has none."""
    if game.advice is None:
        raise InputError(f"{game.name} has no reader of positions")
    return game.advice


def completer_of(setup: Setup) -> Any:
    """The game's function that fills in a position, such as one in ranks alone, if it has one."""
    return getattr(setup.game.advice and setup.game.advice.position, "completed", None)


def read_seat(sheet: Sheet) -> None:
    """Set `sheet.seat` from the keys "seat" and "dealer"."""
    dealer = sheet.switch("dealer")
    last = sheet.players - 1
    sheet.seat = sheet.number("seat", last if dealer else 0, 0, last)
    if sheet.has("dealer") and dealer != (sheet.seat == last):
        raise sheet.refuse("seat", f"the dealer has seat {last}, and seat is {sheet.seat}")


def read_position_and_past(setup: Setup, document: TomlDocument) -> tuple[View, Past | None]:
    """The view in a position file, and how it came about if the file tells."""
    reader = advice_of(setup.game).position
    document.allow([*COMMON_KEYS, *reader.KEYS])
    sheet = Sheet(document, reader.KEYS, reader.UP, setup.pack, setup.players, 0, 0)
    read_seat(sheet)
    sheet.turn = sheet.number("turn", sheet.seat, 0, setup.players - 1)
    state = setup.blank_state()
    state.public.turn = sheet.turn
    reader.read(state, sheet)
    view = View(state.public, state.private[sheet.seat])
    if all(imagine_state(setup.game, view, key) is None for key in range(20)):
        raise sheet.refuse("", "no way of dealing the unseen cards fits this position")
    return view, sheet.past


def read_position(setup: Setup, document: TomlDocument) -> View:
    return read_position_and_past(setup, document)[0]

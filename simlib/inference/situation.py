"""The moment that a command is asked about: a position, a record, or `holding` and `up`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

from simlib import rulebook
from simlib.core.packs import ranks_alone
from simlib.core.setup import Rules, Setup
from simlib.core.sheet import Sheet
from simlib.history import ranks
from simlib.history.position import advice_of, completer_of, read_seat
from simlib.history.position_setup import read_setup
from simlib.history.record_file import is_record
from simlib.inference.information_set import InformationSet
from simlib.inputs.errors import InputError, about
from simlib.inputs.toml import TomlDocument, read_document
from simlib.text.words import either

Position = str | PathLike[str] | Mapping[str, Any]  # a file, or its entries


class Situation(NamedTuple):
    setup: Setup
    document: TomlDocument
    information_set: InformationSet
    notes: list[str]  # on how it was read


def refuse_position_file(given: object) -> None:
    """Refuse a position file that is given by mistake for a game or a run."""
    if str(given).lower().endswith(".toml"):
        raise InputError(f"{str(given)!r} looks like a position file: give it as --position")


def complete_position(setup: Setup, document: TomlDocument) -> tuple[TomlDocument, list[str]]:
    """Make up whatever the game lets a position leave out, with a note if anything was."""
    complete = completer_of(setup)
    if not complete:
        return document, []
    if is_record(setup, document):  # whose reader makes up the suits
        return document, [ranks.NOTE] if ranks.with_suits(setup, document) else []
    sheet = Sheet(document, {}, "", setup.pack, setup.players, 0, 0)
    read_seat(sheet)
    with sheet.about("hand"):
        completed = complete(document.entries, sheet.seat)
    if not completed:
        return document, []
    entries, note = completed
    return replace(document, entries=entries), [note]


def _check_cards(setup: Setup, written: Any) -> Any:
    """The cards in their usual spelling, or ranks alone as they are, if the game allows those."""
    if isinstance(written, Iterator):
        written = list(written)
    if completer_of(setup) and ranks_alone(written):
        return written
    return setup.pack.write(setup.pack.read(written, repeats=True))


def _position_from_arguments(setup: Setup, arguments: Mapping[str, Any]) -> TomlDocument:
    card_keys = {"holding": "hand", "up": advice_of(setup.game).position.UP}
    entries = {}
    for name, value in arguments.items():
        if name in card_keys:
            with about(name):
                entries[card_keys[name]] = _check_cards(setup, value)
        else:
            entries[name] = value
    return TomlDocument(entries)


def read_situation(
    game: str | None,
    position: Position | TomlDocument | None,
    rules: Rules,
    players: object,
    **opening: Any,
) -> Situation:
    """From a `position`, or from an `opening`: holding, up, seat and dealer."""
    given = {name: value for name, value in opening.items() if value is not None}
    if not given.get("dealer", True):  # a flag that is off says nothing
        del given["dealer"]
    if position is not None:
        if name := next(iter(given), None):
            with about(name):
                raise InputError(
                    f"give a position or {name}, not both: put it in the position file"
                )
        document = read_document(position)
        setup = read_setup(document, game, rules, players)
    elif game is None:
        raise InputError(f"name a game, {either(rulebook.names())}, or give --position FILE")
    else:
        setup = Setup.of(rulebook.find(game), rules, players)
        document = _position_from_arguments(setup, given)
    with about("holding" if position is None else "position"):
        document, notes = complete_position(setup, document)
        return Situation(setup, document, InformationSet.read(setup, document), notes)

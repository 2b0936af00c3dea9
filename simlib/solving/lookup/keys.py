"""The key of an information set: a hash of what the mover has seen, or the game's coarser one.

Solutions are stored by these keys, so how they are made is part of the file's format.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simlib.compiler.calling import WORD, address_of, call
from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import integer_at, record_at, stack_space
from simlib.core import bits, wide
from simlib.core.game import Game
from simlib.core.journal import MOST_MOVES, WORLDS, Journal
from simlib.core.records import Array, Kind, Record, array, field
from simlib.core.setup import Setup
from simlib.core.state import MOST_PHASES
from simlib.core.streams import derive
from simlib.core.wide import Wide
from simlib.engine import contract, opaque
from simlib.engine.opaque import GameTable, OpaqueView
from simlib.inputs.errors import InputError

KEY_BITS = 48
NO_KEY = 0
_UNSEEN = -1  # in place of a secret move
_NOT_OF_THE_HAND = ("players", "sides", "in_match", "hand_number")
_NOT_IN_POSITIONS = ("turns", "face_up")  # where simlib keeps them, they tell nothing more


class Keying(Record):
    """How one game's information sets get their keys."""

    key: int = field("The address of the game's own `key`, or 0")
    action: int = field("And of its `action`")
    cells: int = field("The address of a `Cell` for each number of a view")
    cell_count: int = field("How many there are")
    secret: Array = array((MOST_PHASES, 2), "By phase, the moves that the others do not see")


class Cell(Record):
    """Where one number lies in a view."""

    is_private: int = field("Whether it is in `private`, and not in `public`")
    offset: int = field("From the start of that")
    width: int = field("In bytes")


class Choice(Record):
    """A decision, as a solution knows it."""

    key: int = field("Of its information set; NO_KEY if the game leaves it to another strategy")
    view_key: int = field("Of the view alone, for when the hand's past is not known")
    count: int = field("How many actions there are")
    moves: Array = array(128, "A legal move for each of them", np.int8)


KEYING, CELL, CHOICE, JOURNAL_TAIL = Keying.dtype(), Cell.dtype(), Choice.dtype(), Journal.dtype()
_CELL_BYTES = CELL.itemsize


@inlined
def dealt_in(game: GameTable, journal: int) -> int:
    """The address of a journal's state as dealt. Its own fields come after that."""
    return journal + WORLDS * game.state_bytes + game.public_bytes


@inlined
def tail_of(game: GameTable, journal: int) -> Journal:
    tail: Journal = record_at(JOURNAL_TAIL, dealt_in(game, journal) + game.state_bytes)
    return tail


@kernel
def _hash_view(keying: Keying, public: int, private: int, key: int) -> int:
    for number in range(keying.cell_count):
        cell = record_at(CELL, keying.cells + number * _CELL_BYTES)
        key = derive(
            key, integer_at((private if cell.is_private else public) + cell.offset, cell.width)
        )
    return key


@kernel
def _hash_past(keying: Keying, game: GameTable, journal: int, seat: int) -> int:
    """Of the seat's view after each move, and of every move that it saw."""
    state = opaque.state_at(game, stack_space(game.state_bytes))
    opaque.copy_state(state, dealt_in(game, journal))
    tail, private = tail_of(game, journal), opaque.private_of(state, seat)
    key = _hash_view(keying, state.address, private, 1)
    for step in range(tail.length):
        move = tail.moves[step] + 0
        secret = wide.load(keying.secret[state.public.phase & MOST_PHASES - 1])
        seen = _UNSEEN if state.public.turn != seat and wide.has(secret, move) else move
        opaque.play(state, move)
        key = _hash_view(keying, state.address, private, derive(key, seen))
    return key


@inlined
def _finish_key(key: int, actions: Wide) -> int:
    """With the actions in it, one key cannot stand for two different choices."""
    return bits.shift_down(derive(derive(key, actions[0]), actions[1]), 64 - KEY_BITS) or 1


@kernel
def read_choice(
    keying: Keying, game: GameTable, view: OpaqueView, moves: Wide, journal: int, choice: Choice
) -> None:
    """Fill in `choice`. `journal` is the address of the hand's journal, or 0."""
    public, private = view.public_address, view.private_address
    actions = wide.EMPTY
    for move in wide.members(moves):
        action = call(keying.action, (public, private, move)) if keying.key else move
        if 0 <= action < 128 and not wide.has(actions, action):
            actions = wide.add(actions, action)
            choice.moves[action] = move
    choice.count = 0
    for action in wide.members(actions):
        choice.moves[choice.count] = choice.moves[action]
        choice.count += 1
    key = (
        call(keying.key, (public, private))
        if keying.key
        else _hash_view(keying, public, private, 0)
    )
    choice.key = choice.view_key = _finish_key(key, actions) if key and choice.count else NO_KEY
    if journal and not keying.key:
        tail = tail_of(game, journal)
        if tail.is_whole and tail.length <= MOST_MOVES:
            choice.key = _finish_key(_hash_past(keying, game, journal, view.seat), actions)


def fields_seen(game: Game) -> list[str]:
    """The fields of a view that a key covers, like "public.chips". The match is left out."""
    skipped = _NOT_OF_THE_HAND + _NOT_IN_POSITIONS * game.tracks_cards
    return [
        f"{part}.{name}"
        for part in ("public", "private")
        for name, spec in getattr(game.layout, part).documented_fields().items()
        if name not in skipped and spec.holds.kind != Kind.NOTHING_NEW
    ]


def cells_of(game: Game, fields: Sequence[str]) -> np.ndarray:
    """A `Cell` for each number in these fields, which may be nested, like "public.rules.call"."""
    rows = []
    for path in fields:
        part, *names = path.split(".")
        kind: Any = game.layout.state_dtype[part].base
        offset = 0
        for name in names:
            if name not in (kind.names or ()):
                raise InputError(f"{game.name} no longer has {path}")
            kind, start = kind.fields[name][:2]
            offset += start
        width = kind.base.itemsize
        rows += [
            (part == "private", at, width) for at in range(offset, offset + kind.itemsize, width)
        ]
    return np.array(rows, CELL)


class Keys:
    """Owns a `Keying`. With no `fields`, the keys are those of the game's abstraction."""

    def __init__(self, setup: Setup, fields: Sequence[str]) -> None:
        game = setup.game
        self.fields = list(fields)
        self._cells = cells_of(game, fields)
        self.record = record = np.zeros(1, KEYING)[0]
        record.cells, record.cell_count = self._cells.ctypes.data, len(self._cells)
        if fields:
            public = setup.blank_state().public
            for public.phase in range(MOST_PHASES):
                cards = (one for one in setup.pack.cards if game.narration.is_secret(public, one))
                record.secret[public.phase] = wide.mask_of(cards)
        elif game.abstraction:
            view = contract.strategy_arguments(game)[:2]
            record.key = address_of(contract.entry_of(game, game.abstraction.key), *view)
            record.action = address_of(
                contract.entry_of(game, game.abstraction.action), *view, WORD
            )
        else:
            raise InputError(f"{game.name} no longer has an abstraction")

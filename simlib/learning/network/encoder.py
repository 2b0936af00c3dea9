"""Any game's view as numbers from 0 to 1, by what its fields declare that they hold.

Python makes a table with a `Reader` for each value, and one kernel follows it. Seats are counted
from the viewer's. Most numbers are 0, so the kernel lists only the others.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from simlib.compiler import kernels
from simlib.compiler.calling import WORD, address_of
from simlib.compiler.kernels import SHARED, inlined, kernel
from simlib.compiler.memory import integer_at, record_at, uninitialised_record
from simlib.core import bits, records
from simlib.core.game import Game
from simlib.core.records import Array, Field, Kind, Record, array, field, new
from simlib.core.setup import read_rules
from simlib.engine.entry_points import shared, table_for
from simlib.engine.opaque import GAME_TABLE, GameTable, OpaqueView, view_at
from simlib.inputs.errors import InputError

ACTIONS = 128
MOST_LISTED = 4096
_BANDS = 16  # a count is one number, and also falls in one of so many bands
_SMALL = 64  # an undeclared value is given by its bits, and also named if it is below this


class Source(IntEnum):
    """The record that a value is read from."""

    PUBLIC = 0
    PRIVATE = 1
    NOTES = 2  # a game's own features


class By(IntEnum):
    """What the first index of a field's array stands for."""

    NOTHING = 0
    SEAT = 1
    SIDE = 2
    MOVE = 3


class Reader(Record):
    """Where one value lies in a view, and how to turn it into the network's inputs."""

    source: int = field("The record that it reads, a `Source`")
    offset: int = field("Where the value lies in it")
    bytes: int = field("The value's size")
    by: int = field("What its array goes by")
    place: int = field("How many seats or sides on from the viewer's")
    stride: int = field("Bytes from one seat, side or move to the next")
    kind: int = field("What it holds, a `Kind`")
    low: int = field("As in `Contents`")
    high: int = field("As in `Contents`; for a card, the highest in the pack")
    length: int = field("A pile's room")
    cards: int = field("How many cards the pack has names for")
    size_offset: int = field("Where a pile's size lies, or -1")
    size_bytes: int = field("The bytes that the size takes")
    size_stride: int = field("Bytes from the size of one pile to that of the next")
    first: int = field("The place of its first number")


class SparseVector(Record):
    """A vector, as a list of its entries that are not 0."""

    length: int = field("How many there are")
    places: Array = array(MOST_LISTED, "Which they are", np.int32)
    amounts: Array = array(MOST_LISTED, "Their values", np.float32)


READER = Reader.dtype()
SPARSE_VECTOR = SparseVector.dtype()
_READER_BYTES = READER.itemsize
_NUMBER = Record.dtype(value=np.float32)


@inlined
def add_entry(inputs: SparseVector, place: int, amount: float) -> None:
    at = inputs.length & MOST_LISTED - 1
    inputs.places[at], inputs.amounts[at] = place, amount
    inputs.length += 1


@kernel
def _add_bits(inputs: SparseVector, first: int, mask: int, count: int) -> None:
    while mask and bits.lowest(mask) < count:
        add_entry(inputs, first + bits.lowest(mask), 1.0)
        mask = bits.without_lowest(mask)


@kernel
def _add_pile(inputs: SparseVector, reader: Reader, at: int, size: int) -> None:
    """Add the inputs for a pile: which cards are in it, and then which lies at each depth."""
    if size < 0:
        size = 0
        while size < reader.length and integer_at(at + size * reader.bytes, reader.bytes) >= 0:
            size += 1
    size = min(size, reader.length)
    for depth in range(size):
        card = integer_at(at + (size - 1 - depth) * reader.bytes, reader.bytes)
        if 0 <= card < reader.cards:
            add_entry(inputs, reader.first + card, 1.0)
            if depth < reader.high:
                add_entry(inputs, reader.first + (depth + 1) * reader.cards + card, 1.0)


@inlined
def _add_value(inputs: SparseVector, reader: Reader, value: int, seat: int, players: int) -> None:
    first, kind = reader.first, reader.kind
    if kind == Kind.COUNT:
        span = reader.high - reader.low
        above = min(max(value - reader.low, 0), span)
        band = above if span < _BANDS else above * _BANDS // (span + 1)
        if above:
            add_entry(inputs, first, above / span)
        if band:
            add_entry(inputs, first + band, 1.0)
    elif kind == Kind.CATEGORY:
        add_entry(inputs, first + min(max(value, reader.low), reader.high) - reader.low, 1.0)
    elif kind == Kind.CARD:
        if 0 <= value < reader.cards:
            add_entry(inputs, first + value, 1.0)
    elif kind == Kind.SEAT:
        if 0 <= value < players:
            add_entry(inputs, first + value - seat + players * (value < seat), 1.0)
    elif kind == Kind.SEATS:
        value &= (1 << players) - 1
        _add_bits(inputs, first, value >> seat | value << players - seat, players)
    elif kind == Kind.DIGITS:
        most = (1 << reader.low) - 1
        for place in range(reader.high):
            digit = value >> place * reader.low & most
            if digit:
                add_entry(inputs, first + place * most + digit - 1, 1.0)
    else:
        if 0 <= value < reader.high:
            add_entry(inputs, first + 8 * reader.bytes + value, 1.0)
        width = 8 * reader.bytes - 1
        _add_bits(inputs, first, value if value >= 0 else ~value, width)
        if value < 0:
            add_entry(inputs, first + width, 1.0)


@inlined
def locate(reader: Reader, view: OpaqueView, notes: int, move: int) -> tuple[int, int]:
    """The address of a reader's record, and its index along the array; -1 if there is none."""
    record = view.public_address if reader.source == Source.PUBLIC else view.private_address
    record = notes if reader.source == Source.NOTES else record
    if reader.by == By.NOTHING or reader.by == By.MOVE:
        return record, move
    count = view.public.players if reader.by == By.SEAT else view.public.sides
    index = view.seat + reader.place
    while index >= count:  # seldom more than once, and quicker than dividing
        index -= count
    return record, index if reader.place < count else -1


@inlined
def reader_at(readers: int, number: int) -> Reader:
    reader: Reader = record_at(READER, readers + number * _READER_BYTES)
    return reader


@kernel
def encode(
    readers: int, count: int, view: OpaqueView, notes: int, move: int, inputs: SparseVector
) -> None:
    """Add to `inputs` the inputs from `count` readers. `readers` and `notes` are addresses."""
    for number in range(count):
        reader = reader_at(readers, number)
        record, index = locate(reader, view, notes, move)
        if index < 0:
            continue
        at = record + reader.offset + index * reader.stride
        if reader.kind == Kind.CARDS:
            for word in range(reader.high):
                mask = integer_at(at + 8 * word, reader.bytes)
                left = reader.cards - 64 * word
                _add_bits(inputs, reader.first + 64 * word, mask, left)
        elif reader.kind == Kind.PILE:
            size = -1
            if reader.size_offset >= 0:
                size_at = record + reader.size_offset + index * reader.size_stride
                size = integer_at(size_at, reader.size_bytes)
            _add_pile(inputs, reader, at, size)
        else:
            _add_value(inputs, reader, integer_at(at, reader.bytes), view.seat, view.public.players)
    if inputs.length > MOST_LISTED:
        raise ValueError("the view has too many numbers: declare what its fields hold")


@kernel
def _write_dense(
    game: GameTable, readers: int, count: int, public: int, private: int, numbers: int
) -> int:
    """Write a view's inputs into a vector of zeros, which is given by its address."""
    inputs = uninitialised_record(SPARSE_VECTOR)
    inputs.length = 0
    encode(readers, count, view_at(game, public, private), 0, 0, inputs)
    for entry in range(inputs.length):
        record_at(_NUMBER, numbers + 4 * inputs.places[entry]).value = inputs.amounts[entry]
    return 0


class Part(NamedTuple):
    """A record to be encoded. Those of `standing` lie in `public`, one for each seat."""

    source: Source
    kind: type[Record]
    dtype: np.dtype[Any]
    name: str
    offset: int = 0
    seat_stride: int = 0
    with_cards: bool = True  # whether its fields that hold cards are read


def _labels(spec: Field, cards: Sequence[str], seats: int, is_lone: bool) -> list[str]:
    """A label for each of the inputs that one value of a field becomes."""
    kind, low, high, names, _ = spec.holds
    others = [f"you+{place}" if place else "you" for place in range(seats)]
    match kind:
        case Kind.CARD | Kind.CARDS:
            return [f"{' has' if kind == Kind.CARDS else ' is'} {card}" for card in cards]
        case Kind.PILE:
            depths = [" has", *(f" at depth {depth + 1} is" for depth in range(high))]
            return [f"{depth} {card}" for depth in depths for card in cards]
        case Kind.SEAT | Kind.SEATS:
            return [f"{' has' if kind == Kind.SEATS else ' is'} {seat}" for seat in others]
        case Kind.COUNT if high - low < _BANDS:
            return ["", *(f" is {value}" for value in range(low + 1, high + 1))]
        case Kind.COUNT:
            return ["", *(f" in band {band}" for band in range(1, _BANDS))]
        case Kind.CATEGORY:
            return [f" is {level}" for level in names or range(low, high + 1)]
        case Kind.DIGITS:
            return [f" digit {at} is {one}" for at in range(high) for one in range(1, 2**low)]
    own_bits = [f" bit {bit}" for bit in range(8 * np.dtype(spec.dtype).itemsize - 1)]
    return [*own_bits, " is negative", *(f" is {value}" for value in range(_SMALL * is_lone))]


class Encoder:
    """The `readers` for the fields of `parts`, and the `names` of the inputs that they give.

    With `by_move` it covers the fields that are indexed by move, and otherwise all the others.
    """

    def __init__(self, game: Game, parts: Sequence[Part], by_move: bool = False) -> None:
        self._game = game
        self._cards = game.pack(read_rules(game)).names
        self.names: list[str] = []
        self.fields: list[str] = []  # one for each reader
        found = [
            reader
            for part in parts
            for name, spec in part.kind.documented_fields().items()
            if spec.holds.kind != Kind.NOTHING_NEW and (spec.by == "move") == by_move
            if part.with_cards or spec.holds.kind not in (Kind.CARD, Kind.CARDS, Kind.PILE)
            for reader in self._readers(part, name, spec)
        ]
        self.readers = np.zeros(len(found), READER)
        for number, reader in enumerate(found):
            self.readers[number] = reader

    def _check(self, part: Part, name: str, spec: Field) -> None:
        """Refuse a field whose declaration does not fit its shape, as kernels check no bounds."""
        (kind, low, high, _, size), shape, fault = spec.holds, spec.shape, ""
        needed = {"seat": self._game.players[-1], "side": 2, "move": 128}.get(spec.by, 0)
        sizes = part.kind.fields().get(size)
        if spec.by not in ("", "seat", "side", "move") or (shape or (0,))[0] < needed:
            fault = f"cannot go by {spec.by!r}"
        elif (
            kind == Kind.CARDS and high != 1 and (high != 2 or shape[bool(spec.by) :][-1:] != (2,))
        ):
            fault = "is not a mask of one word, or an array of two"
        elif kind == Kind.PILE and (len(shape) <= bool(spec.by) or high < 0):
            fault = "is not an array that can hold a pile"
        elif size and (sizes is None or sizes.shape != shape[:-1]):
            fault = f"has no field {size!r} with a size for each pile"
        elif kind in (Kind.COUNT, Kind.CATEGORY) and not 0 <= high - low < 2**31:
            fault = "has an empty range"
        if fault:
            raise InputError(f"{part.name}.{name} of {self._game.name} {fault}")

    def _readers(self, part: Part, name: str, spec: Field) -> Iterator[Any]:
        self._check(part, name, spec)
        kind, low, high, _, size = spec.holds
        fields: Any = part.dtype.fields
        item, seats = np.dtype(spec.dtype).itemsize, self._game.layout.seats
        runs_on = kind == Kind.PILE or (kind == Kind.CARDS and high == 2)
        shape = spec.shape[:-1] if runs_on else spec.shape
        value_bytes = item * (spec.shape[-1] if runs_on else 1)
        by = By.SEAT if part.seat_stride else By[spec.by.upper() or "NOTHING"]
        axis, inner = (shape[0], shape[1:]) if spec.by else (seats, shape)
        places = range(min(axis, seats) if by in (By.SEAT, By.SIDE) else 1)
        labels = _labels(spec, self._cards, seats, not spec.shape)
        values = list(enumerate(np.ndindex(*inner)))
        for place, (number, index) in product(places, values):
            reader = new(READER)
            reader.source, reader.by, reader.place = part.source, by, place
            reader.offset = part.offset + fields[name][1] + number * value_bytes
            reader.stride = part.seat_stride or len(values) * value_bytes * bool(spec.by)
            reader.kind = kind
            reader.low = low
            reader.high = high
            reader.bytes = item
            reader.cards, reader.first, reader.size_offset = len(self._cards), len(self.names), -1
            reader.length = value_bytes // item
            if kind == Kind.UNDECLARED:
                reader.high = len(labels) - 8 * item
            if size:
                reader.size_bytes = fields[size][0].base.itemsize
                reader.size_offset = part.offset + fields[size][1] + number * reader.size_bytes
                reader.size_stride = len(values) * reader.size_bytes * bool(spec.by)
            whose = [f"you+{place}" if place else "you"] if by in (By.SEAT, By.SIDE) else []
            self.fields.append(f"{part.name}.{name}" + "".join(f"[{i}]" for i in [*whose, *index]))
            self.names += [self.fields[-1] + label for label in labels]
            yield reader

    @cached_property
    def dense_writer(self) -> tuple[int, int, int, int]:
        """The address of `_write_dense`, and its first three arguments, for a kernel to call it."""
        code = address_of(kernels.entry(_write_dense, SHARED), GAME_TABLE, *[WORD] * 5)
        table = records.at(table_for(self._game, _write_dense))
        return code, table, self.readers.ctypes.data, len(self.readers)

    def dense_at(self, public: int, private: int) -> np.ndarray:
        """Encode the view at two addresses as a dense vector."""
        numbers = np.zeros(len(self.names), np.float32)
        view = public, private, numbers.ctypes.data
        shared(self._game, _write_dense)(*self.dense_writer[2:], *view)
        return numbers

    def dense(self, public: Any, private: Any) -> np.ndarray:
        return self.dense_at(records.at(public), records.at(private))


def view_parts(game: Game) -> list[Part]:
    """The records that make up a seat's view."""
    layout, state = game.layout, game.layout.state_dtype
    public, standing = state["public"], state["public"]["standing"].base
    fields: Any = public.fields
    place = fields["standing"][1]
    return [
        Part(Source.PUBLIC, layout.public, public, "public"),
        Part(Source.PUBLIC, layout.standing, standing, "standing", place, standing.itemsize),
        Part(Source.PRIVATE, layout.private, state["private"].base, "private"),
    ]


@cache
def view_encoder(game: Game) -> Encoder:
    return Encoder(game, view_parts(game))

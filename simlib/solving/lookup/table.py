"""A hash table of rows of floats, by key. Threads may fill different shards of it at once."""

from typing import Any

import numpy as np

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import copy_bytes, record_at
from simlib.core.records import Array, Record, array, field
from simlib.solving.lookup.keys import KEY_BITS, NO_KEY

_SHARD_BITS = 6
SHARDS = 2**_SHARD_BITS
_LOAD, _FULL = 0.6, 0.9  # the shares of its room at which it should grow, and takes no more keys
_SMALLEST_SHARD = 64


class Row(Record):
    key: int = field("NO_KEY in an empty row")
    visits: float = field("How often its regrets have been updated", np.float32)
    count: int = field("How many actions there are", np.int32)
    values: Array = array(256, "As many as the table is wide", np.float32)


class Index(Record):
    """A table, as kernels see it."""

    rows: int = field("The address of the first")
    stride: int = field("The bytes in each")
    room: int = field("How many there are in each shard: a power of two")
    used: Array = array((SHARDS, 8), "First the keys in each shard, on its own line of the cache")


ROW, INDEX = Row.dtype(), Index.dtype()


def row_dtype(width: int) -> np.dtype[Any]:
    """`Row`, with so many values."""
    head = [(name, ROW[name]) for name in ("key", "visits", "count")]
    return np.dtype([*head, ("values", np.float32, (width,))], align=True)


@inlined
def shard_of(key: int) -> int:
    return key >> KEY_BITS - _SHARD_BITS & SHARDS - 1


@inlined
def _probe(index: Index, key: int) -> int:
    """The address of the key's row, or of the empty one where it would go."""
    first, slot = shard_of(key) * index.room, key
    while True:
        at = index.rows + (first + (slot & index.room - 1)) * index.stride
        found = record_at(ROW, at).key
        if (found == key) | (found == NO_KEY):
            return at
        slot += 1


@inlined
def find(index: Index, key: int) -> int:
    """The address of the key's row, or 0."""
    at = _probe(index, key)
    return 0 if record_at(ROW, at).key == NO_KEY else at


@inlined
def find_or_add(index: Index, key: int) -> int:
    """The address of the key's row, or 0 if it has none and there is no room for one."""
    at = _probe(index, key)
    row = record_at(ROW, at)
    if row.key == NO_KEY:
        if index.used[shard_of(key), 0] >= _FULL * index.room:
            return 0
        index.used[shard_of(key), 0] += 1
        row.key = key
    return at


@kernel
def _add_rows(index: Index, rows: int, count: int) -> int:
    """Gives how many found no room."""
    left_out = 0
    for source in range(rows, rows + count * index.stride, index.stride):
        key = record_at(ROW, source).key
        at = find_or_add(index, key) if key != NO_KEY else -1
        if at > 0:
            copy_bytes(at, source, index.stride)
        left_out += at == 0
    return left_out


def bytes_for(keys: int, width: int) -> int:
    """The size of a table that has room for so many keys."""
    room = max(_SMALLEST_SHARD, 1 << int(keys / SHARDS / _LOAD).bit_length())
    return SHARDS * room * row_dtype(width).itemsize


class Table:
    """Owns an `Index`. It starts with `rows`, and with room for so many `more` keys."""

    def __init__(self, rows: np.ndarray, more: int = 0) -> None:
        (self.width,) = rows.dtype["values"].shape
        keys = int(np.count_nonzero(rows["key"])) + more
        while True:
            self._rows = np.zeros(bytes_for(keys, self.width) // rows.itemsize, rows.dtype)
            self.index = index = np.zeros(1, INDEX)[0]
            index.rows, index.stride = self._rows.ctypes.data, rows.itemsize
            index.room = len(self._rows) // SHARDS
            if not _add_rows(index, rows.ctypes.data, len(rows)):
                break
            keys = 2 * keys + SHARDS  # they fall unevenly among the shards

    def __len__(self) -> int:
        return int(self.index.used[:, 0].sum())

    def has_room_for(self, more: int) -> bool:
        return len(self) + more <= _LOAD * len(self._rows)

    def grown(self, more: int) -> "Table":
        return Table(self._rows, more)

    @property
    def rows(self) -> np.ndarray:
        """A copy of those in use, in no particular order."""
        whole = self._rows.view(f"V{self._rows.itemsize}")  # which is many times as quick to copy
        return whole[self._rows["key"] != NO_KEY].view(self._rows.dtype)

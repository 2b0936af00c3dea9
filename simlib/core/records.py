"""Records declared as classes. One declaration gives the dtype, the types for mypy and the docs.

The classes are never instantiated: kernels and Python both see NumPy records with these fields.
A field whose name begins with an underscore is the game's own affair, and may change or go.
"""

from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

Array = Any  # a fixed-size array inside a record


class Kind(IntEnum):
    """What the numbers in a field stand for. See `core.holds`."""

    UNDECLARED = 0
    NOTHING_NEW = 1
    CARD = 2
    CARDS = 3
    PILE = 4
    SEAT = 5
    SEATS = 6
    COUNT = 7
    CATEGORY = 8
    DIGITS = 9


class Contents(NamedTuple):
    """What a field holds. `core.holds` makes these, and says what the numbers mean."""

    kind: Kind = Kind.UNDECLARED
    low: int = 0
    high: int = 0
    names: tuple[str, ...] = ()
    size: str = ""


UNDECLARED = Contents()
Axis = Literal["", "seat", "side", "move"]  # what an array's first index stands for


@dataclass(frozen=True)
class Field:
    """The declaration of one field of a record."""

    doc: str
    dtype: DTypeLike = np.int64
    shape: tuple[int, ...] = ()
    _: KW_ONLY
    holds: Contents = UNDECLARED
    by: Axis = ""
    is_place: bool = True


def field(
    doc: str, dtype: DTypeLike = np.int64, *, holds: Contents = UNDECLARED, is_place: bool = True
) -> Any:
    """Declare a field that is one number. `holds` says what it stands for.

    A field of cards is a place where they lie. Give `is_place=False` if it only names them.
    """
    return Field(doc, dtype, holds=holds, is_place=is_place)


def array(
    shape: int | tuple[int, ...],
    doc: str,
    dtype: DTypeLike = np.int64,
    *,
    holds: Contents = UNDECLARED,
    by: Axis = "",
    is_place: bool = True,
) -> Any:
    """Declare a field that is an array of a fixed shape. `by` says what its first index is."""
    sizes = (shape,) if isinstance(shape, int) else shape
    return Field(doc, dtype, sizes, holds=holds, by=by, is_place=is_place)


def label(member: IntEnum) -> str:
    """An enum member as users write it."""
    return member.name.lower()


class RecordValue(np.record):  # type: ignore[misc]
    """A NumPy record that Python can read, and pass to a kernel, several times as fast."""

    __getattribute__ = np.void.__getattribute__
    __getitem__ = np.void.__getitem__  # type: ignore[assignment]

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except (LookupError, ValueError):
            raise AttributeError(f"this record has no field {name!r}") from None

    @property
    def data(self) -> memoryview:
        """As plain bytes. numba asks at each call, and NumPy's own would spell out every field."""
        return np.frombuffer(self, np.uint8).data


class Record:
    """The base of a declared record: each `field` or `array` in the class is a NumPy field."""

    @classmethod
    def fields(cls) -> dict[str, Any]:
        """The declared fields, those of base classes first."""
        return {
            name: value
            for base in reversed(cls.__mro__)
            for name, value in vars(base).items()
            if isinstance(value, Field)
        }

    @classmethod
    def documented_fields(cls) -> dict[str, Field]:
        """The fields that users may rely on."""
        return {name: spec for name, spec in cls.fields().items() if not name.startswith("_")}

    @classmethod
    def dtype(cls, **parts: DTypeLike) -> np.dtype[np.void]:
        """The aligned dtype, with any nested `parts` first."""
        declared = {name: (spec.dtype, spec.shape) for name, spec in cls.fields().items()}
        entries = list({**parts, **declared}.items())
        for name, _ in entries:
            if hasattr(np.record, name):
                raise TypeError(f"{cls.__name__}.{name} would be hidden by a NumPy attribute")
        return np.dtype((RecordValue, np.dtype(entries, align=True)))


def new(dtype: np.dtype[np.void]) -> Any:
    """In Python: a zeroed record."""
    return np.frombuffer(bytearray(dtype.itemsize), dtype)[0]


def at(record: Any) -> int:
    """In Python: the address of a record, which the caller must keep alive."""
    return int(np.asarray(record).ctypes.data)


def each_at(records: np.ndarray) -> np.ndarray:
    """In Python: the address of each record of an array, which the caller must keep alive."""
    steps = zip(records.shape, records.strides, strict=True)
    offsets = np.ix_(*(np.arange(size) * stride for size, stride in steps))
    return np.asarray(sum(offsets, records.ctypes.data), np.int64)


def clone(record: Any) -> Any:
    """In Python: a record that shares no memory with `record`."""
    return np.frombuffer(bytearray(record.tobytes()), record.dtype)[0]

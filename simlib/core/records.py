"""Records declared as classes. One declaration gives the dtype, the types for mypy and the docs.

The classes are never instantiated: kernels and Python both see NumPy records with these fields.
A field whose name begins with an underscore is the game's own affair, and may change or go.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

Array = Any  # a fixed-size array inside a record


@dataclass(frozen=True)
class Field:
    doc: str
    dtype: DTypeLike = np.int64
    shape: tuple[int, ...] = ()


def field(doc: str, dtype: DTypeLike = np.int64) -> Any:
    return Field(doc, dtype)


def array(shape: int | tuple[int, ...], doc: str, dtype: DTypeLike = np.int64) -> Any:
    return Field(doc, dtype, (shape,) if isinstance(shape, int) else shape)


def label(member: IntEnum) -> str:
    """An enum member as users write it."""
    return member.name.lower()


class Record:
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
    def documented(cls) -> dict[str, Field]:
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
        return np.dtype((np.record, np.dtype(entries, align=True)))


def new(dtype: np.dtype[np.void]) -> Any:
    """In Python: a zeroed record."""
    return np.zeros(1, dtype)[0]


def clone(record: Any) -> Any:
    """In Python: a record that shares no memory with `record`."""
    return np.frombuffer(bytearray(record.tobytes()), record.dtype)[0]

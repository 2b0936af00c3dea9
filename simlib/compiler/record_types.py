"""How numba tells one game's records from another's.

A user's game has new record types at each edit, so that the engine never runs stale code. Only
code that picks the game by its records needs that. All other code is compiled for the types
without their revision, and so outlives the edit.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core.typeconv import Conversion
from numba.extending import intrinsic, lower_cast

from simlib.compiler.sources import digest

REVISION = re.compile(r"@\w+")  # see `RevisedLayout`

_stubs: list[object] = []


def stub(typed: Callable[..., Any], name: str) -> Any:
    """An intrinsic that picks the game by its records, so that its callers need their revision."""
    typed.__name__ = name
    _stubs.append(intrinsic(typed))
    return _stubs[-1]


def is_stub(value: object) -> bool:
    return any(value is one for one in _stubs)


@cache
def without_revision(kind: Any) -> Any:
    """The same type, but for the revision in the name of a field."""
    if not isinstance(kind, types.Record) or "@" not in kind.name:
        return kind
    fields = [
        (REVISION.sub("", name), one._asdict() | {"type": without_revision(one.type)})
        for name, one in kind.fields.items()
    ]
    return types.Record(fields, kind.size, kind.aligned)


def _can_convert(record: Any, context: Any, other: Any) -> Any:
    return Conversion.safe if without_revision(record) == other else None


@lower_cast(types.Record, types.Record)
def _convert(context: Any, builder: Any, origin: Any, target: Any, record: Any) -> Any:
    return record


# numba names compiled code by a per-process count of record types, so two games cached by
# different processes could be linked to each other's code. Name records by content instead.
types.Record.mangling_args = property(lambda record: (f"Record{digest(record.name)}", ()))
# It would also let a record pass for one that has only its first fields, such as another game's.
types.Record.can_convert_to = _can_convert

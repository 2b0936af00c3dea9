"""numba's reasons for refusing a user's kernel, in a few lines and with the usual way round."""

import dis
import linecache
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from types import CodeType
from typing import Any

from numba import types

from simlib.inputs.errors import InputError


class KernelError(InputError):
    """A user's kernel cannot be compiled, or has failed as it ran."""

    @property
    def lines(self) -> list[str]:
        return str(self).splitlines()


_NO_LISTS = "Keep cards in a mask, and go through them with `for card in bits.members(mask)`."
# What numba says; the cause; and the way round. The first that matches is used.
_CAUSES = (
    (
        r"Untyped global name '(?P<name>\w+)'.*?<class 'function'>",
        "it calls {name}, which is plain Python",
        "Put @kernel above {name}, if it is yours.",
    ),
    (
        r"Unknown attribute '(?P<name>\w+)' of type Module",
        "it uses {name}, which is plain Python or does not exist",
        "A kernel can call only kernels, `math`, and such functions as min, max and range.",
    ),
    (
        r"name '(?P<name>\w+)' is not defined",
        "{name} is not defined",
        "Import it from simlib.authoring, or check its spelling.",
    ),
    (
        r"Untyped global name '(?P<name>any|all|sorted|list|dict|set)'",
        "it uses {name}, which a kernel lacks",
        "Write a `for` loop.",
    ),
    (
        r"Untyped global name '(?P<name>\w+)'|Cannot type (?:empty )?list element",
        "it reads a Python object that compiled code cannot hold",
        "Outside the kernel, make of it a number, a tuple of numbers or a NumPy array.",
    ),
    (
        r"\(members[,)]|of type members",
        "in a kernel, members() is not a list",
        "Loop over it with `for`, or use bits.size, bits.lowest, bits.highest or bits.nth.",
    ),
    (
        r"NRT required|requires NRT|list\(|DictType|set\(|unicode_type|yield in a closure"
        r"|function (?:zeros|ones|empty|array|arange|full)\b",
        "a kernel cannot make a list, a dict, a set, an array or text",
        _NO_LISTS,
    ),
    (
        r"Invalid use of getiter with parameters \(int",
        "it loops over a number",
        "For the cards of a mask, write `for card in bits.members(mask)`.",
    ),
    (
        r"contains\(int64, int64\)",
        "`in` cannot look into a mask",
        "Write bits.has(mask, card).",
    ),
    (
        r"Cannot bind .* to signature '\((?P<name>[^)]*)\)",
        "it calls a kernel with the wrong arguments",
        "That one takes ({name}).",
    ),
    (
        r"(?:Cannot cast \S+ to|[>(] ?\w*\(|with parameters \()nestedarray|nestedarray.*, Literal",
        "it has an array where a number is needed",
        "Give the array an index, such as [seat].",
    ),
    (
        r"[Uu]nify ",
        "a value is of one kind in one branch, and of another kind in another",
        "Give it one kind in every branch, and end every branch of a function with a `return`.",
    ),
)


def describe_line(function: Callable[..., Any], line: int) -> str:
    """'topper.py, line 12, in play'."""
    return f"{Path(function.__code__.co_filename).name}, line {line}, in {function.__name__}"


def _missing_field(error: Exception) -> tuple[str, str] | None:
    """numba lets out a bare KeyError, from the record's own type."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    record = frame.f_locals.get("self")
    if not (isinstance(error, KeyError) and isinstance(record, types.Record)):
        return None
    (name,) = error.args
    nearest = get_close_matches(name, list(record.fields), n=1)
    hint = f"Did you mean {nearest[0]}?" if nearest else "Declare it, or check which part has it."
    return f"that record has no field {name}", hint


def _cause(text: str) -> tuple[str, str]:
    for pattern, cause, way_round in _CAUSES:
        if found := re.search(pattern, text, re.DOTALL):
            return cause.format_map(found.groupdict()), way_round.format_map(found.groupdict())
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    lines = [line for line in lines if not line.startswith("Failed in nopython")]
    cause = lines[0] if lines else "numba cannot compile it"
    if cause.startswith("No implementation of function"):
        cause = f"there is no {lines[1].lstrip('> ')}"
    cause = re.sub(r"Record\(.*\)", "record", cause)[:200]
    return cause, "A kernel works with whole numbers, floats, tuples and the state's fields."


def _line_at_fault(code: CodeType, text: str) -> int:
    """The one that numba names, or else the first to use a name that it quotes."""
    file = re.escape(Path(code.co_filename).name)
    if named := re.search(rf'{file}(?:", line | \()(\d+)', text):
        return int(named[1])
    quoted = re.findall(r"'(\w+)'", text)
    uses = (one.positions for one in dis.get_instructions(code) if one.argval in quoted)
    return next((one.lineno for one in uses if one and one.lineno), code.co_firstlineno)


@contextmanager
def explaining(function: Callable[..., Any]) -> Iterator[None]:
    """Turn a failure to compile `function` into a `KernelError`."""
    try:
        yield
    except Exception as error:  # numba refuses code with errors of many kinds
        if type(error).__module__.startswith("simlib.") or isinstance(error, OSError):
            raise
        text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
        line = _line_at_fault(function.__code__, text)
        cause, way_round = _missing_field(error) or _cause(text)
        statement = linecache.getline(function.__code__.co_filename, line).strip()
        parts = [f"{describe_line(function, line)}: {cause}", f"    {statement}", way_round]
        raise KernelError("\n".join(filter(str.strip, parts))) from None

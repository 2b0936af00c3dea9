"""Checks on the indexes in users' kernels. numba's own would not say where one failed."""

import inspect
import linecache
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from numba import types
from numba.core import cgutils, ir, typed_passes
from numba.core.compiler_machinery import register_pass

from simlib.compiler.errors import KernelError, describe_line
from simlib.compiler.printing import PrintingLower

_functions: WeakValueDictionary[int, Callable[..., Any]] = WeakValueDictionary()


def remember(function: Callable[..., Any]) -> None:
    """Keep a user's function at hand, so that a failed check can find its line."""
    _functions[id(function)] = function


class BoundsError(KernelError, IndexError):
    """Cached code outlives a move of its lines, so it holds the line's text and not its number."""

    def __init__(self, function: str, statement: str) -> None:
        super().__init__(function, statement)
        self.place = f"in {function}"
        for one in list(_functions.values()):
            with suppress(OSError, ValueError):
                lines, first = inspect.getsourcelines(one) if one.__name__ == function else ([], 0)
                line = first + [text.strip() for text in lines].index(statement)
                self.place = describe_line(one, line)

    def __str__(self) -> str:
        return (
            f"{self.place}: an index is out of bounds\n    {self.args[1]}\n"
            "An array of n items takes the indexes 0 to n - 1: make it larger, or check the index."
        )


class _CheckedLower(PrintingLower):
    def lower_inst(self, inst: Any) -> None:
        if isinstance(inst, ir.SetItem):
            self._check(inst.target, inst.index, inst.loc)
        elif isinstance(inst, ir.StaticSetItem):
            self._check(inst.target, inst.index_var, inst.loc)
        elif isinstance(inst, ir.Assign) and isinstance(inst.value, ir.Expr):
            if inst.value.op == "getitem":
                self._check(inst.value.value, inst.value.index, inst.loc)
            elif inst.value.op == "static_getitem":
                self._check(inst.value.value, inst.value.index_var, inst.loc)
        super().lower_inst(inst)

    def _check(self, array: Any, index: Any, loc: Any) -> None:
        context, builder = self.context, self.builder
        kind = self.typeof(array.name)
        if index is None or not isinstance(kind, types.Array):
            return
        kinds, values = [self.typeof(index.name)], [self.loadvar(index.name)]
        if isinstance(kinds[0], types.BaseTuple):
            kinds, values = list(kinds[0]), cgutils.unpack_tuple(builder, values[0])
        shape = context.make_array(kind)(context, builder, self.loadvar(array.name)).shape
        name = self.func_ir.func_id.func.__name__
        statement = linecache.getline(loc.filename, loc.line).strip()
        for one, value, size in zip(
            kinds, values, cgutils.unpack_tuple(builder, shape), strict=False
        ):
            if isinstance(one, types.Integer | types.IntEnumMember):
                place = context.cast(builder, value, one, types.intp)
                # As in Python, an index from -size up counts from the end.
                span = builder.add(size, size)
                is_outside = builder.icmp_unsigned(">=", builder.add(place, size), span)
                with cgutils.if_unlikely(builder, is_outside):
                    self.return_exception(BoundsError, (name, statement))


@register_pass(mutates_CFG=True, analysis_only=False)
class CheckedLowering(typed_passes.NativeLowering):
    _name = "simlib_checked_lowering"
    lowering_class = _CheckedLower

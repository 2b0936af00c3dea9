"""`print` in users' kernels. numba's own needs data that linked code lacks, and would then hang."""

from typing import Any

from numba import types
from numba.core import lowering
from numba.core.errors import TypingError


class PrintingLower(lowering.Lower):
    def lower_print(self, inst: Any) -> None:
        python = self.context.get_python_api(self.builder)
        held = python.gil_ensure()
        for place, argument in enumerate(inst.args):
            kind = self.typeof(argument.name)
            if place:
                python.print_string(" ")
            if isinstance(kind, types.StringLiteral):
                python.print_string(kind.literal_value.replace("%", "%%"))
            elif isinstance(kind, types.Number | types.Boolean):
                value = python.from_native_value(types.unliteral(kind), self.loadvar(argument.name))
                python.print_object(value)
                python.decref(value)
            else:
                raise TypingError("print in a kernel takes only numbers and fixed text", inst.loc)
        python.print_string("\n")
        python.gil_release(held)

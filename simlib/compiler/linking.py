"""When LLVM optimises a kernel, and how.

A kernel that only other kernels call is linked into them as LLVM code, and needs no machine code
of its own. numba would make that all the same, and optimise it twice beforehand, along with all
that it calls. Here the full optimiser runs only on the *entry*: the kernel that Python calls.
"""

from functools import cache
from typing import Any

from llvmlite import binding
from numba import config
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.typed_passes import NativeLowering

from simlib.compiler.bounds import CheckedLowering

_KERNEL = "_ZN6simlib"  # begins the linker's name for every kernel, a user's too


class _Library(JITCodeLibrary):
    vectorises = False
    runs = 1  # of the optimiser. The first merges the callees in, and a second gains by that

    def _optimise(self, module: Any, level: int) -> None:
        settings = {"opt": min(level, config.OPT), "loop_vectorize": self.vectorises}
        passes, builder = self._codegen._module_pass_manager(**settings)
        passes.run(module, builder)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for _ in range(self.runs):
            self._optimise(self._final_module, 3)


class _LinkOnlyLibrary(_Library):
    def _optimize_functions(self, module: Any) -> None:
        """Tidy the function's own code, before that of its callees is linked in."""
        super()._optimize_functions(module)
        if not self.vectorises:
            self._optimise(module, 1)

    def _optimize_final_module(self) -> None:
        # Functions that are not kernels are told apart by a count that each process keeps, so in
        # cached code two can have one name. Kept private, they cannot be taken for each other.
        for function in self._final_module.functions:
            is_foreign = function.name.startswith("_ZN") and not function.name.startswith(_KERNEL)
            if is_foreign and not function.is_declaration:
                function.linkage = "internal"
        if self.vectorises:  # its entry may not
            self._optimise(self._final_module, 3)

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _KernelCompiler(Compiler):
    vectorises: bool
    checks_bounds: bool

    def define_pipelines(self) -> list[Any]:
        (steps,) = super().define_pipelines()
        return [with_lowering(steps, CheckedLowering) if self.checks_bounds else steps]


def with_lowering(steps: Any, lowering: type) -> Any:
    """numba's pipeline, with another pass in place of the one that emits LLVM's code."""
    steps.passes = [
        (lowering if step is NativeLowering else step, description)
        for step, description in steps.passes
    ]
    steps.finalize()
    return steps


class _EntryCompiler(_KernelCompiler):
    runs: int

    def compile_extra(self, function: Any) -> Any:
        library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        library.vectorises, library.runs = self.vectorises, self.runs
        library.enable_object_caching()
        self.state.library = library
        return super().compile_extra(function)


class _LinkOnlyCompiler(_KernelCompiler):
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        self.state.library = _LinkOnlyLibrary(context.codegen(), function.__qualname__)
        self.state.library.vectorises = self.vectorises
        self.state.flags.no_compile = True
        result = super().compile_extra(function)
        result = result._replace(entry_point=_new_entry_point())
        context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


@cache
def pipeline(is_entry: bool, vectorises: bool, checks_bounds: bool, runs: int = 1) -> type:
    """The numba pipeline for a kernel."""
    base = _EntryCompiler if is_entry else _LinkOnlyCompiler
    settings = {"vectorises": vectorises, "checks_bounds": checks_bounds, "runs": runs}
    return type(base.__name__, (base,), settings)


def _new_entry_point() -> Any:
    """numba knows a compiled function by its entry point, which must be a built-in method."""
    return object().__sizeof__


def to_parts(result: Any) -> tuple[Any, ...]:
    """All that a caller needs of a function compiled for linking, in a form that pickles."""
    result.fndesc.typemap = result.fndesc.calltypes = None  # large, and of no use to a caller
    return result.library.serialize_using_bitcode(), result.fndesc, result.signature


def from_parts(context: Any, code: tuple[str, str, bytes], fndesc: Any, signature: Any) -> Any:
    """The result that `to_parts` was given."""
    name, _, bitcode = code
    library = _LinkOnlyLibrary(context.codegen(), name)
    library._final_module = binding.parse_bitcode(bitcode)
    library._finalize_final_module()
    return CompileResult(**dict.fromkeys(CompileResult._fields))._replace(
        typing_context=context.typing_context,
        target_context=context,
        library=library,
        fndesc=fndesc,
        signature=signature,
        entry_point=_new_entry_point(),
        objectmode=False,
    )

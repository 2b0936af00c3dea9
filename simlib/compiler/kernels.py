"""The `kernel` decorator: the one way that simlib compiles a function."""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from types import ModuleType
from typing import Any, TypeVar, cast

from numba import types
from numba.core.registry import CPUDispatcher

from simlib.compiler.cache import DiskCache, digest, fingerprint

F = TypeVar("F", bound=Callable[..., Any])

# Without the runtime (`_nrt`) a kernel cannot allocate, and so counts no references.
OPTIONS = {"nopython": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# numba names compiled code by a per-process count of record types, so two games cached by
# different processes could be linked to each other's code. Name records by content instead.
types.Record.mangling_args = property(lambda record: (f"Record{digest(record.name)}", ()))


def _widened(kind: Any) -> Any:
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.BaseTuple.from_types([_widened(item) for item in kind])
    if isinstance(kind, types.Integer | types.IntEnumMember):
        return types.int64
    return types.unliteral(kind)


class _Widening(CPUDispatcher):
    """Compiles once for int64, not again for each literal, enum and small integer passed in."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        widened = {name: _widened(kind) for name, kind in kws.items()}
        return super().get_call_template([_widened(kind) for kind in args], widened)

    def _compile_for_args(self, *args: Any) -> Any:
        kinds = tuple(_widened(self.typeof_pyval(value)) for value in args)
        return self.compile(kinds)


class Kernel:
    """A compiled function. Other kernels link it in; calls from Python are cached on disk."""

    def __init__(self, function: Callable[..., Any], inline: bool) -> None:
        update_wrapper(self, function)
        self.function = function
        self.options = {**OPTIONS, "forceinline": inline}
        self.sources = fingerprint(function.__module__)
        self._entries: dict[str, Any] = {}

    @cached_property
    def _numba_type_(self) -> Any:
        # The wrapper that Python needs takes longer to compile than most kernels do.
        options = {**self.options, "no_cpython_wrapper": True}
        self._linked = _Widening(self.function, targetoptions=options)
        return types.Dispatcher(self._linked)

    def entry(self, scope: str, *modules: ModuleType) -> Any:
        """The dispatcher that Python calls. `modules` are those reached through the contract."""
        if scope not in self._entries:
            dispatcher = _Widening(self.function, targetoptions={**OPTIONS, "nogil": True})
            sources = digest(self.sources, [fingerprint(module.__name__) for module in modules])
            name = f"{self.function.__module__}.{self.function.__name__}"
            dispatcher._cache = DiskCache(scope, name, sources)
            self._entries[scope] = dispatcher
        return self._entries[scope]

    @cached_property
    def _plain_entry(self) -> Any:
        package = self.function.__module__.split(".")[-2:][0]
        return self.entry("engine" if package in {"core", "engine", "runs"} else package)

    def __call__(self, *args: Any) -> Any:
        return self._plain_entry(*args)

    def __reduce__(self) -> str:
        return self.function.__qualname__


def kernel(function: F) -> F:
    """Compile `function`. Integer arguments arrive as int64, and it may not allocate."""
    return cast(F, Kernel(function, inline=False))


def inlined(function: F) -> F:
    """A kernel that is always merged into its caller: for tiny helpers and vectorised loops."""
    return cast(F, Kernel(function, inline=True))


def entry(function: Callable[..., Any], scope: str, *modules: ModuleType) -> Any:
    """`Kernel.entry`, for callers that see a kernel as the function it wraps."""
    return cast(Kernel, function).entry(scope, *modules)

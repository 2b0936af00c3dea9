"""The `kernel` decorator: the one way that simlib compiles a function."""

import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, lru_cache, update_wrapper
from types import FunctionType, ModuleType
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from simlib.compiler import activity, bounds
from simlib.compiler.cache import EntryCache, LinkCache
from simlib.compiler.errors import explaining
from simlib.compiler.fingerprint import fingerprint
from simlib.compiler.linking import pipeline
from simlib.compiler.record_types import is_stub, without_revision
from simlib.compiler.sources import own_file

F = TypeVar("F", bound=Callable[..., Any])

# Without the runtime (`_nrt`) a kernel cannot allocate, and so counts no references.
# `fastmath` is set, or a kernel would inherit it from whichever function called it first.
OPTIONS = {
    "nopython": True,
    "error_model": "numpy",
    "_nrt": False,
    "fastmath": False,
    "no_cfunc_wrapper": True,
}

SHARED = "engine"  # the scope of the code that all games use

_THIS_PROCESS = uuid.uuid4().hex


def _widen(kind: Any) -> Any:
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.BaseTuple.from_types([_widen(item) for item in kind])
    if isinstance(kind, types.Integer | types.IntEnumMember):
        return types.int64
    return types.unliteral(kind)


class _WideningDispatcher(CPUDispatcher):
    """Compiles once for int64, not again for each literal, enum and small integer passed in."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        widened = {name: _widen(kind) for name, kind in kws.items()}
        return super().get_call_template([_widen(kind) for kind in args], widened)

    def _compile_for_args(self, *args: Any) -> Any:
        kinds = tuple(_widen(self.typeof_pyval(value)) for value in args)
        return self.compile(kinds)


class _LinkDispatcher(_WideningDispatcher):
    kernel: "Kernel"

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Code that is in doubt keeps its name through an edit, and so needs new types.
        if not (self.kernel.picks_game or self.py_func.__qualname__.endswith(_THIS_PROCESS)):
            args = [without_revision(kind) for kind in args]
        return super().get_call_template(args, kws)

    def compile(self, signature: Any) -> Any:
        with self.kernel.explaining_errors():
            compiled = super().compile(signature)
        for listener in activity.listeners:
            listener.finished(functions_of(self.kernel))
        return compiled


class _EntryDispatcher(_WideningDispatcher):
    """Tells `activity` how it gets on, and holds the claim on its cache file while it compiles."""

    def __init__(self, kernel: "Kernel", scope: str, reached: Any) -> None:
        # A game's rules are full of loops over a few seats, which vectors only slow down.
        vectorises = kernel.is_vectorised or not reached
        steps = pipeline(True, vectorises, kernel.is_users, 1 if scope == SHARED else 2)
        options = {**OPTIONS, "nogil": True}
        super().__init__(kernel.snapshot(), targetoptions=options, pipeline_class=steps)
        self._kernel, self._reached = kernel, reached
        self._scope = scope
        name = f"{kernel.function.__module__}.{kernel.function.__name__}"
        self._cache = EntryCache(scope, name, (kernel, *reached), self._begin)

    def _needs(self) -> set[object]:
        """Its functions, with those of the game that it seems to call."""
        own = functions_of(self._kernel)
        named = {name for function in own for name in function.__code__.co_names}
        games = [one for part in self._reached for one in part if one.__name__ in named]
        return own.union(*map(functions_of, games))

    def _begin(self) -> None:
        activity.announce_compiling(self._scope)
        for listener in activity.listeners:
            listener.began(self._scope, self._needs())

    def compile(self, signature: Any) -> Any:
        try:
            with global_compiler_lock, self._cache.claim, self._kernel.explaining_errors():
                return super().compile(signature)
        finally:
            for listener in activity.listeners:
                listener.finished(self._needs())
                listener.paused()


class Kernel:
    """A compiled function. Other kernels link it in; calls from Python are cached on disk."""

    def __init__(
        self,
        function: Callable[..., Any],
        inline: bool,
        is_vectorised: bool = False,
        scope: str = "",
    ) -> None:
        update_wrapper(self, function)
        self.function, self.is_vectorised = function, is_vectorised
        self.options = {**OPTIONS, "forceinline": inline}
        self.is_users = own_file(function.__module__) is None
        self._scope = scope
        if self.is_users:
            bounds.remember(function)
        self._linked: dict[str, Any] = {}
        self._entries: dict[tuple[object, ...], Any] = {}

    def _fingerprint_parts(self) -> tuple[object, ...]:
        return self.function, self.options["forceinline"]

    def explaining_errors(self) -> AbstractContextManager[None]:
        return explaining(self.function) if self.is_users else nullcontext()

    @cached_property
    def picks_game(self) -> bool:
        """Whether it, or any kernel that it calls, chooses code by the type of a record."""
        named = (value for one in reachable(self) for value in _named_by(one))
        return any(map(is_stub, named))

    def snapshot(self) -> Callable[..., Any]:
        """The function to compile, named after the current state of its code and data.

        numba freezes the data that a function reads, and links code by name. So each state of a
        user's function, or of a closure, is compiled apart, under a name of its own.
        """
        function = self.function
        if not (self.is_users or function.__closure__):
            return function
        code = fingerprint(function)
        twin = FunctionType(
            function.__code__,
            function.__globals__,
            None,
            function.__defaults__,
            function.__closure__,
        )
        twin.__module__ = __name__  # which numba imports when it loads cached code
        twin.__qualname__ = f"{function.__name__}_{_THIS_PROCESS if code.doubt else code.digest}"
        return twin

    @property
    def _numba_type_(self) -> Any:
        function = self.snapshot()
        if function.__qualname__ not in self._linked:
            # The wrapper that Python needs takes longer to compile than most kernels do.
            options = {**self.options, "no_cpython_wrapper": True}
            steps = pipeline(False, self.is_vectorised, self.is_users)
            dispatcher = _LinkDispatcher(function, targetoptions=options, pipeline_class=steps)
            dispatcher.kernel = self
            dispatcher._cache = LinkCache(self.function, self)
            self._linked[function.__qualname__] = dispatcher
        return types.Dispatcher(self._linked[function.__qualname__])

    @cached_property
    def inlined(self) -> "Kernel":
        """The same function, always merged into its caller."""
        return self if self.options["forceinline"] else Kernel(self.function, inline=True)

    def entry(self, scope: str, *reached: object) -> Any:
        """The dispatcher that Python calls. `reached` is what it calls, but not by name."""
        if (key := (scope, *reached)) not in self._entries:
            self._entries.setdefault(key, _EntryDispatcher(self, scope, reached))
        return self._entries[key]

    @cached_property
    def _plain_entry(self) -> Any:
        """The dispatcher for a direct call, cached with its game, or else with the engine."""
        packages = self.function.__module__.split(".")
        if self._scope or self.is_users:
            return self.entry(self._scope or packages[0])
        scope = packages[2] if packages[1] == "rulebook" else SHARED
        return self.entry(scope)

    def __call__(self, *args: Any) -> Any:
        return self._plain_entry(*args)

    def __reduce__(self) -> str:
        return self.function.__qualname__


def kernel(function: F) -> F:
    """Compile `function`. Integer arguments arrive as int64, and it may not allocate."""
    return cast(F, Kernel(function, inline=False))


def as_kernel(function: F) -> F:
    """`kernel`, for a function that may be one already."""
    return kernel(function) if isinstance(function, FunctionType) else function


def inlined(function: F) -> F:
    """A kernel that is always merged into its caller: for tiny helpers and vectorised loops."""
    return cast(F, Kernel(function, inline=True))


def made_for(game: str, function: F) -> F:
    """An inlined kernel that simlib makes for one game, as a closure over what it needs of it."""
    return cast(F, Kernel(function, inline=True, scope=game))


def vectorised(function: F) -> F:
    """A kernel whose loops are vectorised even where it is compiled along with a game's rules."""
    return cast(F, Kernel(function, inline=False, is_vectorised=True))


def expanded(function: F) -> F:
    """A function whose text goes in place of each call. No kernel can return a tuple of records."""
    return cast(F, njit(inline="always")(function))


def _named_by(caller: Kernel) -> list[object]:
    """The global values that a kernel names, those in modules that it names, and its closure's."""
    function = caller.function
    names = function.__code__.co_names
    named = [function.__globals__.get(name) for name in names]
    modules = [vars(one) for one in named if isinstance(one, ModuleType)]
    held = [cell.cell_contents for cell in function.__closure__ or ()]
    return [*named, *held, *(module.get(name) for module in modules for name in names)]


@lru_cache(1024)
def reachable(function: Callable[..., Any]) -> frozenset[Kernel]:
    """A kernel, and all the kernels that it calls by name, directly or not."""
    found, waiting = set[Kernel](), {cast(Kernel, function)}
    while waiting:
        found.add(caller := waiting.pop())
        waiting |= {one for one in _named_by(caller) if isinstance(one, Kernel)} - found
    return frozenset(found)


def functions_of(kernel: Callable[..., Any]) -> set[Any]:
    """The plain functions of all the kernels that are `reachable`; none from anything else."""
    return {one.function for one in reachable(kernel)} if isinstance(kernel, Kernel) else set()


def entry(function: Callable[..., Any], scope: str, *reached: object) -> Any:
    """`Kernel.entry`, for callers that see a kernel as the function it wraps."""
    return cast(Kernel, function).entry(scope, *reached)

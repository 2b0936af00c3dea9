"""Hashes of code and its data, which key compiled code, stored runs, batches and studies.

simlib's own code is known by its source. Everything else is followed as it stands in memory: a
function, the functions that it calls, and the data that they hold. So weights that a strategy
loaded when its file was run count, wherever they came from. What could read more later, or cannot
be looked into, is a doubt, and a fingerprint with a doubt matches no other.
"""

import dis
import sys
import uuid
from collections import deque
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from enum import Enum, EnumMeta
from functools import cached_property, partial
from hashlib import sha256
from numbers import Number
from re import Pattern
from types import (
    BuiltinFunctionType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic
from numba.core.typing.templates import builtin_registry

from simlib.compiler.sources import (
    DoubtError,
    bytecode,
    code_objects,
    own_code,
    own_file,
    source_digest,
)

# Libraries whose functions depend on their arguments alone, apart from those in _OPEN_ENDED.
_PURE = frozenset(
    [
        "abc",
        "bisect",
        "builtins",
        "cmath",
        "collections",
        "copy",
        "dataclasses",
        "decimal",
        "enum",
        "fractions",
        "functools",
        "heapq",
        "itertools",
        "math",
        "numba",
        "numpy",
        "operator",
        "re",
        "statistics",
        "string",
        "types",
        "typing",
    ]
)
_OPEN_ENDED = frozenset(
    [
        "__import__",
        "DataSource",
        "eval",
        "exec",
        "fromfile",
        "fromregex",
        "genfromtxt",
        "globals",
        "input",
        "load",
        "loadtxt",
        "memmap",
        "objmode",
        "open",
        "open_memmap",
        "random",
        "read_array",
    ]
)
_OPTIMISER = (
    *("OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "ENABLE_AVX", "DISABLE_INTEL_SVML", "BOUNDSCHECK"),
    *("CPU_NAME", "CPU_FEATURES", "DEBUGINFO_DEFAULT", "EXTEND_VARIABLE_LIFETIMES"),
    *("LLVM_REFPRUNE_PASS", "LLVM_REFPRUNE_FLAGS"),
)
_NAME_LOADS = {"LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF", "LOAD_CLASSDEREF"}


class Fingerprint(NamedTuple):
    """A hash of code and data, and the reason why it cannot be trusted, if there is one."""

    digest: str
    doubt: str = ""  # finishes the sentence "It ..."


class OwnModule(NamedTuple):
    """Stands for one of simlib's modules, so that it need not be imported."""

    name: str


def optimiser_settings() -> list[str]:
    """The environment variables that change the code which numba makes."""
    return [repr(getattr(numba.config, name)) for name in _OPTIMISER]


def fingerprint(*things: object) -> Fingerprint:
    """Hash `things` and all that they reach.

    A class of simlib's can list what matters about an object in `_fingerprint_parts`.
    """
    try:
        return Fingerprint(_Walk().digest(things))
    except DoubtError as doubt:
        return Fingerprint(uuid.uuid4().hex[:16], str(doubt))
    except RecursionError:
        return Fingerprint(uuid.uuid4().hex[:16], "holds data that is nested too deeply to follow")


def visible_digest(*things: object) -> str:
    """A digest of all that can be seen of code, even if some of it is in doubt.

    It tells whether two machines have the same code, and not whether a result can be reused.
    """
    return _Walk(skips_doubts=True).digest(things)


def _standard_package(module: object) -> str | None:
    """The name of a module's package, if that is pure or Python's own."""
    root = str(module).partition(".")[0].lstrip("_")
    return root if root in _PURE or root in sys.stdlib_module_names else None


def _pure_name(module: object, name: str) -> str:
    """The qualified name of a library's function. Raises DoubtError unless it is pure."""
    root = _standard_package(module)
    if root not in _PURE or _OPEN_ENDED & {name, *str(module).split(".")}:
        raise DoubtError(f"uses {name} from {root or module}")
    return f"{root}.{name}"


def _free_variables(function: FunctionType, skips_doubts: bool) -> dict[str, object]:
    """The values of a function's free names. `np.sqrt` is followed to the function."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    try:
        found = {name: cell.cell_contents for name, cell in cells}
    except ValueError:
        raise DoubtError(f"uses a variable that {function.__name__} has no value for") from None
    scope = {**vars(sys.modules["builtins"]), **function.__globals__, **found}
    found = {name: value for name, value in found.items() if not isinstance(value, ModuleType)}
    for code in code_objects(function.__code__):
        steps = deque(one for one in dis.get_instructions(code) if one.opname != "EXTENDED_ARG")
        while steps:
            step = steps.popleft()
            is_impure = step.opname == "IMPORT_NAME" and step.argval not in _PURE - {
                "numpy",
                "numba",
            }
            if is_impure and not skips_doubts:
                raise DoubtError(f"imports {step.argval} as it runs")
            if step.opname in _NAME_LOADS and (name := step.argval) in scope:
                value = scope[name]
                while isinstance(value, ModuleType) and steps[0].opname[5:] in ("ATTR", "METHOD"):
                    attribute = steps.popleft().argval
                    if _standard_package(value.__name__) and not skips_doubts:
                        _pure_name(value.__name__, attribute)
                    name = f"{name}.{attribute}"
                    value = getattr(value, attribute, None)
                found[name] = value
    return dict(sorted(found.items()))


def _class_members(kind: type) -> Iterator[tuple[str, object]]:
    """The members that a class's author wrote, not those of `dataclass` or `NamedTuple`."""
    for name, member in vars(kind).items():
        if name.startswith("__annotate"):  # Python 3.14 keeps annotations as a function
            continue
        for wrapper, inside in ((property, "fget"), (cached_property, "func")):
            member = getattr(member, inside) if isinstance(member, wrapper) else member
        member = getattr(member, "__func__", member)
        if isinstance(member, FunctionType):
            home = member.__globals__.get("__name__", "")
            made_up = "__create_fn__" in member.__code__.co_qualname or "namedtuple_" in home
            if not made_up and not _standard_package(home):
                yield name, member
        elif not name.startswith(("__", "_abc")) and not _standard_package(
            _descriptor_module(member)
        ):
            yield name, member


def _descriptor_module(member: object) -> str | None:
    is_plain_descriptor = hasattr(type(member), "__get__") and not callable(member)
    return type(member).__module__ if is_plain_descriptor else None


class _Walk:
    """Hashes an object by walking all that it refers to."""

    def __init__(self, skips_doubts: bool = False) -> None:
        self._skips_doubts = skips_doubts
        self._met: dict[int, tuple[int, object]] = {}  # each is kept, so that no id is used again

    def digest(self, value: object) -> str:
        hashed = sha256()
        for part in self._parts(value):
            hashed.update(b"%d:%b" % (len(part), part))
        return hashed.hexdigest()[:16]

    def _parts(self, value: Any) -> Iterator[bytes]:
        if isinstance(value, OwnModule):
            value = own_code(value.name)
        if isinstance(value, Enum):
            value = type(value), value.name
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            yield from (f"{value.dtype}{value.shape}".encode(), value.tobytes())
        elif isinstance(value, Number | str | bytes | bytearray | range | slice | np.dtype | None):
            yield repr(value).encode(errors="backslashreplace")
        elif id(value) in self._met:
            yield b"again %d" % self._met[id(value)][0]
        else:
            if not isinstance(value, tuple | frozenset):
                self._met[id(value)] = len(self._met), value
            try:
                contents = self._contents(value)
            except DoubtError as doubt:
                if not self._skips_doubts:
                    raise
                contents = [str(doubt)]
            yield b"%d" % len(contents)
            for item in contents:
                yield from self._parts(item)

    def _contents(self, value: Any) -> list[object]:
        kind = type(value)
        if own_file(kind.__module__) and hasattr(kind, "_fingerprint_parts"):
            return [kind.__name__, *value._fingerprint_parts()]
        if isinstance(value, Dispatcher):
            return [value.py_func, repr(value.targetoptions.get("fastmath"))]
        if isinstance(value, _Intrinsic):
            return [value._defn]
        if isinstance(value, ModuleType):
            return self._module_contents(value)
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, BuiltinFunctionType) and not isinstance(
            value.__self__, ModuleType | None
        ):
            return [value.__name__, value.__self__]
        if isinstance(value, partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, FunctionType):
            return self._function_contents(value)
        if isinstance(value, type):
            return self._class_contents(value)
        if hasattr(value, "cache_info"):
            return [value.__wrapped__]
        if callable(value) and _standard_package(kind.__module__) and hasattr(value, "__name__"):
            home = getattr(value, "__module__", None) or kind.__module__
            return [_pure_name(home, value.__name__)]
        return self._data_contents(value)

    def _module_contents(self, module: ModuleType) -> list[object]:
        if own_file(module.__name__):
            return [OwnModule(module.__name__)]
        if _standard_package(module.__name__):
            raise DoubtError(f"hands on the module {module.__name__}")
        return [item for item in vars(module).items() if not item[0].startswith("__")]

    def _function_contents(self, function: FunctionType) -> list[object]:
        home = function.__globals__.get("__name__", "")
        code = function.__code__
        if own_file(home):
            held = [cell.cell_contents for cell in function.__closure__ or ()]
            return [OwnModule(home), function.__qualname__, function.__defaults__, *held]
        if _standard_package(home) and not hasattr(function, "__wrapped__"):
            return [_pure_name(home, function.__name__)]
        if _standard_package(home):
            return [_pure_name(home, function.__name__), function.__wrapped__]  # type: ignore[attr-defined]
        return [
            source_digest(code) or repr(bytecode(code)),
            function.__defaults__,
            function.__kwdefaults__,
            vars(function),
            _free_variables(function, self._skips_doubts),
            self._overloads.get(id(function)),
        ]

    @cached_property
    def _overloads(self) -> dict[int, list[object]]:
        """What numba has been told to compile in place of each function, by its id."""
        found: dict[int, list[object]] = {}
        for template in builtin_registry.functions:
            written = getattr(template, "_overload_func", None)
            if written and not _standard_package(written.__module__):
                found.setdefault(id(template.key), []).append(written)
        return found

    def _class_contents(self, kind: type) -> list[object]:
        if own_file(kind.__module__):
            return [OwnModule(kind.__module__), kind.__qualname__]
        if _standard_package(kind.__module__):
            return [_pure_name(kind.__module__, kind.__name__)]
        members = [member for member in _class_members(kind) if not isinstance(member[1], kind)]
        if isinstance(kind, EnumMeta):
            methods = [member for member in members if isinstance(member[1], FunctionType)]
            return [{name: one.value for name, one in kind.__members__.items()}, *methods]  # type: ignore[var-annotated]
        return [*kind.__bases__, *members]

    def _data_contents(self, value: Any) -> list[object]:
        kind = type(value)
        if own_file(kind.__module__) and is_dataclass(value):
            return [kind, *(getattr(value, field.name) for field in fields(value))]
        contents: list[object] = [kind]
        if isinstance(value, dict | MappingProxyType):
            contents += [getattr(value, "default_factory", None), *value.items()]
        elif isinstance(value, set | frozenset):
            contents += sorted(_Walk(self._skips_doubts).digest(item) for item in value)
        elif isinstance(value, tuple | list | deque | np.ndarray):
            contents += list(value)
        elif isinstance(value, Pattern):
            contents += [value.pattern, value.flags]
        elif not isinstance(value, SimpleNamespace) and not _is_plain_object(kind):
            raise DoubtError(f"holds a {kind.__name__}")
        slots = [name for base in kind.__mro__ for name in vars(base).get("__slots__", ())]
        held = [getattr(value, name, None) for name in slots if not name.startswith("__")]
        return [*contents, *held, *getattr(value, "__dict__", {}).items()]


def _is_plain_object(kind: type) -> bool:
    """Whether an object's attributes are all that it has: it was written in Python by a user."""
    bases = [base for base in kind.__mro__ if base.__module__ not in ("abc", "typing")][:-1]
    return all(
        "__module__" in vars(base) and not _standard_package(base.__module__) for base in bases
    ) and (kind.__new__ is object.__new__)

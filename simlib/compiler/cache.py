"""Compiled code on disk.

numba's own cache goes stale when a callee in another file changes, ignores bounds checking, and
lets two processes claim one data file. Here each compiled signature is one file, named by a hash
of every source file that it could have read, and written atomically.
"""

import hashlib
import os
import pickle
import re
import sys
import uuid
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from simlib.inputs.files import write_atomically

KEPT_VERSIONS = 3  # so that switching between a few checkouts does not recompile

_IMPORT = re.compile(r"^(?:from (\S+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
_announced: set[str] = set()


def digest(*parts: object) -> str:
    """A short hash that is the same in every process."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def cache_folder() -> Path:
    return Path(os.environ.get("SIMLIB_CACHE_DIR") or platformdirs.user_cache_dir("simlib"))


@cache
def source_of(module: str) -> str:
    """A loaded module's source, as first seen by this process."""
    path = getattr(sys.modules.get(module), "__file__", None)
    try:
        return Path(path or "").read_text(encoding="utf-8")
    except (OSError, ValueError):
        return f"# no source {uuid.uuid4()}"  # what cannot be read must never match


def _imports(module: str) -> set[str]:
    """The modules of simlib, or of its own package, that `module` imports at its top level."""
    package = getattr(sys.modules.get(module), "__package__", None)
    found = set()
    for origin, names, plain in _IMPORT.findall(source_of(module)):
        origin = plain or resolve_name(origin, package)
        for name in re.findall(r"(\w+)(?: as \w+)?", names) or [""]:
            found.add(f"{origin}.{name}" if f"{origin}.{name}" in sys.modules else origin)
    roots = {"simlib", module.partition(".")[0]}
    return {name for name in found if name.partition(".")[0] in roots}


def with_imports(modules: Iterable[str]) -> set[str]:
    """These modules, and all of simlib and of their own packages that they import."""
    found, waiting = set(), set(modules)
    while waiting:
        found.add(name := waiting.pop())
        waiting |= _imports(name) - found
    return found


@cache
def fingerprint(module: str) -> str:
    """A hash of a module's source and of all that it imports, as first seen by this process."""
    return digest([(name, source_of(name)) for name in sorted(with_imports([module]))])


def announce(scope: str) -> None:
    """Say, once, why there is a wait."""
    if scope not in _announced:
        _announced.add(scope)
        print(f"simlib: compiling {scope}; later runs reuse it", file=sys.stderr, flush=True)


class DiskCache(NullCache):
    """The cache of one function. A folder that cannot be read or written only costs time."""

    def __init__(self, scope: str, name: str, sources: str) -> None:
        self.scope, self.name, self.sources = scope, name, sources

    def _path(self, signature: Any, codegen: Any) -> Path:
        arguments = [str(kind) for kind in getattr(signature, "args", signature)]
        variant = digest(arguments, codegen.magic_tuple(), numba.config.BOUNDSCHECK)
        version = digest(self.sources, numba.__version__, np.__version__, sys.version)
        return cache_folder() / self.scope / f"{self.name}-{variant}-{version}.nbc"

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        target_context.refresh()
        try:
            stored = pickle.loads(self._path(signature, target_context.codegen()).read_bytes())
        except Exception:  # missing or damaged: a damaged pickle can raise anything
            announce(self.scope)
            return None
        return CompileResult._rebuild(target_context, *stored)

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            raise TypeError(f"{self.name} cannot be cached: it reads a global array over 1 MB")
        path = self._path(signature, result.codegen)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, serialize.dumps(result._reduce()))
            versions = path.parent.glob(f"{path.stem.rpartition('-')[0]}-*.nbc")
            for old in sorted(versions, key=lambda file: file.stat().st_mtime)[:-KEPT_VERSIONS]:
                old.unlink()

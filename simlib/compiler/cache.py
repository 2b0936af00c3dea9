"""Compiled code on disk.

numba's own cache goes stale when a callee in another file changes, ignores bounds checking, and
lets two processes claim one data file. Here each compiled signature is one file, named by the
fingerprint of all that it could have read, and written atomically.
"""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from simlib.compiler import linking
from simlib.compiler.fingerprint import fingerprint, optimiser_settings
from simlib.compiler.record_types import REVISION
from simlib.compiler.sources import digest, imports
from simlib.inputs.files import write_atomically

KEPT_VERSIONS = 3  # so that switching between a few checkouts does not recompile

_PATIENCE = 30  # seconds, for another process that may have been suspended

# By the name of a field: the kernels that `dispatch_by_type` picks for records which have it.
dispatched: dict[str, object] = {}


def cache_folder() -> Path:
    return Path(os.environ.get("SIMLIB_CACHE_DIR") or platformdirs.user_cache_dir("simlib"))


class BusyError(Exception):
    """Another process is compiling this kernel."""


class DiskCache(NullCache):
    """The cache of one function. A folder that cannot be read or written only costs time."""

    def __init__(self, scope: str, name: str, code: object) -> None:
        """`code` is all that the function can reach."""
        self.scope, self.name, self.code = scope, name, code

    def _reached(self, arguments: str) -> object:
        return self.code

    def _to_parts(self, result: Any) -> tuple[Any, ...]:
        parts: tuple[Any, ...] = result._reduce()
        return parts

    def _from_parts(self, context: Any, *parts: Any) -> Any:
        return CompileResult._rebuild(context, *parts)

    def _path(self, signature: Any, codegen: Any) -> Path | None:
        """The cache file for a signature, or None if the code cannot be fingerprinted.

        Files of one variant are versions of each other.
        """
        arguments = str([str(kind) for kind in getattr(signature, "args", signature)])
        code = fingerprint(self._reached(arguments))
        if code.doubt:
            return None
        variant = digest(REVISION.sub("", arguments), codegen.magic_tuple(), optimiser_settings())
        # The file holds pickled objects, which only these versions can be trusted to read.
        version = digest(code.digest, arguments, numba.__version__, np.__version__, sys.version)
        return cache_folder() / self.scope / f"{self.name}-{variant}-{version}.nbc"

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        target_context.refresh()
        if path := self._path(signature, target_context.codegen()):
            with suppress(Exception):  # missing or damaged: a damaged pickle can raise anything
                return self._from_parts(target_context, *pickle.loads(path.read_bytes()))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            raise TypeError(f"{self.name} cannot be cached: it reads a global array over 1 MB")
        if not (path := self._path(signature, result.codegen)):
            return
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, serialize.dumps(self._to_parts(result)))
            versions = path.parent.glob(f"{path.stem.rpartition('-')[0]}-*.nbc")
            for old in sorted(versions, key=lambda file: file.stat().st_mtime)[:-KEPT_VERSIONS]:
                old.unlink()


class EntryCache(DiskCache):
    """The machine code of a kernel that Python calls. One process at a time compiles each."""

    waits = True  # for another process, rather than raising `BusyError`

    def __init__(self, scope: str, name: str, code: object, on_miss: Callable[[], None]) -> None:
        super().__init__(scope, name, code)
        self._on_miss = on_miss
        self.claim = ExitStack()  # to be closed once compiling ends

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        if found := super().load_overload(signature, target_context):
            return found
        self._on_miss()
        if path := self._path(signature, target_context.codegen()):
            self._claim(path)
        return super().load_overload(signature, target_context)

    def _claim(self, path: Path) -> None:
        import filelock  # only a miss needs it

        lock = filelock.FileLock(path.with_name(f"{path.stem.rpartition('-')[0]}.lock"))
        try:
            self.claim.enter_context(lock.acquire(_PATIENCE if self.waits else 0))
        except filelock.Timeout:
            if not self.waits:
                raise BusyError from None
        except (OSError, NotImplementedError):  # the folder cannot be written, or has no locks
            return


class LinkCache(DiskCache):
    """The LLVM code of a kernel that other kernels call, so that no process types it again."""

    def __init__(self, function: Any, code: object) -> None:
        super().__init__(f"linked/{function.__module__}", function.__name__, code)
        self._dispatches = imports(function.__module__, "simlib.compiler.dispatch")

    def _reached(self, arguments: str) -> object:
        marks = [mark for mark in list(dispatched) if self._dispatches and f"{mark}[" in arguments]
        return self.code, [dispatched[mark] for mark in sorted(marks)]

    def _to_parts(self, result: Any) -> tuple[Any, ...]:
        return linking.to_parts(result)

    def _from_parts(self, context: Any, *parts: Any) -> Any:
        return linking.from_parts(context, *parts)

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # its caller decides whether that is an error
            super().save_overload(signature, result)

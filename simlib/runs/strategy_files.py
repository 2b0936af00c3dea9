"""The file that `train` or `solve` writes, and until it is written, the work so far beside it."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from filelock import FileLock, Timeout

from simlib.inputs.archives import LARGEST, pack_archive, read_bytes, unpack_archive
from simlib.inputs.errors import InputError
from simlib.inputs.files import write_atomically
from simlib.inputs.folders import is_users_file, make_folder
from simlib.parallel.free_memory import free_memory
from simlib.solving.lookup.solution_file import read_strategy_file

Request = Mapping[str, Any]  # the settings that must be the same for a file to hold some work
Arrays = Mapping[str, np.ndarray]
T = TypeVar("T")


def _describe_difference(key: str, stored: Request, asked: object) -> str:
    if key == "code":
        return "by other code, such as another release"
    if key != "minutes":
        return f"with {key} {stored.get(key)!r}, not {asked!r}"
    minutes = stored.get("minutes")
    length = f"with hands {stored.get('hands')!r}" if minutes is None else f"with minutes {minutes}"
    return f"{length}, not minutes {asked}"


class StrategyFiles:
    """A strategy's file, with its checkpoint and its lock. `work` is a noun, such as "training"."""

    def __init__(self, out: object, work: str) -> None:
        if not isinstance(out, str | os.PathLike) or not str(out).lower().endswith(".npz"):
            raise InputError(f"out must be a file for the strategy, like mine.npz, not {out!r}")
        self.label, self._path = os.fspath(out), Path(os.path.expanduser(out))  # noqa: PTH111
        self.name, self._work = self._path.name, work
        self._partial = self._path.with_name(f"{self.name}.partial")

    def finished_result(self) -> dict[str, Any] | None:
        """What the command gave, with its request, if the file is there."""
        if not os.path.lexists(self._path):
            return None
        return {"request": {"game": None}, **read_strategy_file(self._path).about.result}

    def read_result(self, read: Callable[[Any], T], stored: Mapping[str, Any]) -> T:
        try:
            return read(stored)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{self.label!r} is damaged: {error!r}") from None

    def request(self) -> dict[str, Any]:
        """The settings of the work that is stored here; empty if there is none."""
        finished = self.finished_result()
        return dict(finished["request"]) if finished else self._partial_request()

    def _read_partial(self) -> tuple[dict[str, Any], Arrays]:
        largest = max(LARGEST, free_memory() // 3)
        return unpack_archive(self._partial.name, read_bytes(self._partial, largest), largest)

    def _partial_request(self) -> dict[str, Any]:
        if not os.path.lexists(self._partial):
            return {}
        request: Any = self._read_partial()[0].get("request")
        return request if isinstance(request, dict) and request else {"game": None}

    def check(self, request: Request) -> None:
        """Refuse if the files hold work with other settings."""
        there = self._path if os.path.lexists(self._path) else self._partial
        stored = self.request()
        for key, value in request.items() if stored else ():
            if stored.get(key) != value:
                difference = _describe_difference(key, stored, value)
                raise InputError(
                    f"{str(there)!r} holds {self._work} {difference}, "
                    "which would be lost: give another file as out, or delete that one"
                )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"cannot write {self.label!r}: {reason}") from None

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other writers out. It also shows at once whether the folder can be written."""
        lock = FileLock(path := self._path.with_name(f".{self.name}.lock"), timeout=0)
        with self._writing():
            if is_users_file(path):
                raise InputError(f"{str(path)!r} is not simlib's lock, and would be lost: move it")
            make_folder(self._path.parent)
            try:
                lock.acquire()
            except Timeout:
                raise InputError(f"another process is {self._work} it") from None
        try:
            yield
        finally:
            lock.release()
            with suppress(OSError):
                path.unlink()

    def load_partial(self, request: Request) -> tuple[dict[str, Any], Arrays] | None:
        self.check(request)  # again, since it may have come before the lock was taken
        return self._read_partial() if self._partial.exists() else None

    def _is_partial_ours(self, request: Request) -> bool:
        with suppress(InputError):
            return self._partial_request() in ({}, request)
        return False

    def save_partial(self, request: Request, about: Mapping[str, Any], arrays: Arrays) -> None:
        with self._writing():
            if not self._is_partial_ours(request):
                raise InputError(
                    f"another file has come to be at {str(self._partial)!r}, and would be lost: "
                    "move it, and run the same command again"
                )
            content = pack_archive({"request": request, **about}, arrays, is_deflated=False)
            write_atomically(self._partial, content)

    def write(self, request: Request, about: Mapping[str, Any], arrays: Arrays) -> None:
        """Write the strategy, and only then delete the checkpoint."""
        with self._writing():
            if os.path.lexists(self._path):
                raise InputError(
                    "another file has come to be there, and would be lost: move it, and run the "
                    f"same command to finish the {self._work}"
                )
            write_atomically(self._path, pack_archive(about, arrays))
            if self._is_partial_ours(request):
                self._partial.unlink(missing_ok=True)

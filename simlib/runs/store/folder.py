"""A run's folder: who may write in it, and how a file comes to be there whole or not at all."""

import json
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, get_args

from filelock import FileLock, Timeout
from pydantic import ValidationError

from simlib.inputs.arguments import read_seed
from simlib.inputs.errors import InputError
from simlib.inputs.files import commit_draft
from simlib.inputs.folders import is_users_file, make_folder
from simlib.runs.job import Job
from simlib.runs.store.manifest import FORMAT, Manifest, TableName
from simlib.runs.store.migration import OLD_FORMATS, migrate

MANIFEST = "_manifest.json"
LARGEST_MANIFEST = 500_000_000  # bytes
_LOCK = "_lock"
_DRAFTS = {kind: f"_draft-{kind}" for kind in ("manifest", "batch", *get_args(TableName))}
LITTER = {_LOCK, *_DRAFTS.values(), ".DS_Store", "Thumbs.db", "desktop.ini"}

Place = str | os.PathLike[str]


def _reason(error: Exception) -> str:
    number = getattr(error, "errno", None)
    return os.strerror(number) if number else str(error)


class Folder:
    def __init__(self, place: Place) -> None:
        if not isinstance(place, str | os.PathLike) or not str(place).strip() or "\0" in str(place):
            raise InputError(f"a run's folder must be a path, like runs/vodka, not {place!r}")
        self.name = repr(os.fspath(place))
        self.path = Path(os.path.expanduser(place)).absolute()  # noqa: PTH111 - it never raises

    def refusal(self, reason: str) -> InputError:
        return InputError(f"{self.name} {reason}. Nothing in it was lost")

    def in_the_way(self, name: str) -> InputError:
        return self.refusal(
            f"holds {name!r}, which is not as simlib wrote it and would be replaced: move it, or "
            "give another folder"
        )

    def damage_error(self, reason: object) -> InputError:
        return InputError(
            f"{MANIFEST} in {self.name} is damaged ({reason}): restore it from a copy, or run "
            "the command again with a new folder"
        )

    def open(self, name: str) -> BinaryIO:
        """Open a plain file in the folder. A link could lead anywhere, and a pipe never end."""
        path = self.path / name
        linked = path.parent != self.path and path.parent.is_symlink()
        if linked or not stat.S_ISREG(path.lstat().st_mode):
            raise OSError("it is a link, or not a plain file")
        return path.open("rb")

    def manifest(self, resuming: Job | None = None) -> Manifest | None:
        """The manifest, in the current format; None where there is no folder, or an empty one.

        Whoever may save it again must give the job that is `resuming` the run.
        """
        manifest = self._read_manifest()
        if manifest and manifest.format in OLD_FORMATS:
            migrate(manifest, resuming, self.refusal)
        return manifest

    def _read_manifest(self) -> Manifest | None:
        try:
            names = {path.name for path in self.path.iterdir()}
            if MANIFEST in names:
                with self.open(MANIFEST) as file:
                    if os.fstat(file.fileno()).st_size > LARGEST_MANIFEST:
                        raise self.damage_error(f"it is over {LARGEST_MANIFEST:,} bytes")
                    return self._parse(file.read())
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(f"cannot read a run in {self.name}: {_reason(error)}") from None
        if others := sorted(names - LITTER):
            raise InputError(
                f"{self.name} is not a stored run: it holds {others[0]!r}, and no {MANIFEST}. "
                "Give a run's own folder, or to start one, a new or empty folder"
            )
        return None

    def _parse(self, data: bytes) -> Manifest:
        try:
            entries = json.loads(data)
        except (ValueError, RecursionError) as error:
            raise self.damage_error(f"it is not JSON: {error}") from None
        if not isinstance(entries, dict) or not isinstance(entries.get("format"), int):
            raise self.damage_error("it names no format, so it may not be simlib's")
        if entries["format"] not in (*OLD_FORMATS, FORMAT):
            raise InputError(
                f"{self.name} is in format {entries['format']}, and this release reads formats "
                f"up to {FORMAT}: upgrade simlib"
            )
        try:
            return Manifest.model_validate(entries)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            raise self.damage_error(f"{place}: {first['msg']}".lstrip(": ")) from None

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"cannot write in {self.name}: {_reason(error)}. What was finished is safe: put "
                "that right, and run the same command to resume"
            ) from None

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other writers out. The system frees the lock when a process dies."""
        self.manifest()  # so that not even a lock is left in somebody else's folder
        lock = FileLock(self.path / _LOCK, timeout=0)
        with self.writing():
            if is_users_file(self.path / _LOCK):  # locking a file can empty it
                raise self.in_the_way(_LOCK)
            make_folder(self.path)
            try:
                lock.acquire()
            except Timeout:
                raise self.refusal(
                    "is in use by another process: wait for it, or give another folder"
                ) from None
        try:
            yield
        finally:
            for draft in _DRAFTS.values():
                with suppress(OSError):
                    (self.path / draft).unlink()
            lock.release()

    def draft(self, name: str) -> BinaryIO:
        """A new file, outside the tables' folders so that no reader meets half of one."""
        path = self.path / _DRAFTS[name]
        path.unlink(missing_ok=True)
        return path.open("x+b")

    def place(self, draft: BinaryIO, name: str) -> None:
        """Give a draft its name, in a way that outlasts a power cut."""
        path = self.path / name
        make_folder(path.parent)
        commit_draft(draft, path)

    def save(self, manifest: Manifest) -> None:
        with self.writing(), self.draft("manifest") as draft:
            draft.write(manifest.to_json().encode())
            self.place(draft, MANIFEST)


def seed_for(out: Place | None, seed: object) -> int:
    """The seed given, or that of the run in `out`, or a fresh one."""
    stored = None if out is None or seed is not None else Folder(out).manifest()
    return stored.seed if stored else read_seed(seed)


def find_run(path: Place) -> tuple[Folder, Manifest]:
    folder = Folder(path)
    if (manifest := folder.manifest()) is None:
        raise InputError(f"there is no stored run in {folder.name}: give a folder that --out made")
    return folder, manifest

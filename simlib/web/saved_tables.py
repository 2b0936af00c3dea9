"""Tables on disk, one JSON file each, so that a restart loses nothing."""

import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from simlib.inputs.errors import InputError
from simlib.inputs.files import write_atomically

MOST_TABLES, MOST_ENTRIES = 500, 2000
_ID = re.compile(r"[0-9a-f]{16}")
_LOCK = ".lock"
_LOCK_SECONDS = 10
_MISSING = "there is no such table: it may have been deleted"

Word = Annotated[str, Field(max_length=60)]
Line = Annotated[str, Field(max_length=400)]
Small = Annotated[int, Field(ge=0, le=100_000)]
Points = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]


class Click(BaseModel):
    """At a real table: a seat's move, or with no seat, a card that came."""

    seat: Annotated[int, Field(ge=0, le=7)] | None = None
    text: Line


class EnteredHand(BaseModel):
    """All that was entered of one hand at a real table."""

    deal: Annotated[dict[Small, Word], Field(max_length=200)] = {}  # by slot
    entries: Annotated[list[Click], Field(max_length=MOST_ENTRIES)] = []
    is_over: bool = False
    shown: Annotated[dict[Small, Line], Field(max_length=8)] = {}  # by seat, at the end
    result: Annotated[list[Points], Field(max_length=8)] | None = None


class EarlierHand(BaseModel):
    entered: EnteredHand
    standing_after: dict[str, list[int]]  # as in `MatchScore`, by the next hand's seats


class SavedTable(EnteredHand):
    """What a table's file holds. The seed is never sent to the page, since it tells every card."""

    format: Literal[1] = 1
    kind: Literal["bots", "real", "record"]
    game: str
    rules: dict[str, bool | int | str]
    players: int
    seat: int  # in the first hand
    is_match: bool = False
    summary: str = ""
    time: float = 0
    # Against bots:
    opponent: str = ""
    is_any_seat: bool = False  # whether the seat was left to chance
    seed: int = 0
    moves: list[str] = []  # everybody's, so that no strategy has to play them again
    own_turns: list[int] = []  # where each of the player's own lines begins
    hand: int = 0  # the one on show; the next is dealt when he asks
    # At a real table, beside what is entered of the hand on show:
    scores: dict[str, list[int]] = {}  # before the first hand
    earlier_hands: list[EarlierHand] = []
    before_change: EnteredHand | None = None  # for undoing a correction
    # An opened record:
    record: dict[str, Any] = {}

    @property
    def entered(self) -> EnteredHand:
        return EnteredHand.model_construct(
            **{name: getattr(self, name) for name in EnteredHand.model_fields}
        )

    @entered.setter
    def entered(self, hand: EnteredHand) -> None:
        for name in EnteredHand.model_fields:
            setattr(self, name, getattr(hand, name))

    @property
    def version(self) -> str:
        """A hash of all that the player can change, so it is the same whoever wrote the file.

        It covers the seed too, or else hidden moves could be found by trying each against it.
        """
        content = self.model_dump_json(exclude={"summary", "time"})
        return sha256(content.encode()).hexdigest()[:32]

    def check_version(self, version: str) -> None:
        if version != self.version:
            raise StaleError("this table has changed in another tab or window")


class MissingTableError(InputError):
    pass


class StaleError(InputError):
    """A page or a server is behind the saved table."""


def data_folder() -> Path:
    return Path(os.environ.get("SIMLIB_DATA_DIR") or platformdirs.user_data_dir("simlib"))


class SavedTables:
    """A folder that several servers may share. A change names the version that it replaces."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, key: str) -> Path:
        if not _ID.fullmatch(key):
            raise MissingTableError("there is no such table")
        return self.folder / f"{key}.json"

    def check(self, key: str) -> None:
        if not self._path(key).exists():
            raise MissingTableError(_MISSING)

    def read(self, key: str) -> SavedTable:
        try:
            return SavedTable.model_validate_json(self._path(key).read_bytes())
        except FileNotFoundError:
            raise MissingTableError(_MISSING) from None
        except (OSError, ValidationError):
            raise InputError("this table's file is damaged, or is from a later simlib") from None

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Keep other threads and processes from changing the folder. A crash frees the lock."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / _LOCK, timeout=_LOCK_SECONDS):
                yield
        except Timeout:
            raise InputError(
                "the table cannot be changed, since another simlib play is stuck in the middle of "
                "saving: stop that one, and try again"
            ) from None
        except OSError as error:
            raise InputError(
                f"the table cannot be saved ({error.strerror or error}): set SIMLIB_DATA_DIR to a "
                "folder that can be written"
            ) from None

    def _write(self, key: str, saved: SavedTable) -> None:
        saved.time = time.time()
        write_atomically(self._path(key), saved.model_dump_json().encode())

    def add(self, saved: SavedTable) -> str:
        """Save a new table, and return its key."""
        key = secrets.token_hex(8)
        with self._changing():
            if len(list(self.folder.glob("*.json"))) >= MOST_TABLES:
                raise InputError(f"{MOST_TABLES} tables are saved, which is the limit: delete some")
            self._write(key, saved)
        return key

    def replace(self, key: str, version: str, saved: SavedTable) -> None:
        with self._changing():
            self.read(key).check_version(version)
            self._write(key, saved)

    def delete(self, key: str, version: str) -> None:
        with self._changing():
            self.read(key).check_version(version)
            self._path(key).unlink(missing_ok=True)

    def all(self) -> dict[str, SavedTable]:
        """The tables that can be read, the latest first."""
        found = {}
        for path in self.folder.glob("*.json"):
            with suppress(InputError):
                found[path.stem] = self.read(path.stem)
        return dict(sorted(found.items(), key=lambda pair: -pair[1].time))

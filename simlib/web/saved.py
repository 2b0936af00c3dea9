"""Tables on disk, one JSON file each, so that a restart loses nothing."""

import os
import re
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import BaseModel, Field, ValidationError

from simlib.inputs.errors import InputError
from simlib.inputs.files import write_atomically

MOST_TABLES, MOST_ENTRIES = 500, 600
_ID = re.compile(r"[0-9a-f]{16}")

Word = Annotated[str, Field(max_length=60)]
Line = Annotated[str, Field(max_length=400)]
Small = Annotated[int, Field(ge=0, le=100_000)]


class Entry(BaseModel):
    """At a real table: a seat's move, or with no seat, a card that came."""

    seat: Annotated[int, Field(ge=0, le=7)] | None = None
    text: Line


class Saved(BaseModel):
    """The seed is never sent to the page, since it tells every card."""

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
    seed: int = 0
    moves: list[str] = []  # everybody's, so that no strategy has to play them again
    own_turns: list[int] = []  # where each of the player's own lines begins
    hand: int = 0  # the one on show; the next is dealt when he asks
    # At a real table:
    scores: dict[str, list[int]] = {}
    deal: dict[int, str] = {}  # by slot
    entries: list[Entry] = []
    is_over: bool = False
    # An opened record:
    record: dict[str, Any] = {}


class MissingTableError(InputError):
    pass


def data_folder() -> Path:
    return Path(os.environ.get("SIMLIB_DATA_DIR") or platformdirs.user_data_dir("simlib"))


class SavedTables:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, key: str) -> Path:
        if not _ID.fullmatch(key):
            raise MissingTableError("there is no such table")
        return self.folder / f"{key}.json"

    def check(self, key: str) -> None:
        if not self._path(key).exists():
            raise MissingTableError("there is no such table: it may have been deleted")

    def new_key(self) -> str:
        if len(list(self.folder.glob("*.json"))) >= MOST_TABLES:
            raise InputError(f"{MOST_TABLES} tables are saved, which is the limit: delete some")
        return secrets.token_hex(8)

    def read(self, key: str) -> Saved:
        try:
            return Saved.model_validate_json(self._path(key).read_bytes())
        except (OSError, ValidationError):
            raise InputError("this table's file is damaged, or is from a later simlib") from None

    def write(self, key: str, saved: Saved) -> None:
        saved.time = time.time()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path(key), saved.model_dump_json().encode())
        except OSError as error:
            raise InputError(
                f"the table cannot be saved ({error.strerror or error}): set SIMLIB_DATA_DIR to a "
                "folder that can be written"
            ) from None

    def delete(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def all(self) -> dict[str, Saved]:
        """Those that can be read, the latest first."""
        found = {}
        for path in self.folder.glob("*.json"):
            with suppress(InputError):
                found[path.stem] = self.read(path.stem)
        return dict(sorted(found.items(), key=lambda pair: -pair[1].time))

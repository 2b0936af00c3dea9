"""A batch's folder: its seed, and a folder for each run with the results that were reached."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from simlib.compiler.sources import digest
from simlib.inputs.errors import InputError
from simlib.inputs.folders import is_users_file, make_folder
from simlib.inputs.numbers import whole_number
from simlib.recipes.task import Task
from simlib.results.result import Result
from simlib.results.storing import as_data, from_data
from simlib.runs.store import parts
from simlib.runs.store.folder import LITTER, Folder
from simlib.studies.study import Finding

NOTE, FORMAT = "_batch.json", 1
RESULTS = "results.csv"
_HEADER = re.compile(rb"run,title,command,game,players,rules,.*,verdict,seed,folder\n")


@dataclass(frozen=True)
class FinishedTask:
    """A result as it is kept, which is all that the table and the report are made from."""

    task: Task
    result: Result
    finding: Finding | None
    kept: bool


def _read_finished_task(task: Task, text: str, kept: bool) -> FinishedTask:
    data = json.loads(text)
    finding = data["finding"] and Finding.from_json(data["finding"])
    return FinishedTask(task, from_data(Result, data), finding, kept)


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _hash_of(table: bytes) -> str:
    """A table's hash. Line ends do not count, since Git may change them."""
    return sha256(table.replace(b"\r\n", b"\n")).hexdigest()


class BatchFolder(Folder):
    def manifest(self, resuming: object = None) -> None:
        """Refuse a folder that is not ours, when `lock` asks. A batch has no manifest."""
        self.seed()

    def _read_note(self) -> Any:
        with self.open(NOTE) as file:
            return json.load(file)

    def seed(self) -> int | None:
        """The seed of the first batch in the folder. One that holds something else is refused."""
        try:
            names = {path.name for path in self.path.iterdir()} - LITTER
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(f"cannot use {self.name} as a folder: {error.strerror}") from None
        if NOTE not in names:
            if others := sorted(names):
                raise InputError(
                    f"{self.name} is not a batch's folder: it holds {others[0]!r}, and no {NOTE}. "
                    "Give a batch's own folder, or to start one, a new or empty folder"
                )
            return None
        try:
            note = self._read_note()
            written = note["format"]
            seed = whole_number("seed", note["seed"], 0)
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            raise self.refusal(
                f'has a damaged {NOTE}: restore it, or write {{"format": {FORMAT}, "seed": N}} in '
                "it, with the seed from its report"
            ) from None
        if written != FORMAT:
            raise self.refusal(f"is in format {written!r}, and not {FORMAT}: upgrade simlib")
        return seed

    def initialise(self, seed: int) -> None:
        if self.seed() is None:
            self.put(NOTE, json.dumps({"format": FORMAT, "seed": seed, "results": []}))
        with self.writing():
            make_folder(self.path / "runs")

    def put(self, name: str, text: str) -> None:
        with self.writing(), self.draft("batch") as draft:
            draft.write(_encode(text))
            self.place(draft, name)

    def _is_our_table(self, content: bytes) -> bool:
        """Whether simlib wrote this table: by its hash, or by its columns in a folder of 0.2.0."""
        hashes = self._read_note().get("results")
        if not isinstance(hashes, list):
            return bool(_HEADER.match(content))
        return _hash_of(content) in hashes

    def check_results(self) -> None:
        """Refuse a table that the user has put there, or has edited."""
        if is_users_file(self.path / RESULTS, self._is_our_table):
            raise self.in_the_way(RESULTS)

    def put_results(self, text: str) -> None:
        """Write the table. In case of a crash, the note lists the old one until it is gone."""
        with self.writing():
            self.check_results()
            note = self._read_note()
            path = self.path / RESULTS
            old = [_hash_of(path.read_bytes())] if path.exists() else []
        new = [_hash_of(_encode(text))]
        if old == new == note.get("results"):
            return
        self.put(NOTE, json.dumps(note | {"results": old + new}))
        self.put(RESULTS, text)
        self.put(NOTE, json.dumps(note | {"results": new}))

    def _is_sound(self, task: Task) -> bool:
        """Whether the store still has the work, with every part whole."""
        folder = Folder(self.path / task.folder)
        chunks = manifest.chunks if (manifest := folder.manifest()) else []
        return bool(chunks) and not any(parts.faults(folder, chunk) for chunk in chunks)

    def kept_result(self, task: Task) -> FinishedTask | None:
        """The task's kept result, or None if it is missing or damaged, or is a user's study."""
        if not task.plan.can_be_kept:
            return None
        with suppress(OSError, ValueError, LookupError, TypeError), self.open(task.file) as file:
            stored = json.load(file)
            if stored["check"] == digest(stored["result"]) and (
                not task.is_stored or self._is_sound(task)
            ):
                return _read_finished_task(task, stored["result"], True)
        return None

    def carry_out(self, task: Task, **how: Any) -> FinishedTask:
        result = task.call(out=self.path / task.folder, **how)
        finding = result.finding.to_json() if task.command == "study" else None
        text = json.dumps(as_data(result) | {"finding": finding}, default=lambda missing: None)
        self.put(task.file, json.dumps({"check": digest(text), "result": text}))
        return _read_finished_task(task, text, False)

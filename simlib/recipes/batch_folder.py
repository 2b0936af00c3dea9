"""A batch's folder: its seed, and a folder for each run with the results that were reached."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from simlib.compiler.sources import digest
from simlib.inputs.errors import InputError
from simlib.inputs.numbers import whole_number
from simlib.recipes.task import Task
from simlib.results.result import Result
from simlib.results.storing import as_data, from_data
from simlib.runs.store import parts
from simlib.runs.store.folder import DRAFT, LITTER, Folder
from simlib.studies.study import Finding

NOTE, FORMAT = "_batch.json", 1


@dataclass(frozen=True)
class FinishedTask:
    """A result as it is kept, which is all that the table and the report are made from."""

    task: Task
    result: Result
    finding: Finding | None
    kept: bool


def _outcome(task: Task, text: str, kept: bool) -> FinishedTask:
    data = json.loads(text)
    finding = data["finding"] and Finding.from_json(data["finding"])
    return FinishedTask(task, from_data(Result, data), finding, kept)


class BatchFolder(Folder):
    def manifest(self) -> None:
        """There is none, but `held` asks for it to learn whether the folder is ours."""
        self.seed()

    def seed(self) -> int | None:
        """That of the first batch in the folder. A folder that holds something else is refused."""
        try:
            names = {path.name for path in self.path.iterdir()} - LITTER
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(f"cannot use {self.name} as a folder: {error.strerror}") from None
        if NOTE not in names:
            if others := sorted(name for name in names if not name.startswith(DRAFT)):
                raise InputError(
                    f"{self.name} is not a batch's folder: it holds {others[0]!r}, and no {NOTE}. "
                    "Give a batch's own folder, or to start one, a new or empty folder"
                )
            return None
        try:
            with self.open(NOTE) as file:
                note = json.load(file)
            written, seed = note["format"], whole_number("seed", note["seed"], 0)
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            raise self.refusal(
                f'has a damaged {NOTE}: restore it, or write {{"format": {FORMAT}, "seed": N}} in '
                "it, with the seed from its report"
            ) from None
        if written != FORMAT:
            raise self.refusal(f"is in format {written!r}, and not {FORMAT}: upgrade simlib")
        return seed

    def settle(self, seed: int) -> None:
        if self.seed() is None:
            self.put(NOTE, json.dumps({"format": FORMAT, "seed": seed}))
        with self.writing():
            (self.path / "runs").mkdir(exist_ok=True)

    def put(self, name: str, text: str) -> None:
        with self.writing(), self.draft("batch") as draft:
            draft.write(text.encode(errors="backslashreplace"))
            self.place(draft, name)

    def _is_sound(self, task: Task) -> bool:
        """Whether the store still has the work, with every part whole."""
        folder = Folder(self.path / task.folder)
        chunks = manifest.chunks if (manifest := folder.manifest()) else []
        return bool(chunks) and not any(parts.faults(folder, chunk) for chunk in chunks)

    def kept(self, task: Task) -> FinishedTask | None:
        """A result that is missing or damaged is only made again, as a user's study always is."""
        if task.is_users_study:
            return None
        with suppress(OSError, ValueError, LookupError, TypeError), self.open(task.file) as file:
            stored = json.load(file)
            if stored["check"] == digest(stored["result"]) and (
                not task.is_stored or self._is_sound(task)
            ):
                return _outcome(task, stored["result"], True)
        return None

    def carry_out(self, task: Task, **how: Any) -> FinishedTask:
        result = task.call(out=self.path / task.folder, **how)
        finding = result.finding.to_json() if task.command == "study" else None
        text = json.dumps(as_data(result) | {"finding": finding}, default=lambda missing: None)
        self.put(task.file, json.dumps({"check": digest(text), "result": text}))
        return _outcome(task, text, False)

"""Bringing a stored `simulate` run up to a count, by doing only what is missing."""

from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from typing import Any

from simlib import __version__
from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress
from simlib.parallel.work import Piece
from simlib.runs.frames import arrow_tables
from simlib.runs.job import Job
from simlib.runs.simulation import Simulation, largest_piece
from simlib.runs.store import parts
from simlib.runs.store.columns import as_stored
from simlib.runs.store.folder import Folder
from simlib.runs.store.manifest import Chunk, Manifest, TableName
from simlib.runs.store.resuming import (
    SaveTimer,
    StoredRequest,
    code_changed_error,
    open_for_writing,
)

PART_ROWS = 2**22


class _Draft:
    """A chunk under way."""

    def __init__(self, folder: Folder, manifest: Manifest, first: int) -> None:
        self.folder = folder
        self.span = range(first, first)
        self.tally: Any = 0
        with folder.writing(), ExitStack() as stack:
            self.writers = {
                name: stack.enter_context(closing(parts.PartWriter(folder, name, columns)))
                for name, columns in manifest.tables.items()
            }
            self.close = stack.pop_all().close

    def add(self, piece: Piece) -> None:
        with self.folder.writing():
            for tables in piece.rows:
                for name, writer in self.writers.items():
                    writer.add(tables[name])
        self.span = range(self.span.start, piece.span.stop)
        self.tally = self.tally + piece.tally.astype(object)

    def finish(self, code: str) -> Chunk:
        with self.folder.writing():
            written = {name: writer.finish() for name, writer in self.writers.items()}
        first = self.span.start
        stop = self.span.stop
        tally = list(self.tally)
        return Chunk(first=first, stop=stop, code=code, seconds=0, parts=written, tally=tally)

    def place(self, table: TableName) -> None:
        with self.folder.writing():
            self.folder.place(self.writers[table].draft, parts.part_name(table, self.span.start))


class _Writer:
    def __init__(self, folder: Folder, manifest: Manifest, job: Job, code: str, pool: Pool) -> None:
        self.folder = folder
        self.manifest = manifest
        self.code = code
        self.pool = pool
        self.work = Simulation(as_stored(job, manifest), arrow_tables)

    def _pieces(self, span: range) -> closing[Generator[Piece, None, None]]:
        return closing(self.pool.pieces(self.work, span, largest_piece(self.work.job)))

    def redo(self, chunk: Chunk, advance: Callable[[int], object]) -> None:
        """Play a chunk again: to mend its parts, or to show that changed code plays it the same."""
        folder = self.folder
        faults = parts.faults(self.folder, chunk)
        with closing(_Draft(folder, self.manifest, chunk.first)) as draft:
            with self._pieces(chunk.span) as pieces:
                for piece in pieces:
                    draft.add(piece)
                    advance(len(piece.span))
            again = draft.finish(self.code)
            same = again.tally == chunk.tally
            for table in chunk.parts.keys() - faults.keys():
                with folder.open(parts.part_name(table, chunk.first)) as old:
                    same = same and parts.have_same_rows(old, draft.writers[table].draft)
            if not same:
                evidence = f"{self.work.noun} {chunk.first} to {chunk.stop - 1} go another way"
                raise code_changed_error(folder, self.manifest, evidence)
            for table in faults:
                draft.place(table)
                chunk.parts[table] = again.parts[table]
        chunk.code = self.code
        folder.save(self.manifest)

    def extend(self, n: int, advance: Callable[[int], object]) -> None:
        self.pool.prepare(self.work)
        timer = SaveTimer()
        with self._pieces(range(self.manifest.n, n)) as pieces:
            while self.manifest.n < n:
                with closing(_Draft(self.folder, self.manifest, self.manifest.n)) as draft:
                    while not draft.span or not self._is_full(draft, timer, n):
                        try:
                            piece = next(pieces)
                        except BaseException:  # Ctrl-C, or a lost cluster: keep what has come
                            if draft.span:
                                self._enter(draft, timer)
                            raise
                        draft.add(piece)
                        advance(len(piece.span))
                    self._enter(draft, timer)

    @staticmethod
    def _is_full(draft: _Draft, timer: SaveTimer, n: int) -> bool:
        rows = max(writer.rows for writer in draft.writers.values())
        return draft.span.stop == n or rows >= PART_ROWS or timer.due

    def _enter(self, draft: _Draft, timer: SaveTimer) -> None:
        chunk = draft.finish(self.code)
        for table in chunk.parts:
            draft.place(table)
        chunk.seconds = timer.lap()
        self.manifest.chunks.append(chunk)
        self.manifest.version = __version__
        self.folder.save(self.manifest)


def store_run(folder: Folder, request: StoredRequest, n: int, pool: Pool) -> Manifest:
    """Make the folder hold at least `n` units, all of them as this code plays them."""
    with open_for_writing(folder, request, pool) as manifest:
        writer = _Writer(folder, manifest, request.job, request.code.digest, pool)
        with folder.writing():
            parts.remove_orphan_part(folder, manifest)
        doubtful = [
            c for c in manifest.chunks if c.code != request.code.digest or parts.faults(folder, c)
        ]
        if doubtful:
            units = sum(len(chunk.span) for chunk in doubtful)
            with progress(units, request.job.noun, "checking") as advance:
                for chunk in doubtful:
                    writer.redo(chunk, advance)
        if n > manifest.n:
            manifest.asked = n
            with progress(n - manifest.n, request.job.noun) as advance:
                writer.extend(n, advance)
        return manifest

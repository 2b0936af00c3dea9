"""A pool that writes down each tally it finishes, and never does the same work twice."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from simlib import __version__
from simlib.parallel.pool import Pool
from simlib.parallel.work import Work
from simlib.runs.store.folder import Folder
from simlib.runs.store.manifest import Chunk, Manifest
from simlib.runs.store.resuming import SaveTimer, code_changed_error


class ResumablePool(Pool):
    """Reuses stored tallies, and has `pool` do the rest. `units` and `seconds` count both."""

    def __init__(self, folder: Folder, manifest: Manifest, code: str, pool: Pool) -> None:
        super().__init__(1)
        self.folder = folder
        self.manifest = manifest
        self.code = code
        self.pool = pool
        self.units = 0
        self._unsaved = False
        self._saves = SaveTimer()
        self._chunks: dict[str, list[Chunk]] = defaultdict(list)
        for chunk in manifest.chunks:
            self._chunks[chunk.work].append(chunk)

    def prepare(self, work: Work) -> None:
        self.pool.prepare(work)

    def tally(self, work: Work, span: range, advance: Callable[[int], object]) -> Any:
        key = work.key
        total = 0
        first = span.start
        while first < span.stop:
            inside = [c for c in self._chunks[key] if first <= c.first and c.stop <= span.stop]
            stored = min(inside, key=lambda chunk: (chunk.first, -chunk.stop), default=None)
            if stored and stored.first == first:
                chunks = [self._confirm(work, stored, advance)]
            else:
                gap = range(first, stored.first if stored else span.stop)
                chunks = self._play(work, key, gap, advance)
            for chunk in chunks:
                total = total + np.array(chunk.tally, object)
                first = chunk.stop
                self.seconds += chunk.seconds
        self.units += len(span)
        return total

    def _confirm(self, work: Work, chunk: Chunk, advance: Callable[[int], object]) -> Chunk:
        """Accept a stored chunk. If other code played it, this code must first get the same."""
        if chunk.code == self.code:
            advance(len(chunk.span))
        elif self.pool.tally(work, chunk.span, advance).tolist() == chunk.tally:
            chunk.code = self.code
            self._mark_unsaved()
        else:
            evidence = f"deals {chunk.first} to {chunk.stop - 1} go another way"
            raise code_changed_error(self.folder, self.manifest, evidence)
        return chunk

    def _play(
        self, work: Work, key: str, span: range, advance: Callable[[int], object]
    ) -> list[Chunk]:
        self.prepare(work)
        chunks: list[Chunk] = []
        total: Any = 0
        timer = SaveTimer()
        first = span.start
        for piece in self.pool.pieces(work, span):
            total = total + piece.tally.astype(object)
            stop = piece.span.stop
            advance(len(piece.span))
            if stop == span.stop or timer.due:
                chunk = Chunk(
                    first=first,
                    stop=stop,
                    code=self.code,
                    seconds=timer.lap(),
                    work=key,
                    tally=list(total),
                )
                chunks.append(chunk)
                self._chunks[key].append(chunk)
                self.manifest.chunks.append(chunk)
                self._mark_unsaved()
                first, total = stop, 0
        return chunks

    def _mark_unsaved(self) -> None:
        self._unsaved = True
        if self._saves.due:
            self.save()

    def keep(self, result: dict[str, Any]) -> None:
        """Store the command's result, unless the one that is there rests on more work."""
        if self.units >= self.manifest.asked and result != self.manifest.result:
            self.manifest.result, self.manifest.asked, self._unsaved = result, self.units, True

    def save(self) -> None:
        if self._unsaved:
            self._unsaved, self.manifest.version = False, __version__
            self.folder.save(self.manifest)
            self._saves.lap()

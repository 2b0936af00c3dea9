"""What a command means to play, and whether a folder holds the same."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from simlib import __version__, rulebook
from simlib.compiler.fingerprint import Fingerprint
from simlib.compiler.sources import digest
from simlib.core.setup import read_rules
from simlib.inputs.errors import InputError
from simlib.learning.network.weights_file import MASTER
from simlib.parallel.pool import Pool
from simlib.parallel.progress import say
from simlib.runs.job import Job
from simlib.runs.provenance import code_of
from simlib.runs.store.columns import as_stored, columns_of
from simlib.runs.store.folder import Folder
from simlib.runs.store.manifest import (
    Manifest,
    StoredColumn,
    StoredStrategy,
    TableName,
    describe_strategy,
)
from simlib.runs.store.probe import Probe
from simlib.strategies.spec import StrategySpec
from simlib.strategies.user import WRITTEN

SHORTEST, LONGEST = 1.0, 60.0  # seconds of work in a chunk
_AT_RISK = 0.1  # of the time so far


class SaveTimer:
    """When to close a chunk: soon at first, and less often in a long run, which keeps them few."""

    def __init__(self) -> None:
        self._began = self._last = time.perf_counter()

    @property
    def due(self) -> bool:
        wait = min(max((self._last - self._began) * _AT_RISK, SHORTEST), LONGEST)
        return time.perf_counter() - self._last >= wait

    def lap(self) -> float:
        """The seconds since the last lap."""
        last = self._last
        self._last = time.perf_counter()
        return self._last - last


@dataclass(frozen=True)
class StoredRequest:
    """What a command asks to have played and stored."""

    command: str
    job: Job
    specs: Sequence[StrategySpec]  # in the command's order
    settings: Mapping[str, Any] = field(default_factory=dict)
    versus: Job | None = None  # of a second game, on the same deals

    @classmethod
    def of_simulation(cls, job: Job) -> "StoredRequest":
        keys = ["cards", "moves", "holding", "seat", "position", "infer"]
        keys += [key for key in ("reads_anybody", "given") if getattr(job, key)]
        return cls("simulate", job, job.specs, {key: getattr(job, key) for key in keys})

    @cached_property
    def code(self) -> Fingerprint:
        own = code_of(self.job.game, self.specs)
        if self.versus is None:
            return own
        other = code_of(self.versus.game, self.versus.specs)
        return Fingerprint(digest(own.digest, other.digest), own.doubt or other.doubt)

    def probe(self, pool: Pool) -> str:
        """A hash of how the first few deals go."""
        job = self.job
        alone = [replace(job, specs=(spec,) * job.players) for spec in self.specs]
        alone += [self.versus] if self.versus else []
        probes = map(Probe.of, [job] if self.command == "simulate" else alone)
        return digest([pool.tally(*probe, lambda done: None).tolist() for probe in probes])

    def manifest(self) -> Manifest:
        job = self.job
        return Manifest.model_validate(
            {
                "version": __version__,
                "command": self.command,
                "game": job.game_name,
                "heading": job.setup.heading,
                "rules": job.rules,
                "players": job.players,
                "unit": job.noun,
                "seed": job.seed,
                "strategies": [describe_strategy(job.game, spec) for spec in self.specs],
                "settings": json.loads(json.dumps(self.settings, default=str)),
                "tables": columns_of(job) if self.command == "simulate" else {},
            }
        )

    def differences(self, stored: Manifest) -> Iterator[tuple[str, object, object]]:
        """Yield (what, stored, asked) for all that must agree with the stored run.

        An option or parameter that is not stored is at its default.
        """
        game = self.job.game
        asked = self.manifest()
        for key in ("command", "game", "unit", "players", "seed"):
            yield key, getattr(stored, key), getattr(asked, key)
        defaults = game.layout.rules.settings(read_rules(game))
        for key, value in {**defaults, **stored.rules}.items():
            yield f"rule {key}", value, asked.rules.get(key)
        if len(stored.strategies) != len(asked.strategies):
            then, now = ([one.label for one in run.strategies] for run in (stored, asked))
            yield "strategies", then, now
        for old, new, spec in zip(stored.strategies, asked.strategies, self.specs, strict=False):
            if spec.user and spec.user.given and not _have_text_hashes(old, new):
                old = old.model_copy(update={"source": old.source and new.source})
            if old.name == new.name and old.source == new.source:
                defaults_now = describe_strategy(game, replace(spec, values={})).parameters
                old = old.model_copy(update={"parameters": {**defaults_now, **old.parameters}})
            yield "strategy", old.full_name, new.full_name
        for key in {**stored.settings, **asked.settings}:
            yield key.replace("_", " "), stored.settings.get(key), asked.settings.get(key)


def _have_text_hashes(*strategies: StoredStrategy) -> bool:
    """Whether each source is a hash of a function's text. If not, only playing can compare them.

    A function typed at a prompt has no text, and a file's hash covers more than the function.
    """
    return all((one.source or "").startswith(WRITTEN) for one in strategies)


def code_changed_error(folder: Folder, stored: Manifest, evidence: str) -> InputError:
    """The refusal, which names whatever may have changed: the user's code first."""
    games = {stored.game, str(stored.settings.get("versus_game", stored.game))}
    needs = [f"the code of {name} as it was" for name in sorted(games - {*rulebook.GAMES})]
    hashed = {part.name for strategy in stored.strategies for part in strategy.parts if part.source}
    if hashed - {MASTER}:
        needs.append("your strategy as it was, with the same data and all its chance from `mind`")
    if stored.version != __version__ or not needs:
        whose = f", since `{MASTER}` may have improved" if MASTER in hashed else ""
        needs.append(f"the simlib {stored.version} that made it{whose}")
    return folder.refusal(
        f"was made by code that plays differently from this ({evidence}): that needs "
        f"{' and '.join(needs)}. It still opens with simlib.load, and a new run can go in a new "
        "folder"
    )


def _column_shapes(tables: Mapping[TableName, list[StoredColumn]]) -> object:
    return {name: [(c.name, c.type, c.levels) for c in columns] for name, columns in tables.items()}


@contextmanager
def open_for_writing(folder: Folder, request: StoredRequest, pool: Pool) -> Iterator[Manifest]:
    """The folder's manifest, held for writing: a new one, or one of the same request."""
    with folder.lock():
        stored = folder.manifest(resuming=request.job)
        fresh = request.manifest()
        if stored is None or not stored.chunks:  # with no work in it, there is nothing to mix
            fresh.probe = request.probe(pool)
            folder.save(fresh)
            yield fresh
            return
        for what, old, new in request.differences(stored):
            if old != new:
                raise folder.refusal(
                    f"holds a run with {what} {old!r}, not {new!r}: ask for the same to resume "
                    "it, or give another folder"
                )
        columns = columns_of(as_stored(request.job, stored)) if stored.tables else {}
        if _column_shapes(stored.tables) != _column_shapes(columns):
            raise code_changed_error(folder, stored, "it records other facts")
        if not stored.agrees_with(probe := request.probe(pool)):
            raise code_changed_error(folder, stored, "the first deals go another way")
        stored.probe = probe
        if request.code.doubt:
            say(f"your code {request.code.doubt}, so what is stored is checked by playing it")
        yield stored

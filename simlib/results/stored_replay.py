"""A stored hand or match played again, and shown only if it comes out as its rows say."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from simlib import rulebook
from simlib.core.game import Game
from simlib.core.setup import Setup
from simlib.history.transcript import transcribe
from simlib.inputs.arguments import read_player
from simlib.inputs.errors import InputError, unknown
from simlib.inputs.numbers import real_number
from simlib.learning.network.weights_file import MASTER, master_of
from simlib.parallel.pool import Pool
from simlib.parallel.work import Halt
from simlib.results.replay import Replay
from simlib.runs.deal_source import fixed_cards
from simlib.runs.frames import arrow_tables
from simlib.runs.job import Job, Rows, join_rows
from simlib.runs.simulation import units_in
from simlib.runs.store import parts
from simlib.runs.store.columns import as_stored
from simlib.runs.store.folder import Folder
from simlib.runs.store.manifest import Manifest, StoredStrategy, describe_strategy
from simlib.runs.store.resuming import StoredRequest, code_changed_error
from simlib.strategies.anybody import ANYBODY
from simlib.strategies.spec import StrategyArgument, StrategySpec, policies, read_strategies

WITNESSES = 2000  # hands round the one asked for, which changed code must also play the same
_SLOW_WITNESSES = 20
_SWITCHES = ("cards", "moves", "infer", "reads_anybody")


def _rebuild_strategy(
    game: Game, stored: StoredStrategy, supplied: Mapping[int, StrategySpec | None]
) -> StrategySpec:
    """Build a strategy from its fields, since a name read as text could point to a file to run."""
    own = supplied[id(stored)]
    inner, opponents = (
        _rebuild_strategy(game, one, supplied) if one else None
        for one in (stored.inner, stored.opponents)
    )
    if own is None and inner is None and stored.name not in policies(game):
        raise unknown("strategy", stored.name, policies(game))
    user, weights = (own.user, own.weights) if own else (None, None)
    parts = stored.label, opponents, inner, weights, ANYBODY if stored.reads_anybody else ""
    spec = StrategySpec(stored.name, {}, stored.rollouts, user, *parts, stored.depth)
    if spec.depth and not spec.policy.has_value:
        raise InputError(f"{stored.name} has no value, which the stored search needs")
    known = spec.parameters(game)
    values = {}
    for key, value in stored.parameters.items():
        if key not in known:
            raise unknown(f"parameter of {stored.name}", key, known)
        values[key] = real_number(f"parameter {key}", value, known[key].low, known[key].high)
    return replace(spec, values=values)


def _find_supplied(
    folder: Folder, stored: StoredStrategy, given: list[StrategySpec]
) -> StrategySpec | None:
    """The user's strategy with the stored name: by preference of the same source and label.

    Two files can have the same text, and differ in what they import.
    """
    if stored.source is None:
        return None
    sources = [(one, own) for one in given if (own := one.user or one.weights)]
    named = [(one, own.source) for one, own in sources if own.name == stored.name]
    if not named:
        file = stored.name if stored.name.lower().endswith(".npz") else f"FILE.py:{stored.name}"
        raise InputError(
            f"{folder.name} was played by your own strategy {stored.label!r} (source "
            f"{stored.source}), and a folder holds no code: supply it with "
            f"--strategy {file}, or in Python with strategies="
        )
    return max(named, key=lambda one: (one[1] == stored.source, one[0].label == stored.label))[0]


def _rebuild_job(
    folder: Folder,
    manifest: Manifest,
    strategies: StrategyArgument | Iterable[StrategyArgument] | None,
) -> Job:
    try:
        game = rulebook.find_by_name(manifest.game)
    except InputError:
        raise InputError(
            f"{folder.name} is a run of {manifest.game!r}, which is not installed: give its "
            "folder as --game, or install or register it, to replay it. Its rows open without it, "
            "with simlib.load"
        ) from None
    given = [] if strategies is None else read_strategies(game, strategies)
    given = [part for one in given for part in one.parts]
    stored_parts = [part for stored in manifest.strategies for part in stored.parts]
    names = {stored.name for stored in stored_parts}
    for one in given:
        if describe_strategy(game, one).name not in names:
            raise unknown(f"strategy of {folder.name}", one.label, sorted(names))
    if MASTER in names and master_of(game):
        given += read_strategies(game, MASTER)
    supplied = {id(stored): _find_supplied(folder, stored, given) for stored in stored_parts}
    settings, in_match = manifest.settings, manifest.unit == "matches"
    try:
        setup = Setup.of(game, manifest.rules, manifest.players)
        specs = tuple(_rebuild_strategy(game, stored, supplied) for stored in manifest.strategies)
        start: dict[str, Any] = {key: bool(settings.get(key)) for key in _SWITCHES}
        holding = str(settings["holding"]) if settings.get("holding") else None
        start |= fixed_cards(setup, holding, settings.get("given"), settings.get("seat"))
    except InputError as error:
        raise code_changed_error(folder, manifest, str(error)) from None
    if not isinstance(position := settings.get("position"), dict | None):
        raise folder.damage_error("its position is not a table")
    fields = rulebook.reference_to(game), setup.settings, specs, manifest.seed, in_match
    return Job(*fields, position=position, **start)


def _matches_stored_rows(folder: Folder, manifest: Manifest, job: Job, rows: Rows) -> bool:
    """Whether `rows` are as stored. A game may have gained other columns since."""
    for name, played in arrow_tables(job, rows).items():
        stored = pa.concat_tables(parts.read(folder, manifest, name, rows.span))
        stored = stored.select([one.name for one in manifest.tables[name] if one.is_reproducible])
        if not {*stored.column_names} <= {*played.column_names}:
            return False
        if stored.to_pydict() != played.select(stored.column_names).to_pydict():
            return False
    return True


def replay_stored(
    folder: Folder,
    manifest: Manifest,
    unit: int,
    strategies: StrategyArgument | Iterable[StrategyArgument] | None,
    job: Job | None = None,
    player: object = None,
) -> Replay:
    job = as_stored(job or _rebuild_job(folder, manifest, strategies), manifest)
    request = StoredRequest.of_simulation(job)
    chunk = next(chunk for chunk in manifest.chunks if unit in chunk.span)
    parts.check(folder, [chunk])
    span = range(unit, unit + 1)
    if chunk.code != request.code.digest:
        # Two different hands can leave the same row, but hardly two long stretches of them.
        slow = job.infer or any(spec.is_slow for spec in job.specs)
        reach = units_in(job, _SLOW_WITNESSES if slow else WITNESSES)
        first = max(min(unit - reach // 2, manifest.n - reach), 0)
        span = range(first, min(first + reach, manifest.n))
    if not manifest.agrees_with(request.probe(Pool(1))):
        raise code_changed_error(folder, manifest, "the first deals go another way")
    rows = join_rows(list(job.play(span, Halt())))
    transcript = transcribe(job.stepper(unit), read_player(player, job.players))
    if (
        not _matches_stored_rows(folder, manifest, job, rows)
        or transcript.rows != rows.of_unit(unit).tolist()
    ):
        raise code_changed_error(folder, manifest, f"the rows at or near {unit} come out otherwise")
    return Replay.of(job, unit, transcript)

"""A run's columns, as its manifest and its Parquet files describe them."""

from dataclasses import replace
from typing import Any

import pyarrow as pa

from simlib.core.records import Record
from simlib.runs.frames import CARD_COLUMNS
from simlib.runs.job import Job
from simlib.runs.move_rows import card_levels, levels_of, number_type, own_columns, phase_levels
from simlib.runs.standings import SCORE_BEFORE, standing_columns
from simlib.runs.store.manifest import Manifest, StoredColumn, TableName

_CARD_DOCS = ("The cards dealt", "The cards turned up", "The cards held at the end")


def _fact_columns(kind: type[Record]) -> list[StoredColumn]:
    return [
        StoredColumn(
            name=name,
            type="category" if spec.levels else "bool" if spec.is_flag else "int32",
            levels=list(spec.levels),
            fact=True,
            doc=spec.doc,
        )
        for name, spec in kind.fields().items()
    ]


def _move_columns(job: Job) -> list[StoredColumn]:
    phases = phase_levels(job.game)
    cards = card_levels(job.setup)
    columns = [
        StoredColumn(name="phase", type="category", levels=phases, doc="The kind of move"),
        StoredColumn(name="move", type="category", doc="As a table's `play` takes it"),
        StoredColumn(name="card", type="category", levels=cards, doc="The one it names, if any"),
        StoredColumn(name="choices", type="int16", doc="How many moves were legal"),
    ]
    for name, (_, spec) in own_columns(job.game).items():
        levels = levels_of(job.setup, spec)
        kind: Any = "category" if levels else number_type(spec)
        columns.append(StoredColumn(name=name, type=kind, levels=levels, doc=spec.doc))
    return columns


def columns_of(job: Job) -> dict[TableName, list[StoredColumn]]:
    labels = list(dict.fromkeys(spec.label for spec in job.specs))
    match = StoredColumn(name="match", type="int64", doc="The number that `replay` takes")
    hand = StoredColumn(
        name="hand", type="int64", doc="Its number in the match, or else in the run"
    )
    player = StoredColumn(name="player", type="int8", doc="The same player throughout a match")
    seat = StoredColumn(name="seat", type="int8", doc="From 0 on the dealer's left")
    strategy = StoredColumn(
        name="strategy", type="category", levels=labels, doc="As it was written"
    )
    cards = [
        StoredColumn(name=name, type="string", doc=doc)
        for name, doc in zip(CARD_COLUMNS, _CARD_DOCS, strict=True)
        if job.cards
    ]
    standings = [
        StoredColumn(name=name, type="int64", doc=column.doc)
        for name, column in standing_columns(job.game).items()
        if job.standings
    ]
    layout = job.game.layout
    hands = [match, hand, player, seat, strategy, *_fact_columns(layout.facts), *cards, *standings]
    tables: dict[TableName, list[StoredColumn]] = {"hands": hands}
    if job.in_match:
        tables["matches"] = [match, player, strategy, *_fact_columns(layout.match_facts)]
    if job.moves:
        step = StoredColumn(name="step", type="int32", doc="Moves already made in the hand")
        tables["moves"] = [match, hand, step, player, seat, *_move_columns(job), *standings]
    return tables


def schema_of(table: TableName, columns: list[StoredColumn]) -> pa.Schema:
    """A table's Arrow schema. A move's categories can have more levels, and can be missing."""
    of_moves = table == "moves"
    category = pa.dictionary(pa.int32() if of_moves else pa.int8(), pa.string())
    return pa.schema(
        pa.field(column.name, category, of_moves)
        if column.type == "category"
        else pa.field(column.name, column.type, False)
        for column in columns
    )


def as_stored(job: Job, manifest: Manifest) -> Job:
    """`job` with its strategies spelt as in the stored rows, and the score only if they have it."""
    pairs = zip(job.specs, manifest.strategies, strict=True)
    specs = tuple(replace(new, label=old.label) for new, old in pairs)
    standings = any(
        c.name.startswith(SCORE_BEFORE) and not c.fact for c in manifest.tables["hands"]
    )
    return replace(job, specs=specs, standings=standings)

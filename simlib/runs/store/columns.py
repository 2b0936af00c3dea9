"""A run's columns, as its manifest and its Parquet files describe them."""

from dataclasses import replace

import pyarrow as pa

from simlib.core.records import Record
from simlib.runs.frames import CARD_COLUMNS
from simlib.runs.job import Job
from simlib.runs.store.manifest import Manifest, StoredColumn, TableName

_CARD_DOCS = ("The cards dealt", "The cards turned up", "The cards held at the end")


def _facts(kind: type[Record]) -> list[StoredColumn]:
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
    layout = job.game.layout
    hands = [match, hand, player, seat, strategy, *_facts(layout.facts), *cards]
    if not job.in_match:
        return {"hands": hands}
    return {"hands": hands, "matches": [match, player, strategy, *_facts(layout.match_facts)]}


def schema_of(columns: list[StoredColumn]) -> pa.Schema:
    category = pa.dictionary(pa.int8(), pa.string())
    return pa.schema(
        pa.field(column.name, category if column.type == "category" else column.type, False)
        for column in columns
    )


def labelled(job: Job, manifest: Manifest) -> Job:
    """`job` with its strategies spelt as in the stored rows."""
    pairs = zip(job.specs, manifest.strategies, strict=True)
    return replace(job, specs=tuple(replace(new, label=old.label) for new, old in pairs))

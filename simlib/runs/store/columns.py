"""A run's columns, written into its manifest and read back without the game."""

from dataclasses import dataclass, replace
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
import pyarrow as pa

from simlib.core.facts import Fact
from simlib.core.records import Record
from simlib.runs.entrants import Entrant
from simlib.runs.frames import CARD_COLUMNS
from simlib.runs.job import Job
from simlib.runs.store.manifest import Column, Manifest, TableName

_CARD_DOCS = ("The cards dealt", "The cards turned up", "The cards held at the end")


def _facts(kind: type[Record]) -> list[Column]:
    return [
        Column(
            name=name,
            type="category" if spec.levels else "bool" if spec.is_flag else "int32",
            levels=list(spec.levels),
            fact=True,
            doc=spec.doc,
        )
        for name, spec in kind.fields().items()
    ]


def columns_of(job: Job) -> dict[TableName, list[Column]]:
    labels = list(dict.fromkeys(entrant.label for entrant in job.entrants))
    match = Column(name="match", type="int64", doc="The number that `replay` takes")
    hand = Column(name="hand", type="int64", doc="Its number in the match, or else in the run")
    player = Column(name="player", type="int8", doc="The same entrant throughout a match")
    seat = Column(name="seat", type="int8", doc="From 0 on the dealer's left")
    strategy = Column(name="strategy", type="category", levels=labels, doc="As it was written")
    cards = [
        Column(name=name, type="string", doc=doc)
        for name, doc in zip(CARD_COLUMNS, _CARD_DOCS, strict=True)
        if job.cards
    ]
    layout = job.game.layout
    hands = [match, hand, player, seat, strategy, *_facts(layout.facts), *cards]
    if not job.in_match:
        return {"hands": hands}
    return {"hands": hands, "matches": [match, player, strategy, *_facts(layout.match_facts)]}


def schema_of(columns: list[Column]) -> pa.Schema:
    category = pa.dictionary(pa.int8(), pa.string())
    return pa.schema(
        pa.field(column.name, category if column.type == "category" else column.type, False)
        for column in columns
    )


@cache
def _record(facts: tuple[tuple[str, Fact], ...]) -> type[Record]:
    return type("StoredFacts", (Record,), {"fields": staticmethod(lambda: dict(facts))})


@dataclass(frozen=True)
class _Layout:
    facts: type[Record]
    match_facts: type[Record]


@dataclass(frozen=True)
class Outline(Job):
    """A job as its manifest tells it: enough to summarise its tally, and not enough to play."""

    layout: _Layout | None = None

    @property
    def game(self) -> Any:
        return SimpleNamespace(layout=self.layout)

    @classmethod
    def of(cls, manifest: Manifest) -> "Outline":
        def record(name: TableName) -> type[Record]:
            return _record(
                tuple(
                    (c.name, Fact("", np.int32, is_flag=c.type == "bool", levels=tuple(c.levels)))
                    for c in manifest.tables.get(name, [])
                    if c.fact
                )
            )

        entrants = tuple(Entrant(one.name, label=one.label) for one in manifest.strategies)
        in_match, layout = manifest.unit == "matches", _Layout(record("hands"), record("matches"))
        return cls(manifest.game, manifest.rules, entrants, manifest.seed, in_match, layout=layout)


def labelled(job: Job, manifest: Manifest) -> Job:
    """`job` with its strategies spelt as in the stored rows."""
    pairs = zip(job.entrants, manifest.strategies, strict=True)
    return replace(job, entrants=tuple(replace(new, label=old.label) for new, old in pairs))

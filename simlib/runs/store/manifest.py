"""What `_manifest.json` holds. It is read as data from a stranger: nothing in it is a path."""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, model_validator

from simlib.core.facts import Fact
from simlib.core.game import Game
from simlib.core.state import MOST_SEATS
from simlib.inputs.numbers import LARGEST
from simlib.runs.job import TableName
from simlib.runs.tally import FactSums, Shape, Tally
from simlib.search.rollouts import MOST_DEPTH
from simlib.strategies.anybody import ANYBODY
from simlib.strategies.spec import StrategySpec, full_name

FORMAT = 3

Whole = Annotated[int, Field(ge=0, le=LARGEST)]


class StoredStrategy(BaseModel):
    """A `StrategySpec`, with every parameter resolved."""

    label: str
    name: str
    rollouts: Annotated[int, Field(ge=0, le=1_000_000)]
    parameters: dict[str, float]
    source: str | None  # the hash of a user's own
    opponents: "StoredStrategy | None" = None
    inner: "StoredStrategy | None" = None
    reads_anybody: bool = False
    depth: Annotated[int, Field(ge=0, le=MOST_DEPTH)] = 0

    @property
    def parts(self) -> list["StoredStrategy"]:
        return [self, *(part for one in (self.inner, self.opponents) if one for part in one.parts)]

    @property
    def full_name(self) -> str:
        inner, opponents = (one.full_name if one else "" for one in (self.inner, self.opponents))
        opponents = ANYBODY if self.reads_anybody else opponents
        text = full_name(self.name, self.parameters, self.rollouts, self.depth, inner, opponents)
        return f"{text} (source {self.source})" if self.source else text


def describe_strategy(game: Game, spec: StrategySpec) -> StoredStrategy:
    defaults = {name: spec.default for name, spec in spec.parameters(game).items()}
    own = spec.user or spec.weights
    return StoredStrategy(
        label=spec.label,
        name=own.name if own else spec.name,
        rollouts=spec.rollouts,
        parameters={**defaults, **spec.values},
        source=own.source if own else None,
        opponents=describe_strategy(game, spec.opponents) if spec.opponents else None,
        inner=describe_strategy(game, spec.inner) if spec.inner else None,
        reads_anybody=spec.reading == ANYBODY,
        depth=spec.depth,
    )


class StoredColumn(BaseModel):
    name: str
    type: Literal["int8", "int16", "int32", "int64", "bool", "category", "string"]
    levels: list[str] = []  # if a category has none, they are those that occur
    fact: bool = False  # whether it is in the tally
    doc: str = ""
    is_reproducible: bool = Field(default=True, exclude=True)  # if not, replay does not check it


class StoredPart(BaseModel):
    rows: Whole
    bytes: Whole
    crc32: Whole


class Chunk(BaseModel):
    """The finished units from `first` up to `stop`."""

    first: Annotated[int, Field(ge=0)]
    stop: int
    code: str  # the hash of the code that last played them
    seconds: float
    work: str = ""  # outside `simulate`: the `key` of the work
    parts: dict[TableName, StoredPart] = {}
    tally: list[int]

    @property
    def span(self) -> range:
        return range(self.first, self.stop)


class Manifest(BaseModel):
    format: int = FORMAT
    version: str
    command: Literal["simulate", "compare", "tournament", "tune", "balance"]
    game: str
    heading: str
    rules: dict[str, bool | int | str]
    players: Annotated[int, Field(ge=1, le=MOST_SEATS)]
    unit: Literal["hands", "matches"]
    seed: Whole
    strategies: list[StoredStrategy]
    settings: dict[str, Any]  # whatever else decides the play
    probe: str = ""  # a hash of how the first deals go; without one, only the chunks are checked
    asked: Whole = 0
    tables: dict[TableName, list[StoredColumn]] = {}
    result: dict[str, Any] | None = None
    chunks: list[Chunk] = []

    @property
    def n(self) -> int:
        """How many units of a `simulate` run are finished."""
        return self.chunks[-1].stop if self.chunks else 0

    def agrees_with(self, probe: str) -> bool:
        return self.probe in ("", probe)

    @model_validator(mode="after")
    def _check_consistency(self) -> "Manifest":
        if any(chunk.stop <= chunk.first for chunk in self.chunks):
            raise ValueError("a chunk is empty")
        if self.command != "simulate":
            return self
        tables = {"hands", self.unit, *(["moves"] if self.settings.get("moves") else [])}
        if len(self.strategies) != self.players or self.tables.keys() != tables:
            raise ValueError("the strategies or the tables do not fit the run")
        first = 0
        length = Tally.length(self.shape)
        for chunk in self.chunks:
            shape = chunk.first, chunk.parts.keys(), len(chunk.tally), chunk.tally[:1]
            if shape != (first, self.tables.keys(), length, [chunk.stop - first]):
                raise ValueError(f"the chunk from {chunk.first} does not fit the run")
            first = chunk.stop
        return self

    @property
    def shape(self) -> Shape:
        """The shape of a `simulate` run's tally, as far as its columns tell: it needs no game."""

        def facts(table: TableName) -> dict[str, Fact]:
            return {
                column.name: Fact("", is_flag=column.type == "bool", levels=tuple(column.levels))
                for column in self.tables[table]
                if column.fact
            }

        return {table: FactSums(facts(table), self.players) for table in ("hands", self.unit)}

    def to_json(self) -> str:
        """The manifest as strict JSON, with a line for each key and each chunk."""
        entries = self.model_dump()
        chunks = ",".join(f"\n  {json.dumps(chunk)}" for chunk in entries.pop("chunks"))
        lines = [f' "{key}": {json.dumps(item, allow_nan=False)},' for key, item in entries.items()]
        return "\n".join(["{", *lines, f' "chunks": [{chunks}\n ]', "}", ""])

"""What the page may send. Each field has a limit."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from simlib.web.saved_tables import EnteredHand, Line, Small, Word


class ApiRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")


class GameChoice(ApiRequest):
    game: Word
    players: Small | None = None
    rules: Annotated[dict[Word, Word], Field(max_length=64)] = {}


class NewTableRequest(GameChoice):
    kind: Literal["bots", "real"] = "bots"
    is_match: bool = False
    opponent: Word = ""
    seat: Small | None = None  # by default, any
    scores: Annotated[
        dict[Word, Annotated[list[int], Field(max_length=8)]], Field(max_length=8)
    ] = {}


class TableRequest(ApiRequest):
    version: Word | None = None  # of the table as the page shows it; any change must give it


class MovesRequest(TableRequest):
    """A request about a moment of a hand; by default, now. Each step is a move, or a line."""

    hand: Small | None = None
    step: Small | None = None
    steps: Annotated[list[Line], Field(max_length=100)] = []


class EntriesRequest(TableRequest, EnteredHand):
    pass


class SeatRequest(TableRequest):
    seat: Small

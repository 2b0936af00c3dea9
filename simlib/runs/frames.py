"""Rows as DataFrames and Arrow tables, with readable categories and compact types."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from simlib.compiler.kernels import kernel
from simlib.core import wide
from simlib.core.records import Record
from simlib.runs.job import Job, Rows, TableName
from simlib.runs.move_rows import move_columns
from simlib.runs.standings import standing_values

CARD_COLUMNS = ("cards_dealt", "cards_face_up", "cards_held")


def _player_columns(job: Job, rows: int) -> tuple[Any, Any]:
    labels = [spec.label for spec in job.specs]
    distinct = list(dict.fromkeys(labels))
    codes = np.tile(np.array([distinct.index(label) for label in labels], np.int8), rows)
    players = np.tile(np.arange(job.players, dtype=np.int8), rows)
    return players, pd.Categorical.from_codes(codes, distinct, validate=False)


def fact_columns(kind: type[Record], rows: Any) -> dict[str, Any]:
    """A column for each fact, with flags as booleans and categories by name."""
    columns = {}
    for name, spec in kind.fields().items():
        values = rows[name].ravel()
        if spec.levels:
            values = pd.Categorical.from_codes(values.astype(np.int8), spec.levels, validate=False)
        columns[name] = values.astype(bool) if spec.is_flag else values
    return columns


@kernel
def _write_card_names(masks: Any, names: Any, ends: Any, text: Any) -> None:
    """Write each mask's card names into `text`, and where each row ends into `ends`.

    `names` has a row of letters for each card, padded with zeros.
    """
    at = 0
    for row in range(len(masks)):
        cards = wide.load(masks[row])
        while not wide.is_empty(cards):
            for letter in names[wide.lowest(cards)]:
                text[at] = letter
                at += letter != 0
            cards = wide.without_lowest(cards)
            text[at] = ord(" ")
            at += not wide.is_empty(cards)
        ends[row + 1] = at


def _card_names_column(masks: Any, names: Sequence[str]) -> pa.Array:
    """Each two-word mask as its cards' names, with spaces between."""
    masks = np.ascontiguousarray(masks)
    padded = np.array([name.encode() for name in names])
    cards = int(np.bitwise_count(masks.view(np.uint64)).sum())
    ends = np.zeros(len(masks) + 1, np.int64)
    text = np.empty(cards * (padded.itemsize + 1), np.uint8)
    _write_card_names(masks, padded.view(np.uint8).reshape(len(names), -1), ends, text)
    return pa.LargeStringArray.from_buffers(
        len(masks), pa.py_buffer(ends), pa.py_buffer(text[: ends[-1]])
    )


def _hand_columns(job: Job, rows: Rows) -> dict[str, Any]:
    match = hand = np.arange(rows.span.start, rows.span.stop)
    passes = np.zeros(len(rows.hands), np.int64)
    if job.in_match:
        lengths = rows.matches["hands"][:, 0]
        passes = np.arange(len(rows.hands)) - np.repeat(lengths.cumsum() - lengths, lengths)
        match = np.repeat(match, lengths)
        hand = passes + job.first_hand
    players, strategies = _player_columns(job, len(rows.hands))
    seats = (np.arange(job.players) - passes[:, None]) % job.players
    columns = {
        "match": np.repeat(match, job.players),
        "hand": np.repeat(hand, job.players),
        "player": players,
        "seat": seats.astype(np.int8).ravel(),
        "strategy": strategies,
        **fact_columns(job.game.layout.facts, rows.hands),
    }
    for moment, name in enumerate(CARD_COLUMNS if job.cards else ()):
        columns[name] = _card_names_column(
            rows.cards[:, :, moment].reshape(-1, 2), job.setup.pack.names
        )
    if job.standings:
        columns |= standing_values(job.game, rows.standings["standing"].ravel())
    return columns


def _match_columns(job: Job, rows: Rows) -> dict[str, Any]:
    players, strategies = _player_columns(job, len(rows.matches))
    return {
        "match": np.repeat(np.arange(rows.span.start, rows.span.stop), job.players),
        "player": players,
        "strategy": strategies,
        **fact_columns(job.game.layout.match_facts, rows.matches),
    }


def _move_columns(job: Job, rows: Rows) -> dict[str, Any]:
    columns = move_columns(job.setup, rows.moves, job.in_match, job.first_hand)
    if job.standings:
        lengths = rows.matches["hands"][:, 0]
        firsts = (lengths.cumsum() - lengths)[columns["match"] - rows.span.start]
        places = (firsts + columns["hand"] - job.first_hand) * job.players + columns["player"]
        by_hand = standing_values(job.game, rows.standings["standing"].ravel())
        columns |= {name: values[places] for name, values in by_hand.items()}
    return columns


def hands_frame(job: Job, rows: Rows) -> pd.DataFrame:
    """A row for each hand and player. A lone hand is its own match: both have its number."""
    columns = _hand_columns(job, rows)
    texts = {name: columns[name].to_pandas() for name in CARD_COLUMNS if job.cards}
    return pd.DataFrame({**columns, **texts}, copy=False)


def matches_frame(job: Job, rows: Rows) -> pd.DataFrame:
    """A row for each match and player."""
    return pd.DataFrame(_match_columns(job, rows), copy=False)


def moves_frame(job: Job, rows: Rows) -> pd.DataFrame:
    """A row for each move."""
    return pd.DataFrame(_move_columns(job, rows), copy=False)


def arrow_tables(job: Job, rows: Rows) -> dict[TableName, pa.Table]:
    """Each of the job's tables in Arrow, ready for Parquet."""
    columns = {"hands": _hand_columns, "matches": _match_columns, "moves": _move_columns}
    return {name: pa.table(columns[name](job, rows)) for name in job.tables}

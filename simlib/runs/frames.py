"""Rows as DataFrames, with readable categories and compact types."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.records import Record
from simlib.runs.job import Job, Rows

CARD_COLUMNS = ("cards_dealt", "cards_face_up", "cards_held")


def _players(job: Job, rows: int) -> tuple[Any, Any]:
    labels = [entrant.label for entrant in job.entrants]
    distinct = list(dict.fromkeys(labels))
    codes = np.tile(np.array([distinct.index(label) for label in labels], np.int8), rows)
    players = np.tile(np.arange(job.players, dtype=np.int8), rows)
    return players, pd.Categorical.from_codes(codes, distinct, validate=False)


def _facts(kind: type[Record], rows: Any) -> dict[str, Any]:
    columns = {}
    for name, spec in kind.fields().items():
        values = rows[name].ravel()
        if spec.levels:
            values = pd.Categorical.from_codes(values.astype(np.int8), spec.levels, validate=False)
        columns[name] = values.astype(bool) if spec.is_flag else values
    return columns


def _written(masks: Any, names: Sequence[str]) -> list[str]:
    bits = np.unpackbits(np.ascontiguousarray(masks, "<i8").view(np.uint8), 1, bitorder="little")
    words = np.array(names, object)[np.nonzero(bits)[1]].tolist()
    ends = bits.sum(axis=1).cumsum().tolist()
    return [" ".join(words[first:end]) for first, end in zip([0, *ends], ends, strict=False)]


def hands_frame(job: Job, rows: Rows) -> pd.DataFrame:
    """A row for each hand and player. A lone hand is its own match: both have its number."""
    match = hand = np.arange(rows.span.start, rows.span.stop)
    passes = np.zeros(len(rows.hands), np.int64)
    if job.in_match:
        lengths = rows.matches["hands"][:, 0]
        passes = np.arange(len(rows.hands)) - np.repeat(lengths.cumsum() - lengths, lengths)
        match, hand = np.repeat(match, lengths), passes + job.first_hand
    players, strategies = _players(job, len(rows.hands))
    seats = (np.arange(job.players) - passes[:, None]) % job.players
    columns = {
        "match": np.repeat(match, job.players),
        "hand": np.repeat(hand, job.players),
        "player": players,
        "seat": seats.astype(np.int8).ravel(),
        "strategy": strategies,
        **_facts(job.game.layout.facts, rows.hands),
    }
    for moment, name in enumerate(CARD_COLUMNS if job.cards else ()):
        columns[name] = _written(rows.cards[:, :, moment].reshape(-1, 2), job.setup.pack.names)
    return pd.DataFrame(columns, copy=False)


def matches_frame(job: Job, rows: Rows) -> pd.DataFrame:
    """A row for each match and player."""
    players, strategies = _players(job, len(rows.matches))
    columns = {
        "match": np.repeat(np.arange(rows.span.start, rows.span.stop), job.players),
        "player": players,
        "strategy": strategies,
        **_facts(job.game.layout.match_facts, rows.matches),
    }
    return pd.DataFrame(columns, copy=False)

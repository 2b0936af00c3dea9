"""A seat's record while it is still being written. Each new entry is read on from the last."""

from collections.abc import Sequence
from typing import NamedTuple

from simlib.history.phrases import Phrase
from simlib.history.record import Entry, HandRecord
from simlib.history.record_errors import RecordError, UnusedCards
from simlib.inference.seat_reader import SeatReader
from simlib.inference.seat_record import untold_card


class _Checkpoint(NamedTuple):
    entry: Entry | None  # that led here; None at the deal
    reader: SeatReader


def _has_taken(reader: SeatReader, cards: Sequence[int]) -> bool:
    """Whether the cards that the reader has taken are the first of these."""
    taken = reader.deal.cards_taken
    return list(reader.deal.cards[:taken]) == list(cards[:taken])


class LiveRecord:
    """It keeps a reader for each entry so far, and gives what reading from the deal would."""

    def __init__(self) -> None:
        self._start: object = None
        self._checkpoints: list[_Checkpoint] = []

    def _keep_what_holds(self, record: HandRecord) -> None:
        start = (record.seat, record.score, record.hands)
        entries = [None, *record.entries] if start == self._start else []
        kept = 0
        for (entry, reader), wanted in zip(self._checkpoints, entries, strict=False):
            if entry != wanted or not _has_taken(reader, record.cards):
                break
            kept += 1
        self._start = start
        self._checkpoints = self._checkpoints[:kept] or [_Checkpoint(None, SeatReader(record))]

    def read(self, record: HandRecord) -> SeatReader:
        """After the entries, and any secret moves that follow and need none.

        It raises `RecordError`: with `MissingCards` or `UntoldCard`, for a card still to be given.
        """
        self._keep_what_holds(record)
        reader = self._checkpoints[-1].reader.copy()
        reader.deal.cards = record.cards
        for index in range(len(self._checkpoints) - 1, len(record.entries)):
            entry = record.entries[index]
            reader = reader.after(Phrase(index, entry.seat, entry.words(record.setup.pack)))
            self._checkpoints.append(_Checkpoint(entry, reader))
        reader = reader.copy()
        while reader.is_secret_move_due() and len(reader.secret_readings()) == 1:
            reader.make_secret_move()
        if reader.deal.cards_to_come:
            raise RecordError(UnusedCards(reader.deal.cards_to_come))
        if card := untold_card(reader):
            raise RecordError(card)
        return reader

"""Reading a record's file and playing it through, whether it is of a whole deal or one seat's."""

from dataclasses import dataclass

from simlib.core.setup import Setup
from simlib.history import ranks
from simlib.history.hand import History
from simlib.history.record_errors import RecordError
from simlib.history.record_file import parse_record
from simlib.history.record_messages import error_in_file
from simlib.history.whole_record import replay_whole_record
from simlib.inference.seat_record import replay_seat_record
from simlib.inputs.toml import TomlDocument


@dataclass(frozen=True)
class ReplayedRecord:
    """The hand that a record tells of."""

    history: History
    seat: int | None  # whose record it is, if it says
    notes: list[str]  # on how it was read

    @property
    def is_whole(self) -> bool:
        """Otherwise the cards that the seat did not see are made up."""
        return self.history.known is None


def read_record(setup: Setup, document: TomlDocument) -> ReplayedRecord:
    record = parse_record(setup, document)
    try:
        history = replay_whole_record(record) if record.is_whole else replay_seat_record(record)
    except RecordError as error:
        raise error_in_file(error, record, document) from None
    return ReplayedRecord(history, record.seat, [] if record.has_suits else [ranks.NOTE])

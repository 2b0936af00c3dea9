"""Reading any record: that of a whole deal, or one seat's, whose unseen cards are made up."""

from dataclasses import dataclass

from simlib.core.setup import Setup
from simlib.core.sheet import Sheet
from simlib.history.hand import History
from simlib.history.position import COMMON_KEYS, read_seat
from simlib.history.record_format import KEYS, read_opening, score_keys
from simlib.history.whole_record import read_whole_record
from simlib.inference.seat_record import has_gaps, read_seat_record
from simlib.inputs.toml import TomlDocument


@dataclass(frozen=True)
class ReplayedRecord:
    """A record that has been read."""

    history: History
    seat: int | None  # whose it is, if it says
    is_whole: bool  # otherwise the cards that the seat did not see are made up
    result: list[int] | None  # the finished hand's points, where the cards do not tell


def is_record(setup: Setup, document: TomlDocument) -> bool:
    advice = setup.game.advice
    return "moves" in document.entries and (advice is None or "moves" not in advice.position.KEYS)


def read_record(setup: Setup, document: TomlDocument) -> ReplayedRecord:
    document.allow([*COMMON_KEYS, *KEYS, *score_keys(setup.game).values(), "hands_played"])
    meanings = {**(setup.game.advice.position.KEYS if setup.game.advice else {}), **KEYS}
    sheet = Sheet(document, meanings, "", setup.pack, setup.players, 0, 0)
    sheet.need("moves")
    read_seat(sheet)
    sheet.turn = sheet.number("turn", sheet.seat, 0, setup.players - 1)
    opening = read_opening(setup, sheet)
    hands = sheet.items("hands", setup.players)
    is_seated = any(map(sheet.has, ("seat", "dealer", "hand")))
    if not is_seated or (hands and all(hands) and not has_gaps(hands) and not sheet.has("hand")):
        if has_gaps(hands):
            raise sheet.refuse("hands", "with cards unseen, say whose record this is: give seat")
        history = read_whole_record(setup, sheet, opening)
        return ReplayedRecord(history, sheet.seat if is_seated else None, True, None)
    history = read_seat_record(setup, sheet, opening)
    result = sheet.numbers("result", [0] * setup.players, -(10**6), 10**6)
    return ReplayedRecord(history, sheet.seat, False, result if sheet.has("result") else None)

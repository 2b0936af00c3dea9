"""What the writer of a record's file is told when it cannot be played through."""

from typing import assert_never

from simlib.core.state import OVER
from simlib.history import ranks
from simlib.history import record_errors as causes
from simlib.history.cause_wording import Wording
from simlib.history.record import HandRecord
from simlib.history.record_errors import Cause, Moment, RecordError, Stage
from simlib.history.record_format import KEYS
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument

_STAGES = {Stage.DEAL: "the deal", Stage.END: "the last move"}
_UNCLEAR = "the record is not clear, since"


def quote_entry(document: TomlDocument, index: int) -> str:
    """Like "move 2, 'discard Ac'"."""
    return f"move {index + 1}, {document.entries['moves'][index]!r}"


def _key_and_reason(
    cause: Cause, moment: Moment, record: HandRecord, document: TomlDocument
) -> tuple[str, str]:
    write = record.setup.pack.write
    words = Wording(
        record.setup.pack, [f"seat {seat}" for seat in range(record.setup.players)], "move"
    )
    if isinstance(moment, Stage):
        when = subject = _STAGES[moment]
    else:
        when = quote_entry(document, moment)
        subject = f"{when},"
    match cause:
        case causes.ImpossibleMove(due) if record.is_whole and due.turn == OVER:
            return "moves", f"{subject} comes after the end of the hand"
        case causes.ImpossibleMove():
            return "moves", f"{subject} cannot be made: {words.why_not_made(cause)}"
        case causes.WrongTurn(stated, due) if record.is_whole and stated != OVER:
            truth = "the hand is over" if due.turn == OVER else f"seat {due.turn} is to move"
            return "turn", f"after these moves {truth}, not seat {stated}"
        case causes.WrongTurn(stated) if stated == OVER:
            key = "shown" if record.result is None else "result"
            return key, "that cannot be, after these moves: the hand is not over"
        case causes.WrongTurn(_, due):
            return "turn", f"that cannot be, after these moves: {words.due(due)}"
        case causes.MissingCards(count) if record.is_whole:
            return "cards", f"{subject} needs {count} more in cards. {KEYS['cards']}"
        case causes.MissingCards(count):
            advice = "each that you saw come, in order"
            return "cards", f"{subject} needs {count} more in cards: {advice}"
        case causes.ImpossibleCards(cards) if record.is_whole:
            return "cards", f"{write(cards)} is not there to come at {when}"
        case causes.ImpossibleCards(cards, obstacle) if obstacle:
            return "cards", f"{write(cards)} cannot have come at {when}: {words.obstacle(obstacle)}"
        case causes.ImpossibleCards():
            advice = "check them, and the moves before it"
            return "cards", f"no deal brings these cards at {when}: {advice}"
        case causes.ImpossibleShow():
            return "shown", words.why_not_shown(cause)
        case causes.WrongResult():
            reason = f"those points cannot be: {words.why_not_result(cause)}"
            return "result", reason if record.has_suits else f"{reason}. {ranks.NOTE}"
        case causes.UntoldCard(seat, verb):
            turned = f"the card that seat {seat} played face down has been turned up"
            return "moves", f'{turned}: write it in its place, like "seat {seat}: {verb} CARD"'
        case causes.UnusedCards(cards):
            return "cards", f"these moves do not show you {write(cards)}: list only what you saw"
        case causes.MissingShownCards():
            return "hands", (
                "some cards of the others' hands are shown in the deal: give them in hands, each "
                'in its place, like "? ? ? Kc"'
            )
        case causes.TooManyCards(limit, count):
            excess = f", not {count}" if count else " drawn"
            return "cards", f"a record has at most {limit} cards{excess}"
        case causes.TooManyMoves(limit):
            return "moves", f"a record has at most {limit:,} moves"
        case causes.UntrueRemark(word, reason):
            return "moves", f"{subject} says {word!r}, but {reason or 'no move has been made'}"
        case causes.UnclearMover(move, seat, other_seat):
            first, second = sorted((seat, other_seat))
            return "moves", (
                f"{_UNCLEAR} {str(move)!r} could be the move of seat {first} or of seat {second}: "
                f'write who made it, like "seat {seat}: {move}"'
            )
        case causes.UnclearEnding():
            advice = "give turn and phase, or the next move"
            return "moves", f"{_UNCLEAR} it could end in two ways: {advice}"
        case _:
            assert_never(cause)


def error_in_file(error: RecordError, record: HandRecord, document: TomlDocument) -> InputError:
    """The error in words, with the line at fault. `record` was parsed from `document`."""
    return document.error(*_key_and_reason(error.cause, error.moment, record, document))

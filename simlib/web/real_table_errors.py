"""What the player at a real table is told when his entries cannot be."""

from collections.abc import Sequence

from simlib.core.scene import seat_names
from simlib.core.state import OVER
from simlib.history import record_errors as causes
from simlib.history.cause_wording import Wording
from simlib.history.record import HandRecord
from simlib.history.record_errors import Moment, RecordError, Stage
from simlib.inputs.errors import InputError

_STAGES = {Stage.DEAL: "the deal", Stage.END: "the last move"}


def _describe_moment(moment: Moment, record: HandRecord, names: Sequence[str]) -> str:
    if isinstance(moment, Stage):
        return _STAGES[moment]
    entry = record.entries[moment]
    assert entry.seat is not None
    return f"{names[entry.seat]}'s “{entry.text}”"


def error_on_page(error: RecordError, record: HandRecord, numbers: Sequence[int]) -> InputError:
    """With compass names for the seats. `numbers` are those of the entries on the page."""
    assert record.seat is not None
    pack = record.setup.pack
    names = seat_names(record.setup.players, record.seat)
    words = Wording(pack, names, "entry", numbers)
    moment = _describe_moment(error.moment, record, names)
    match cause := error.cause:
        case causes.ImpossibleMove():
            reason = f"{moment} cannot be made: {words.why_not_made(cause)}"
        case causes.ImpossibleCards([]):
            reason = "no deal brings these cards: check them"
        case causes.ImpossibleCards(cards, obstacle):
            reason = f"{pack.write(cards)} cannot have come with {moment}"
            reason += f": {words.obstacle(obstacle)}" if obstacle else ""
        case causes.ImpossibleShow():
            reason = words.why_not_shown(cause)
        case causes.WrongResult():
            reason = f"those points cannot be: {words.why_not_result(cause)}"
        case causes.WrongTurn(stated) if stated == OVER:
            reason = "no cards were found that end the hand here: if it did, give those shown"
        case causes.UnusedCards(cards):
            reason = f"these moves would not show you {pack.write(cards)}"
        case causes.MissingShownCards():
            reason = "with these cards the deal would show you another: check the shown cards"
        case causes.TooManyCards(limit):
            reason = f"a hand can be followed for at most {limit} cards drawn"
        case causes.TooManyMoves(limit):
            reason = f"a hand can be followed for at most {limit:,} moves"
        case _:  # the others arise only in a file, or become the page's questions
            reason = f"{moment} does not fit what was entered before it"
    return InputError(reason)

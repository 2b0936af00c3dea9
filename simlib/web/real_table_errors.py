"""What the player at a real table is told when his entries cannot be."""

from collections.abc import Collection, Iterable, Sequence

from simlib.core.scene import seat_names
from simlib.core.state import OVER
from simlib.history import record_errors as causes
from simlib.history.record import HandRecord
from simlib.history.record_errors import Due, Moment, RecordError, Stage
from simlib.inputs.errors import InputError
from simlib.text.words import either

_STAGES = {Stage.DEAL: "the deal", Stage.END: "the last move"}


def _describe_moment(moment: Moment, record: HandRecord, names: Sequence[str]) -> str:
    if isinstance(moment, Stage):
        return _STAGES[moment]
    entry = record.entries[moment]
    assert entry.seat is not None
    return f"{names[entry.seat]}'s “{entry.text}”"


def _describe_due(due: Due, names: Sequence[str]) -> str:
    if due.turn == OVER:
        return "the hand is over"
    name = names[due.turn]
    if due.moves is None:
        return f"{name} is to move, and no cards that {name} could hold allow that"
    return f"{name} can {either(due.moves)}"


def error_on_page(error: RecordError, record: HandRecord, repeated: Collection[int]) -> InputError:
    """The error in the page's words, with compass names for the seats.

    `repeated` are the cards entered more than once by the error's moment.
    """
    assert record.seat is not None
    pack = record.setup.pack
    names = seat_names(record.setup.players, record.seat)
    moment = _describe_moment(error.moment, record, names)

    def seen_elsewhere(cards: Iterable[int | None]) -> str:
        seen = pack.write(card for card in cards if card is not None and card in repeated)
        return f". You have already seen {seen} elsewhere" if seen else ""

    match error.cause:
        case causes.ImpossibleMove(due, card):
            reason = f"{moment} cannot be made: {_describe_due(due, names)}{seen_elsewhere([card])}"
        case causes.ImpossibleCards([]):
            reason = "no deal brings these cards: check them"
        case causes.ImpossibleCards(cards):
            reason = f"{pack.write(cards)} cannot have come with {moment}{seen_elsewhere(cards)}"
        case causes.UnusedCards(cards):
            reason = f"these moves would not show you {pack.write(cards)}"
        case causes.MissingShownCards():
            reason = "with these cards the deal would show you another: check the shown cards"
        case causes.TooManyCards(limit):
            reason = f"a hand can be followed for at most {limit} cards drawn"
        case causes.TooManyMoves(limit):
            reason = f"a hand can be followed for at most {limit:,} moves"
        case _:  # the others arise only in a finished record, or become the page's questions
            reason = f"{moment} does not fit what was entered before it"
    return InputError(reason)

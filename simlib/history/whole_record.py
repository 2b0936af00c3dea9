"""Playing through the record of a whole deal: every card as it came, and every move."""

from simlib.core.chance import LOG
from simlib.core.records import clone
from simlib.core.state import OVER
from simlib.engine.stepper import Stepper
from simlib.history.hand import History, after_move
from simlib.history.move_text import Words, match_move, names_of
from simlib.history.record import Entry, HandRecord
from simlib.history.record_errors import (
    Due,
    ImpossibleCards,
    ImpossibleMove,
    MissingCards,
    RecordError,
    Stage,
    TooManyCards,
    WrongTurn,
    at_moment,
)
from simlib.history.remarks import RemarkChecker


class _WholeReader:
    """Deals from a pack that is stacked with the record's cards."""

    def __init__(self, record: HandRecord) -> None:
        self.setup = record.setup
        self.remarks = RemarkChecker(self.setup.game)
        self.stack = [card for hand in record.hands for card in hand if card is not None]
        self.stack += record.cards
        if len(self.stack) > LOG:
            raise RecordError(TooManyCards(LOG, len(self.stack)))
        self.stepper = Stepper(self.setup)
        self.stepper.opening = opening = record.public_before_deal()
        self.stepper.deal(self.stack)
        self._check_cards()
        self.history = History(self.setup, opening, clone(self.stepper.state))

    def _check_cards(self) -> None:
        for came, written in zip(self.stepper.drawn, self.stack, strict=False):
            if came != written:
                raise RecordError(ImpossibleCards([written]))
        if (short := int(self.stepper.state.hidden.chance.drawn) - len(self.stack)) > 0:
            raise RecordError(MissingCards(short))

    def _play(self, move: int) -> None:
        self.stepper.play(move)
        self.history = self.history.then(move)

    def _due(self) -> Due:
        stepper = self.stepper
        if stepper.over:
            return Due(OVER, [])
        return Due(stepper.turn, self.setup.moves(stepper.state.public, stepper.legal()))

    def read(self, index: int, entry: Entry) -> None:
        """Make the entry's moves, and any forced ones that it leaves out."""
        stepper = self.stepper
        words = entry.words(self.setup.pack)
        verb: Words = ()
        while words:
            if self.remarks.is_remark(words[0]):
                self.remarks.note(words[0], index, len(self.history.moves))
                words = words[1:]
                continue
            legal = [] if stepper.over else stepper.legal()
            names = names_of(self.setup, stepper.state.public, legal)
            match = match_move(names, words, verb, self.setup.pack)
            if match and entry.seat in (None, stepper.turn):
                verb = match.verb
                words = words[match.length :]
                self._play(match.move)
            elif len(legal) == 1:
                self._play(legal[0])
            else:
                raise RecordError(ImpossibleMove(self._due()))
            self._check_cards()

    def finish(self, turn: int | None) -> None:
        """Make the forced moves that were left off the end, as far as the cards are known."""
        stepper = self.stepper
        while not stepper.over and stepper.turn != turn and len(legal := stepper.legal()) == 1:
            after = after_move(self.setup.game, stepper.state, legal[0])
            if after.hidden.chance.drawn > len(self.stack):
                break
            self._play(legal[0])
        if turn is not None and turn != stepper.turn:
            raise RecordError(WrongTurn(turn, self._due()))


def replay_whole_record(record: HandRecord) -> History:
    """The record may stop before the end of the hand. It raises `RecordError`."""
    with at_moment(Stage.DEAL):
        reader = _WholeReader(record)
    for index, entry in enumerate(record.entries):
        with at_moment(index):
            reader.read(index, entry)
    reader.finish(record.turn)
    reader.remarks.check(reader.history)
    return reader.history

"""Playing through the record of a whole deal: every card as it came, and every move."""

from simlib.core.chance import LOG
from simlib.core.records import clone
from simlib.core.state import OVER
from simlib.engine.stepper import Stepper
from simlib.history.card_places import place_of
from simlib.history.hand import History, after_move, cards_held
from simlib.history.move_text import Words, match_move, names_of
from simlib.history.phrases import Phrase, phrases_of
from simlib.history.ranks import one_rank_a_word, same_rank
from simlib.history.record import HandRecord
from simlib.history.record_errors import (
    Due,
    Elsewhere,
    ImpossibleCards,
    ImpossibleMove,
    ImpossibleShow,
    MissingCards,
    RecordError,
    Stage,
    TooManyCards,
    WrongResult,
    WrongTurn,
    at_moment,
)
from simlib.history.remarks import Remark, check_remarks, is_remark
from simlib.history.showdown import cards_at_showdown


class _WholeReader:
    """Deals from a pack that is stacked with the record's cards."""

    def __init__(self, record: HandRecord) -> None:
        self.record = record
        self.setup = record.setup
        self.remarks = list[Remark]()
        self.entry = 0  # that is being read
        self.entry_of_move: list[int] = []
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
        self.entry_of_move.append(self.entry)

    def _due(self) -> Due:
        stepper = self.stepper
        if stepper.over:
            return Due(OVER, [])
        return Due(stepper.turn, self.setup.moves(stepper.state.public, stepper.legal()))

    def _with_suits(self, words: Words, legal: list[int]) -> Words:
        """With each rank written as a card of that rank that can be played now, if there is one."""
        names = self.setup.pack.names
        return tuple(
            names[cards[0]] if (cards := same_rank(word, legal)) else word for word in words
        )

    def _obstacle(self, words: Words) -> Elsewhere | None:
        """Where the first card among the words is, unless the mover has it."""
        names = self.setup.pack.names
        card = next((names.index(word) for word in words if word in names), None)
        if card is None or card in self.stepper.legal():
            return None
        place = place_of(self.history, self.entry_of_move, card, None)
        return None if place is None or place.holder == self.stepper.turn else place

    def read(self, phrase: Phrase) -> None:
        """Make the phrase's moves, and any forced ones that it leaves out."""
        stepper = self.stepper
        self.entry = phrase.entry
        words = phrase.words if self.record.has_suits else one_rank_a_word(phrase.words)
        verb: Words = ()
        while words:
            if is_remark(self.setup.game, words[0]):
                self.remarks.append(Remark(words[0], phrase.entry, len(self.history.moves)))
                words = words[1:]
                continue
            legal = [] if stepper.over else stepper.legal()
            names = names_of(self.setup, stepper.state.public, legal)
            written = words if self.record.has_suits else self._with_suits(words, legal)
            match = match_move(names, written, verb, self.setup.pack)
            if match and phrase.seat in (None, stepper.turn):
                verb = match.verb
                words = words[match.length :]
                self._play(match.move)
            elif len(legal) == 1:
                self._play(legal[0])
            else:
                obstacle = None if stepper.over else self._obstacle(words)
                raise RecordError(ImpossibleMove(self._due(), obstacle, phrase.seat))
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

    def check_ending(self) -> None:
        """The cards tell the result and what was shown, so any that is given must agree."""
        record = self.record
        if record.result is None and not record.shown:
            return
        if not self.stepper.over:
            raise RecordError(WrongTurn(OVER, self._due()))
        state = self.stepper.state
        true = state.public.score[: self.setup.players].tolist()
        if record.result is not None and list(record.result) != true:
            raise RecordError(WrongResult(record.result, true))
        for seat, cards in enumerate(record.shown):
            loose = cards_at_showdown(self.setup, self.history.last_transition, seat)[seat].loose
            own = loose | cards_held(self.setup.game, state, seat)
            if record.has_suits and (stray := [card for card in cards if card not in own]):
                place = place_of(self.history, self.entry_of_move, stray[0], None)
                raise RecordError(ImpossibleShow(seat, place))


def replay_whole_record(record: HandRecord) -> History:
    """The record may stop before the end of the hand. It raises `RecordError`."""
    with at_moment(Stage.DEAL):
        reader = _WholeReader(record)
    for phrase in phrases_of(record, reader.history.dealt):
        with at_moment(phrase.entry):
            reader.read(phrase)
    reader.finish(record.turn)
    check_remarks(reader.history, reader.remarks)
    reader.check_ending()
    return reader.history

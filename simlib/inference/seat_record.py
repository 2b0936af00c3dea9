"""Playing through one seat's record, which leaves out the cards that the seat did not see.

It may leave out secret moves and forced ones too, and need not say who made each move.
"""

from itertools import islice

from simlib.core.moves import UNSEEN_CARD
from simlib.core.state import OVER
from simlib.engine.view import View
from simlib.history.hand import History, cards_held, cards_seen
from simlib.history.move_text import MoveMatch, Words, match_move, names_of, words_of
from simlib.history.record import HandRecord
from simlib.history.record_errors import (
    Due,
    ImpossibleMove,
    RecordError,
    Stage,
    UnclearEnding,
    UnclearMover,
    UnusedCards,
    WrongTurn,
    at_moment,
)
from simlib.history.remarks import RemarkChecker
from simlib.inference.constraints import UNSEEN
from simlib.inference.deal_sampler import FIT_TRIES
from simlib.inference.move_readings import all_readings, match_any_move, phases_of
from simlib.inference.working_deal import WorkingDeal

_QUICK_TRIES = 3000
_OTHER_DEALS = 12  # that are searched for another way to read the record
_OTHER_DEALS_UNLABELLED = 80  # the same, if an entry does not say who moved


class SeatReader:
    """Makes a record's entries, one by one, in a working deal. It raises `RecordError`."""

    def __init__(self, record: HandRecord) -> None:
        self._record = record
        self._setup = record.setup
        self._remarks = RemarkChecker(record.setup.game)
        with at_moment(Stage.DEAL):
            self.deal = WorkingDeal(record)

    def read_entry(self, index: int) -> None:
        """Make the entry's moves, and any before them that were left out."""
        entry = self._record.entries[index]
        words = entry.words(self._setup.pack)
        verb: Words = ()
        with at_moment(index):
            while words:
                if self._remarks.is_remark(words[0]):
                    self._remarks.note(words[0], index, self.deal.moves_made)
                    words = words[1:]
                elif self.is_secret_move_due():
                    words = self.make_secret_move(words, entry.seat)
                elif match := self._make_open_move(words, verb, entry.seat):
                    verb = match.verb
                    words = words[match.length :]

    def is_secret_move_due(self) -> bool:
        """Whether another seat is to make a move whose card this one will not see."""
        legal = self.deal.legal_moves()
        return bool(legal) and self.deal.visibility.is_secret(self.deal.state.public, legal[0])

    def make_secret_move(self, words: Words = (), seat: int | None = None) -> Words:
        """Make it whether or not `words` begin with it, and return those that are left."""
        public = self.deal.state.public
        move, length = self._match_secret_move(words, seat)
        if not self.deal.try_move(int(public.turn), [int(public.phase)], move, FIT_TRIES):
            raise self._impossible_move(None if move == UNSEEN else move, seat)
        return words[length:]

    def _match_secret_move(self, words: Words, seat: int | None) -> tuple[int, int]:
        """Its card or UNSEEN, and how many of the words tell of it."""
        deal = self.deal
        pack = self._setup.pack
        mover = int(deal.state.public.turn)
        if seat not in (None, mover):
            return UNSEEN, 0
        verb = words_of(self._setup.move(deal.state.public, deal.legal_moves()[0]).verb, pack)
        length = len(verb) if words[: len(verb)] == verb else 0
        word = words[length] if length < len(words) else ""
        if word in pack.names:
            card = pack.names.index(word)
            if card in cards_held(self._setup.game, deal.state, deal.seat):
                return UNSEEN, 0  # the words are the seat's own move, which comes later
            if length or seat == mover or deal.last_mover() == mover:
                return card, length + 1
        return UNSEEN, length + (word == UNSEEN_CARD)

    def _make_open_move(self, words: Words, verb: Words, seat: int | None) -> MoveMatch | None:
        """Make the move that the words begin with; or a forced one before it, and return None."""
        setup = self._setup
        deal = self.deal
        public = deal.state.public
        # Nearly always it suits this deal, or is a card that this deal has put in another place.
        match = match_move(names_of(setup, public, deal.legal_moves()), words, verb, setup.pack)
        match = match or match_any_move(setup, public, words, verb)
        if match and seat in (None, public.turn):
            phases = phases_of(setup, public, match, words, verb)
            if deal.try_move(seat, phases, match.move, _QUICK_TRIES):
                return match
        readings = all_readings(setup, public, words, verb)
        for tries in (_QUICK_TRIES, FIT_TRIES):
            for reading, phases in readings.items():
                if deal.try_move(seat, phases, reading.move, tries):
                    return reading
            if tries == _QUICK_TRIES and self._make_forced_move():
                return None
        last_word = words[next(iter(readings)).length - 1] if readings else words[-1]
        names = setup.pack.names
        raise self._impossible_move(names.index(last_word) if last_word in names else None, seat)

    def _make_forced_move(self) -> bool:
        """Make a move that could have been the only one, such as a pass, if there is one."""
        deal = self.deal
        fits = [deal.fit]
        if deal.state.public.turn != deal.seat:
            fits += islice(deal.other_fits(), _OTHER_DEALS)
        for fit in fits:
            legal = deal.legal_moves(fit)
            unseen = {*self._setup.pack.cards} - cards_seen(self._setup.game, fit.state, deal.seat)
            if len(legal) == 1 and legal[0] not in unseen:
                public = fit.state.public
                return deal.try_move(int(public.turn), [int(public.phase)], legal[0], FIT_TRIES)
        return False

    def _due(self) -> Due:
        public = self.deal.state.public
        if public.turn not in (OVER, self.deal.seat):
            return Due(int(public.turn), None)
        return Due(int(public.turn), self._setup.moves(public, self.deal.legal_moves()))

    def _impossible_move(self, card: int | None, seat: int | None) -> RecordError:
        game = self._setup.game
        state = self.deal.state
        mover = int(state.public.turn) if seat is None else seat
        held = set() if mover == OVER else cards_held(game, state, mover)
        is_known_to_hold = card in held & cards_seen(game, state, self.deal.seat)
        return RecordError(ImpossibleMove(self._due(), None if is_known_to_hold else card))

    def _reach_last_turn(self) -> None:
        """Make the moves left off the end, up to the record's turn, or by default the seat's."""
        record = self._record
        deal = self.deal
        stated = OVER if record.result is not None else record.turn
        turn = deal.seat if stated is None else stated
        tries = _QUICK_TRIES if stated is None else FIT_TRIES // 10
        while not deal.try_to_stop(turn, record.phase, tries):
            if self.is_secret_move_due():
                self.make_secret_move()
            elif deal.state.public.turn == deal.seat or not self._make_forced_move():
                if stated is not None:
                    raise RecordError(WrongTurn(stated, self._due()))
                return

    def _check_unambiguous(self, history: History) -> None:
        """Refuse a record that could tell of two different hands."""
        deal = self.deal
        is_labelled = all(entry.seat is not None for entry in self._record.entries)
        count = _OTHER_DEALS if is_labelled else _OTHER_DEALS_UNLABELLED
        movers = [int(made.before.public.turn) for made in history]
        view = View.of(deal.state, deal.seat).tobytes()
        for fit in islice(deal.other_fits(), count):
            for (before, number, _), mover in zip(deal.history(fit), movers, strict=True):
                if before.public.turn != mover:
                    move = self._setup.move(before.public, number)
                    raise RecordError(UnclearMover(move, mover, int(before.public.turn)))
            is_over = OVER == deal.state.public.turn == fit.state.public.turn
            if not is_over and View.of(fit.state, deal.seat).tobytes() != view:
                raise RecordError(UnclearEnding())

    def finish(self) -> History:
        """After the last entry: settle how the hand stands, and check the record as a whole."""
        self._reach_last_turn()
        self.deal.pin_last_cards()
        if self.deal.cards_to_come:
            raise RecordError(UnusedCards(self.deal.cards_to_come))
        history = self.deal.history()
        self._check_unambiguous(history)
        self._remarks.check(history)
        return history


def replay_seat_record(record: HandRecord) -> History:
    """A hand that looks to the seat just as its record says. The unseen cards are made up."""
    reader = SeatReader(record)
    for index in range(len(record.entries)):
        reader.read_entry(index)
    return reader.finish()

"""Making the moves of one seat's record, which leaves out the cards that the seat did not see.

It may leave out secret moves and forced ones too, and need not say who made each move.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import islice

from simlib.core.moves import UNSEEN_CARD, Move
from simlib.core.state import OVER
from simlib.history.card_places import place_of
from simlib.history.hand import History, cards_held, cards_seen
from simlib.history.known import Known
from simlib.history.move_text import MoveMatch, Words, match_move, names_of, words_of
from simlib.history.phrases import Phrase
from simlib.history.record import HandRecord
from simlib.history.record_errors import (
    Due,
    ImpossibleCards,
    ImpossibleMove,
    RecordError,
    Stage,
    at_moment,
)
from simlib.history.remarks import Remark, is_remark
from simlib.history.secret_moves import turned_up
from simlib.inference.constraints import UNSEEN
from simlib.inference.deal_sampler import FIT_TRIES, Step, observed_move
from simlib.inference.move_readings import all_readings, match_any_move, phases_of
from simlib.inference.obstacles import obstacle_to_holding
from simlib.inference.working_deal import QUICK_TRIES, WorkingDeal

OTHER_DEALS = 12  # that are searched for another way to read the record


class _NoMove(Exception):
    """The next words are no move that can be made. They may name a card."""

    def __init__(self, card: int | None) -> None:
        self.card = card


class SeatReader:
    """Makes a record's moves, phrase by phrase, in a working deal. It raises `RecordError`."""

    def __init__(self, record: HandRecord) -> None:
        self.setup = record.setup
        self.remarks: tuple[Remark, ...] = ()
        self.entry_of_move: tuple[int, ...] = ()
        self.secret_moves: Mapping[int, Move] = {}  # as in `Known`
        self.written_secrets: frozenset[int] = frozenset()  # those that an entry tells of
        self._entry = 0  # that is being read
        with at_moment(Stage.DEAL):
            self.deal = WorkingDeal(record)

    def copy(self) -> "SeatReader":
        other = copy(self)
        other.deal = copy(self.deal)
        return other

    @property
    def known(self) -> Known:
        deal = self.deal
        told = [step for step, move in self.secret_moves.items() if not move.is_unseen]
        shown = turned_up(deal.history(), told, deal.seat) if told else []
        return Known(deal.seat, self.secret_moves, shown)

    @property
    def history(self) -> History:
        return replace(self.deal.history(), known=self.known)

    @property
    def cards_told(self) -> set[int]:
        """Those that the seat can place, and any that the record gives for others' secret moves."""
        told = {move.number for move in self.secret_moves.values() if move.number is not None}
        return self.deal.seen | told

    def after(self, phrase: Phrase, is_quick: bool = False) -> "SeatReader":
        """A reader that has made the phrase's moves too, and any before them that were left out.

        With `is_quick`, a refusal is neither made sure of nor explained.
        """
        reader = self.copy()
        with at_moment(phrase.entry):
            try:
                return reader._read(phrase, QUICK_TRIES)
            except _NoMove as stop:
                card = stop.card
            if is_quick:
                raise RecordError(ImpossibleMove(reader.due(), None, phrase.seat))
            with suppress(_NoMove):
                return self.copy()._read(phrase, FIT_TRIES)
            raise RecordError(reader._impossible_move(card, phrase.seat))

    def _read(self, phrase: Phrase, tries: int) -> "SeatReader":
        self._entry, seat, words = phrase
        verb: Words = ()
        while words:
            if is_remark(self.setup.game, words[0]):
                self.remarks += (Remark(words[0], self._entry, self.deal.moves_made),)
                words = words[1:]
            elif self.is_secret_move_due():
                words = self.make_secret_move(words, seat)
            elif match := self._make_open_move(words, verb, seat, tries):
                verb = match.verb
                words = words[match.length :]
            elif not self.make_forced_move(may_guess=tries > QUICK_TRIES):
                raise _NoMove(self._card_named(words, verb))
        return self

    def _try(self, step: Step, tries: int) -> bool:
        before = copy(self.deal)
        try:
            if not self.deal.try_move(step, tries):
                return False
        except RecordError as error:
            if isinstance(cause := error.cause, ImpossibleCards):
                self.deal = before
                place = place_of(self.history, self.entry_of_move, cause.cards[0], before.seat)
                error.cause = replace(cause, obstacle=place)
            raise
        self.entry_of_move += (self._entry,)
        return True

    def is_secret_move_due(self) -> bool:
        """Whether another seat is to make a move whose card this one will not see."""
        legal = self.deal.legal_moves()
        return bool(legal) and self.deal.visibility.is_secret(self.deal.state.public, legal[0])

    def secret_readings(self) -> dict[Move, list[int]]:
        """How the secret move that is due can look to the seat, and with which cards."""
        found: dict[Move, list[int]] = {}
        for card in self.setup.pack.cards:
            move = self.setup.move(self.deal.state.public, card, self.deal.seat)
            found.setdefault(move, []).append(card)
        return found

    def make_secret_move(self, words: Words = (), seat: int | None = None) -> Words:
        """Make it whether or not `words` begin with it, and return those that are left."""
        deal = self.deal
        public = deal.state.public
        step = deal.moves_made
        card, length = self._match_secret_move(words, seat)
        readings = self.secret_readings()
        seen = next(iter(readings))._replace(signal="")
        barred: set[int] = set()
        for reading, cards in readings.items():
            if reading.signal and words[length : length + 1] == (f"({reading.signal})",):
                seen, barred = reading, {*self.setup.pack.cards} - {*cards}
                length += 1
                break
        move = observed_move(int(public.turn), [int(public.phase)], card, barred)
        if card in barred or not self._try(move, FIT_TRIES):
            named = None if card == UNSEEN else card
            raise RecordError(self._impossible_move(named, seat))
        told = seen if card == UNSEEN else self.setup.move(public, card)
        self.secret_moves = {**self.secret_moves, step: told}
        self.written_secrets |= {step} if length else set()
        return words[length:]

    def _match_secret_move(self, words: Words, seat: int | None) -> tuple[int, int]:
        """Its card or UNSEEN, and how many of the words tell of it."""
        deal = self.deal
        pack = self.setup.pack
        mover = int(deal.state.public.turn)
        if seat not in (None, mover):
            return UNSEEN, 0
        verb = words_of(self.setup.move(deal.state.public, deal.legal_moves()[0]).verb, pack)
        length = len(verb) if words[: len(verb)] == verb else 0
        word = words[length] if length < len(words) else ""
        if word in pack.names:
            card = pack.names.index(word)
            if seat is None and card in cards_held(self.setup.game, deal.state, deal.seat):
                return UNSEEN, 0  # the words are the seat's own move, which comes later
            if length or seat == mover or self._has_just_told_secret(mover):
                return card, length + 1
        return UNSEEN, length + (word == UNSEEN_CARD)

    def _has_just_told_secret(self, mover: int) -> bool:
        """Whether a card alone goes on with this seat's secret move, as in "discard 8s 9c"."""
        step = self.deal.moves_made - 1
        if step not in self.written_secrets or self.deal.last_mover() != mover:
            return False
        return self.entry_of_move[step] == self._entry or not self.secret_moves[step].is_unseen

    def _make_open_move(
        self, words: Words, verb: Words, seat: int | None, tries: int
    ) -> MoveMatch | None:
        """Make the move that the words begin with, if a deal is found that allows it."""
        setup = self.setup
        public = self.deal.state.public
        # Nearly always it suits this deal, or is a card that this deal has put in another place.
        legal = names_of(setup, public, self.deal.legal_moves())
        match = match_move(legal, words, verb, setup.pack)
        match = match or match_any_move(setup, public, words, verb)
        if match and seat in (None, public.turn):
            phases = phases_of(setup, public, match, words, verb)
            if self._try(observed_move(seat, phases, match.move), QUICK_TRIES):
                return match
        for reading, phases in all_readings(setup, public, words, verb).items():
            if self._try(observed_move(seat, phases, reading.move), tries):
                return reading
        return None

    def _forced_moves(self, may_guess: bool) -> Iterator[Step]:
        """Moves that may have been left out, since they were the only ones.

        Unless it `may_guess`, that is a pass, or the only move in every deal that is tried.
        """
        deal = self.deal
        fits = [deal.fit]
        if deal.state.public.turn != deal.seat:
            fits += islice(deal.other_fits(), OTHER_DEALS)
        choices = [(int(fit.state.public.turn), *deal.legal_moves(fit)) for fit in fits]
        for fit, (turn, *legal) in zip(fits, choices, strict=True):
            unseen = {*self.setup.pack.cards} - cards_seen(self.setup.game, fit.state, deal.seat)
            if len(legal) != 1:
                continue
            move = self.setup.move(fit.state.public, legal[0])
            is_sure = move.is_pass or len({*choices}) == 1
            if not (move.card and legal[0] in unseen) and (may_guess or is_sure):
                yield observed_move(turn, [move.phase], legal[0])

    def make_forced_move(self, may_guess: bool) -> bool:
        step = next(self._forced_moves(may_guess), None)
        return step is not None and self._try(step, FIT_TRIES)

    def due(self) -> Due:
        public = self.deal.state.public
        if public.turn not in (OVER, self.deal.seat):
            return Due(int(public.turn), None)
        return Due(int(public.turn), self.setup.moves(public, self.deal.legal_moves()))

    def _card_named(self, words: Words, verb: Words) -> int | None:
        readings = all_readings(self.setup, self.deal.state.public, words, verb)
        last_word = words[next(iter(readings)).length - 1] if readings else words[-1]
        names = self.setup.pack.names
        return names.index(last_word) if last_word in names else None

    def _impossible_move(self, card: int | None, seat: int | None) -> ImpossibleMove:
        """The working deal may give the turn to one of several seats, so each is tried first."""
        if seat is not None and seat != self.deal.state.public.turn:
            self.deal.try_to_stop(seat, None, QUICK_TRIES)
        due = self.due()
        if card is None or due.turn == OVER or seat not in (None, due.turn):
            return ImpossibleMove(due, None, seat)
        obstacle = obstacle_to_holding(self.deal, self.history, self.entry_of_move, due.turn, card)
        return ImpossibleMove(due, obstacle, seat)

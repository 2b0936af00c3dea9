"""A whole deal that fits one seat's record so far, and is dealt again whenever it stops fitting.

So a record is checked by the game's own rules, and nothing here knows of any game. The cards that
are made up to fill the gaps are never shown.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

from simlib.core import wide
from simlib.core.chance import LOG
from simlib.core.state import OVER, AnyState
from simlib.engine.view import View
from simlib.history.hand import History, Transition, after_move
from simlib.history.observer import Visibility
from simlib.history.record import HandRecord
from simlib.history.record_errors import (
    ImpossibleCards,
    MissingCards,
    MissingShownCards,
    RecordError,
    TooManyCards,
    TooManyMoves,
)
from simlib.inference.constraints import AT_DEAL, NOW, UNSEEN
from simlib.inference.deal_sampler import DealSampler, FittedGuess, observed_move

_MOST_MOVES = 5000
_MOST_DEALS = 200  # that are tried in any search for another
_SHUFFLING = 150  # steps of the chain between one such deal and the next


class WorkingDeal:
    """It begins at the deal, and takes the record's later cards as the moves bring them."""

    def __init__(self, record: HandRecord) -> None:
        assert record.seat is not None
        self.setup = record.setup
        self.seat = record.seat
        self.visibility = Visibility(self.setup.game, self.seat)
        self.cards_to_come = list(record.cards)
        self._sampler = DealSampler.before_the_deal(
            self.setup, record.public_before_deal(), self.seat
        )
        self._sampler.constraints.recycled = True  # for all that is known yet
        for slot, card in enumerate(chain(*record.hands)):
            if card is not None:
                self._sampler.pin(slot, card)
        self._deal()

    @property
    def state(self) -> AnyState:
        return self.fit.state

    @property
    def moves_made(self) -> int:
        return len(self._sampler.steps)

    def history(self, fit: FittedGuess | None = None) -> History:
        """Of this deal, or of another that fits."""
        return self._sampler.history(self.setup, fit or self.fit)

    def legal_moves(self, fit: FittedGuess | None = None) -> list[int]:
        """In this deal, or in another that fits."""
        state = (fit or self.fit).state
        public = state.public
        if public.turn == OVER:
            return []
        return wide.members(self.setup.game.play.legal(public, state.private[public.turn]))

    def transition(self, number: int) -> Transition:
        """Of one of the moves made, counting from 0."""
        before = self._sampler.state_after(self.fit, number)
        move = int(self._sampler.moves(self.fit)[number])
        return Transition(before, move, after_move(self.setup.game, before, move))

    def last_mover(self) -> int | None:
        if not self.moves_made:
            return None
        return int(self.transition(self.moves_made - 1).before.public.turn)

    def is_move_unseen(self, number: int) -> bool:
        return bool(self._sampler.steps["move"][number] == UNSEEN)

    def made_up_cards_shown(self, made: Transition) -> dict[int, int]:
        """By slot, the cards that a move shows the seat and that the record has not yet given."""
        return Visibility(self.setup.game, self.seat).at_move(made, self._sampler.is_pinned)

    def _deal(self) -> None:
        """Find a deal that shows the seat just what the record says."""
        in_hands = int(self._sampler.constraints.slots)
        for key in range(_MOST_DEALS):
            self._refit(key, None)
            shown = self.visibility.cards_seen_in_deal(self.history().dealt)
            unwritten = [slot for slot in shown if not self._sampler.is_pinned(slot)]
            if all(slot >= in_hands for slot in unwritten):
                self._pin_next_cards(unwritten)
                self._sampler.require(AT_DEAL, View.of(self.state, self.seat), ())
                self._refit(key, self.fit)
                return
        raise RecordError(MissingShownCards())

    def _refit(self, key: int, start: FittedGuess | None, new_cards: Sequence[int] = ()) -> None:
        if not (fit := self._sampler.fit(key, start.guess if start else None)):
            raise RecordError(ImpossibleCards(new_cards))
        self.fit: FittedGuess = fit

    def _pin_next_cards(self, slots: list[int]) -> None:
        """Give the next of the record's cards to the slots that the seat now sees."""
        if not slots:
            return
        if (short := len(slots) - len(self.cards_to_come)) > 0:
            raise RecordError(MissingCards(short))
        if max(slots) >= LOG:
            raise RecordError(TooManyCards(LOG))
        cards = [self.cards_to_come.pop(0) for _ in slots]
        for slot, card in zip(slots, cards, strict=True):
            self._sampler.pin(slot, card)
        self._refit(0, self.fit, cards)

    def _pin_cards_shown(self, number: int, only_certain: bool = False) -> None:
        """Take from the record the cards that one of the moves showed the seat.

        Whether another seat's draw is seen can depend on the card, which only his next move tells.
        Until then, only the cards that lie face up are certain.
        """
        if number < 0:
            return
        made = self.transition(number)
        shown = self.visibility.at_move(made, self._sampler.is_pinned)
        if only_certain and made.before.public.turn != self.seat:
            face_up = wide.members(made.after.public.face_up)
            shown = {slot: card for slot, card in shown.items() if card in face_up}
        self._pin_next_cards(list(shown))

    def pin_last_cards(self) -> None:
        """No move will follow, so take all the cards that the last one showed."""
        self._pin_cards_shown(self.moves_made - 1)

    def _with_move(self, seat: int | None, phases: Sequence[int], move: int) -> DealSampler:
        longer = self._sampler.copy()
        longer.add([observed_move(seat, phases, move)])
        return longer

    def allows_move(self, seat: int, phase: int, move: int, tries: int) -> bool:
        """Whether a deal is found in which this comes next. Nothing is changed."""
        return self._with_move(seat, [phase], move).fit(0, self.fit.guess, tries) is not None

    def try_move(self, seat: int | None, phases: Sequence[int], move: int, tries: int) -> bool:
        """Make a move, by any seat if it is None, if a deal is found that allows it."""
        longer = self._with_move(seat, phases, move)
        if not (fit := longer.fit(len(longer.steps), self.fit.guess, tries)):
            return False
        if len(longer.steps) > _MOST_MOVES:
            raise RecordError(TooManyMoves(_MOST_MOVES))
        self._sampler = longer
        self.fit = fit
        self._pin_cards_shown(self.moves_made - 2)
        self._pin_cards_shown(self.moves_made - 1, only_certain=True)
        return True

    def _with_turn(self, turn: int, phase: int | None) -> DealSampler:
        sampler = self._sampler.copy()
        view = View.of(self.state, self.seat)
        view.public.turn = turn
        view.public.phase = phase or 0
        sampler.require(NOW, view, ["turn"] if phase is None else ["turn", "phase"], only=True)
        return sampler

    def fit_with_turn(self, turn: int, phase: int | None, tries: int) -> FittedGuess | None:
        """A deal in which the moves lead to this turn, and any phase given. Nothing is changed."""
        return self._with_turn(turn, phase).fit(0, self.fit.guess, tries)

    def try_to_stop(self, turn: int, phase: int | None, tries: int) -> bool:
        """Keep from now on to the deals that lead to this turn, if one is found."""
        sampler = self._with_turn(turn, phase)
        if not (fit := sampler.fit(0, self.fit.guess, tries)):
            return False
        self._sampler = sampler
        self.fit = fit
        return True

    def other_fits(self) -> Iterator[FittedGuess]:
        """Other deals that fit the record so far, at random."""
        walker = self.fit._replace(guess=self.fit.guess.copy())
        for key in range(_MOST_DEALS):
            self._sampler.walk(walker, None, key, _SHUFFLING)
            if fit := self._sampler.fit(key, walker.guess, 0):
                yield fit

"""A whole deal that fits one seat's record so far, and is dealt again whenever it stops fitting.

So a record is checked by the game's own rules, and nothing here knows of any game. The cards that
are made up to fill the gaps are never shown.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations

import numpy as np

from simlib.core import wide
from simlib.core.chance import LOG
from simlib.core.state import OVER, AnyState
from simlib.engine.view import View
from simlib.history.hand import History, Transition, after_move, cards_seen, draws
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
from simlib.inference.constraints import ANY_CARD, AT_DEAL, EVERY, NOW, PINNED, UNSEEN
from simlib.inference.deal_sampler import (
    FIT_TRIES,
    DealSampler,
    FittedGuess,
    Step,
    observed_move,
)

QUICK_TRIES = 3000
_MOST_MOVES = 5000
_MOST_DEALS = 200  # that are tried in any search for another
_SHUFFLING = 150  # steps of the chain between one such deal and the next
_RESTARTS = 4  # in a long search

Stop = tuple[int, int]  # a turn and a phase; the phase is 0 once the hand is over


def _stop_of(fit: FittedGuess) -> Stop:
    public = fit.state.public
    return int(public.turn), 0 if public.turn == OVER else int(public.phase)


def _slots_drawn_again(drawn: np.ndarray) -> set[int]:
    first_slots = np.unique(drawn, return_index=True)[1]
    return {*range(len(drawn))} - {*first_slots.tolist()}


class WorkingDeal:
    """It begins at the deal, and takes the record's later cards as the moves bring them.

    Its parts are replaced and never changed, so `copy.copy` gives a deal that goes its own way.
    """

    def __init__(self, record: HandRecord) -> None:
        assert record.seat is not None
        self.setup = record.setup
        self.seat = record.seat
        self.visibility = Visibility(self.setup.game, self.seat)
        self.cards = record.cards
        self.cards_taken = 0
        self._sampler = DealSampler.before_the_deal(
            self.setup, record.public_before_deal(), self.seat
        )
        self._sampler.constraints.is_focused = True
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

    @property
    def cards_to_come(self) -> Sequence[int]:
        return self.cards[self.cards_taken :]

    @property
    def seen(self) -> set[int]:
        return cards_seen(self.setup.game, self.state, self.seat)

    @property
    def has_redrawn(self) -> bool:
        """Whether chance has picked a card that it had given before, as after a reshuffle."""
        return bool(_slots_drawn_again(self.fit.guess[: self.fit.constraints.slots]))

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

    def transition(self, number: int, fit: FittedGuess | None = None) -> Transition:
        """Of one of the moves made, counting from 0."""
        fit = fit or self.fit
        before = self._sampler.state_after(fit, number)
        move = int(self._sampler.moves(fit)[number])
        return Transition(before, move, after_move(self.setup.game, before, move))

    def last_transition(self, fit: FittedGuess | None = None) -> Transition:
        return self.transition(self.moves_made - 1, fit)

    def last_mover(self) -> int | None:
        if not self.moves_made:
            return None
        return int(self._sampler.state_after(self.fit, self.moves_made - 1).public.turn)

    def unseen_moves(self, fit: FittedGuess | None = None) -> dict[int, int]:
        """By their number in the hand, the moves that are made up."""
        moves = self._sampler.moves(fit or self.fit)
        steps = np.flatnonzero(self._sampler.steps["move"] == UNSEEN)
        return {int(step): int(moves[step]) for step in steps}

    def made_up_cards_shown(self, made: Transition) -> dict[int, int]:
        """By slot, the cards that a move shows the seat and that the record has not yet given."""
        return self.visibility.at_move(made, self._sampler.is_pinned)

    def draws_unseen_card(self, made: Transition) -> bool:
        return not all(map(self._sampler.is_pinned, draws(made.before, made.after)))

    def _search(self, sampler: DealSampler, tries: int) -> FittedGuess | None:
        """For a deal near this one. A long search starts again, in case it has gone astray."""
        if fit := sampler.fit(len(sampler.steps), self.fit.guess, 0):
            return fit
        sampler.constraints.recycled = self.has_redrawn
        sampler.constraints.unseen = wide.mask_of({*self.setup.pack.cards} - self.seen)
        starts = _RESTARTS if tries > QUICK_TRIES else 1
        for start in range(starts):
            key = len(sampler.steps) + start * _MOST_MOVES
            if fit := sampler.fit(key, self.fit.guess, tries // starts):
                return fit
        return None

    def _adopt(self, sampler: DealSampler, tries: int) -> bool:
        """Keep to these constraints from now on, if a deal is found that fits them."""
        if not (fit := self._search(sampler, tries)):
            return False
        self._sampler = sampler
        self.fit: FittedGuess = fit
        return True

    def _adopt_guess(self, sampler: DealSampler, guess: np.ndarray) -> bool:
        """Keep to these constraints from now on, if the guess fits them with no search."""
        if found := sampler.fit(0, guess, 0):
            self._sampler, self.fit = sampler, found
        return found is not None

    def _deal(self) -> None:
        """Find a deal that shows the seat just what the record says."""
        in_hands = int(self._sampler.constraints.slots)
        for key in range(_MOST_DEALS):
            if not (fit := self._sampler.fit(key)):
                raise RecordError(ImpossibleCards([]))
            self.fit = fit
            shown = self.visibility.cards_seen_in_deal(self.history().dealt)
            unwritten = [slot for slot in shown if not self._sampler.is_pinned(slot)]
            if all(slot >= in_hands for slot in unwritten):
                self._pin_next_cards(unwritten, None)
                self._sampler.require(AT_DEAL, View.of(self.state, self.seat), ())
                self._adopt(self._sampler, 0)
                return
        raise RecordError(MissingShownCards())

    def _pin_next_cards(self, slots: list[int], made: Transition | None) -> None:
        """Give the next of the record's cards to the slots that the seat now sees."""
        if max(slots, default=0) >= LOG:
            raise RecordError(TooManyCards(LOG))
        given = self.cards_to_come[: len(slots)]
        for slot, card in zip(slots, given, strict=False):
            sampler = self._sampler.copy()
            sampler.pin(slot, card)
            is_placed = made and card in cards_seen(self.setup.game, made.before, self.seat)
            if not self._adopt(sampler, QUICK_TRIES if is_placed else FIT_TRIES):
                raise RecordError(ImpossibleCards([card]))
            self.cards_taken += 1
        if short := len(slots) - len(given):
            is_drawn = made and (made.before.public.face_up == made.after.public.face_up).all()
            drawer = int(made.before.public.turn) if made and is_drawn else None
            raise RecordError(MissingCards(short, drawer))

    def _pin_cards_shown(self, number: int, only_certain: bool = False) -> None:
        """Take from the record the cards that one of the moves showed the seat.

        Whether another seat's draw is seen can depend on the card, which only his next move tells.
        Until then, only the cards that lie face up are certain.
        """
        if number < 0:
            return
        made = self.transition(number)
        shown = self.made_up_cards_shown(made)
        if only_certain and made.before.public.turn != self.seat:
            face_up = wide.members(made.after.public.face_up)
            shown = {slot: card for slot, card in shown.items() if card in face_up}
        self._pin_next_cards(list(shown), made)

    def pin_last_cards(self) -> None:
        """No move will follow, so take all the cards that the last one showed."""
        self._pin_cards_shown(self.moves_made - 1)

    def _with_step(self, step: Step) -> DealSampler:
        longer = self._sampler.copy()
        longer.add([step])
        return longer

    def further_move(self, seat: int, phase: int, known: Iterable[int], tries: int) -> int | None:
        """A move that some deal allows next, other than the `known` ones. Nothing is changed."""
        longer = self._with_step(observed_move(seat, [phase], UNSEEN, known))
        fit = self._search(longer, tries)
        return int(longer.moves(fit)[-1]) if fit else None

    def try_move(self, step: Step, tries: int) -> bool:
        """Make an `observed_move`, if a deal is found that allows it."""
        if self.moves_made >= _MOST_MOVES:
            raise RecordError(TooManyMoves(_MOST_MOVES))
        if not self._adopt(self._with_step(step), tries):
            return False
        self._pin_cards_shown(self.moves_made - 2)
        self._pin_cards_shown(self.moves_made - 1, only_certain=True)
        return True

    def may_hold(self, seat: int, card: int, moves: int) -> bool:
        """Whether a deal is found in which the seat holds the card after so many of the moves."""
        sampler = self._sampler.copy()
        sampler.steps = sampler.steps[:moves]
        sampler.views[NOW] = 0
        sampler.constraints.held[seat] = wide.mask_of([card])
        return self._search(sampler, 4 * QUICK_TRIES) is not None

    def _avoiding(self, stops: Iterable[Stop]) -> DealSampler:
        sampler = self._sampler.copy()
        for turn, phase in stops:
            sampler.constraints.excluded[turn - OVER] |= EVERY if turn == OVER else 1 << phase
        return sampler

    def try_to_avoid(self, stops: Iterable[Stop]) -> bool:
        """Keep to the deals in which the moves lead to none of these."""
        return self._adopt(self._avoiding(stops), QUICK_TRIES)

    def fits_by_stop(self) -> dict[Stop, FittedGuess]:
        """A deal for each turn and phase that the moves are found to lead to."""
        found = {_stop_of(self.fit): self.fit}
        while fit := self._search(self._avoiding(found), QUICK_TRIES):
            found[_stop_of(fit)] = fit
        return found

    def try_to_stop(
        self, turn: int, phase: int | None, tries: int, held: Sequence[Iterable[int]] = ()
    ) -> bool:
        """Keep to the deals that lead to this turn, any phase given, and by seat `held` cards."""
        sampler = self._sampler.copy()
        view = View.of(self.state, self.seat)
        view.public.turn = turn
        view.public.phase = phase or 0
        sampler.require(NOW, view, ["turn"] if phase is None else ["turn", "phase"], only=True)
        for seat, cards in enumerate(held):
            sampler.constraints.held[seat] = wide.mask_of(cards)
        return self._adopt(sampler, tries)

    def try_result(self, result: Sequence[int], tries: int, guesses: Iterable[np.ndarray]) -> bool:
        """Keep to the deals that end with these points. If a search finds none, try `guesses`."""
        sampler = self._sampler.copy()
        sampler.constraints.has_result = True
        sampler.constraints.result[: len(result)] = result
        if self._adopt(sampler, tries):
            return True
        return any(self._adopt_guess(sampler, guess) for guess in guesses)

    def _open_places(self) -> np.ndarray:
        """A mask of the places in a guess that are made up: slots, and then moves."""
        sampler = self._sampler
        return np.append(sampler.constraints.owners != PINNED, sampler.steps["move"] == UNSEEN)

    def every_exchange(
        self, fit: FittedGuess, made_up: set[int], choices: set[int]
    ) -> Iterator[np.ndarray]:
        """The guess of `fit`, with each set of the `choices` in place of the `made_up` cards."""
        is_open = self._open_places()
        places = {card: np.flatnonzero(is_open & (fit.guess == card)) for card in choices | made_up}
        for cards in map(set, combinations(sorted(choices), len(made_up))):
            guess = fit.guess.copy()
            for one, other in zip(sorted(made_up - cards), sorted(cards - made_up), strict=True):
                guess[places[one]], guess[places[other]] = other, one
            yield guess

    def fit_with_other_result(self) -> FittedGuess | None:
        """A deal that ends with other points than this one, however rare that is."""
        sampler = self._sampler.copy()
        sampler.constraints.avoids_result = True
        sampler.constraints.result = self.state.public.score
        return self._search(sampler, QUICK_TRIES)

    def try_exchange(self, fit: FittedGuess, pairs: Iterable[tuple[int, int]]) -> bool:
        """Take `fit` with each pair of cards in each other's places, and pin the second of each."""
        sampler = self._sampler.copy()
        guess = fit.guess.copy()
        is_open = self._open_places()
        for made_up, real in pairs:
            to_real, from_real = is_open & (guess == made_up), is_open & (guess == real)
            guess[from_real], guess[to_real] = made_up, real
            for slot in np.flatnonzero(to_real[:LOG]).tolist():
                sampler.pin(slot, real)
            sampler.steps["move"][to_real[LOG:]] = real
        for slot in _slots_drawn_again(guess[: fit.constraints.slots]):
            sampler.pin(slot, guess[slot])
        return self._adopt_guess(sampler, guess)

    def redrawn_fits(self) -> Iterator[FittedGuess]:
        """This deal, and then the same with other luck wherever chance picked a card again."""
        yield self.fit
        guess = self.fit.guess.copy()
        slots = _slots_drawn_again(guess[: self.fit.constraints.slots])
        guess[sorted(slots)] = ANY_CARD
        for key in range(_MOST_DEALS if slots else 0):
            if fit := self._sampler.fit(key, guess, 0):
                yield fit

    def other_fits(self) -> Iterator[FittedGuess]:
        """Other deals that fit the record so far, at random."""
        sampler = self._sampler.copy()
        unseen = {*self.setup.pack.cards} - self.seen
        if not unseen:
            return
        sampler.constraints.recycled = self.has_redrawn
        sampler.constraints.unseen = wide.mask_of(unseen)
        fit = sampler.fit(0, self.fit.guess, 0)
        assert fit
        for key in range(_MOST_DEALS):
            walker = fit._replace(guess=fit.guess.copy())
            sampler.walk(walker, None, key, _SHUFFLING)
            # The walk does not heed what was signalled or shown, so its deal may need mending.
            fit = sampler.fit(key, walker.guess, QUICK_TRIES) or fit
            yield fit

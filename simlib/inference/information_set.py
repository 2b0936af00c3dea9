"""All that one seat knows, from a position or from a record."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from simlib.core.cards import NO_CARD
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.sheet import Past
from simlib.core.state import OVER
from simlib.engine.view import View
from simlib.history.hand import cards_held
from simlib.history.observer import Observer
from simlib.history.position import read_position_and_past
from simlib.history.record_file import is_record
from simlib.inference.assumed_play import AssumedPlay
from simlib.inference.constraints import NOW, UNSEEN
from simlib.inference.deal_sampler import DealSampler, FittedGuess, observed_move
from simlib.inference.record_reader import read_record
from simlib.inputs.toml import TomlDocument

_MOVES_A_TURN = 24  # at most, in a first round that is worked out from its end
_FIRST_ROUND_FITS, _FIRST_ROUND_TRIES, _WEIGHING = 4, 25_000, 400


@dataclass(frozen=True, eq=False)
class InformationSet:
    """A view, and whatever is known of the moves that led to it."""

    setup: Setup
    view: View
    observed: DealSampler | None = None
    past: Past | None = None
    is_recorded: bool = False

    @classmethod
    def of_observer(cls, setup: Setup, observer: Observer) -> "InformationSet":
        return cls(setup, observer.view, DealSampler.of_observer(observer), is_recorded=True)

    @classmethod
    def read(cls, setup: Setup, document: TomlDocument) -> "InformationSet":
        """Read a position or a record. A whole deal that names no seat is seen by the mover."""
        if not is_record(setup, document):
            view, past = read_position_and_past(setup, document)
            return cls(setup, view, past=past)
        recorded = read_record(setup, document)
        if (turn := int(recorded.history.state.public.turn)) == OVER:
            raise document.error("moves", "this hand is over: go through it with replay --position")
        seat = turn if recorded.seat is None else recorded.seat
        return cls.of_observer(setup, Observer(recorded.history, seat))

    @property
    def seat(self) -> int:
        return int(self.view.private.seat)

    @cached_property
    def seen(self) -> set[int]:
        return set(self.setup.game.narration.seen(*self.view))

    @property
    def is_fresh(self) -> bool:
        """Whether there is nothing to infer: no card is hidden, or nobody else has moved."""
        if self.seen >= {*self.setup.pack.cards}:
            return True
        if sampler := self.observed or self._sampler_from_position:
            return not sampler.tells_anything
        return bool(self.view.public.turns == 0 and self.view.public.turn == self.seat)

    def _base_sampler(self, own: list[int]) -> DealSampler:
        """A sampler whose guesses must give the view, with the seat's `own` cards in any order."""
        setup, public = self.setup, self.view.public
        opening = setup.blank_state(bool(public.in_match)).public
        opening.standing, opening.hand_number = public.standing, public.hand_number
        sampler = DealSampler.before_the_deal(setup, opening, self.seat)
        first = [0, *accumulate(setup.game.hand_sizes(setup.rules, setup.players))][self.seat]
        sampler.constraints.cards[first : first + len(own)] = own
        unstated = getattr(setup.game.advice and setup.game.advice.position, "UNSTATED", ())
        sampler.require(NOW, self.view, ["face_up", *unstated])
        return sampler

    @cached_property
    def _sampler_from_position(self) -> DealSampler | None:
        if (past := self.past) is None:
            return None
        sampler = self._base_sampler(past.own)
        constraints = sampler.constraints
        in_hands = int(sampler.constraints.slots)
        for slot, card in past.shown.items():
            holder = np.flatnonzero(constraints.cards[:in_hands] == card)
            constraints.cards[holder] = constraints.cards[
                slot
            ]  # it is the seat's own, and now has a place
            sampler.pin(slot, card)
        for slot, card in enumerate(past.later, in_hands):
            constraints.slots = slot + 1
            if card != NO_CARD:
                sampler.pin(slot, card)
        if past.recycled:
            constraints.recycled = True
            for slot in np.flatnonzero(np.isin(constraints.cards[:in_hands], past.own)).tolist():
                sampler.pin(slot, constraints.cards[slot])
        sampler.add(
            [observed_move(seat, None, UNSEEN if m == NO_CARD else m) for seat, m in past.moves]
        )
        sampler.narrow(self.seen)
        return sampler

    @cached_property
    def _first_rounds(self) -> list[tuple[DealSampler, FittedGuess]]:
        """Guess ways in which the earlier seats' first turns could have led to this view."""
        setup, public = self.setup, self.view.public
        state = setup.blank_state()
        state.public, state.private[self.seat] = self.view
        own = sorted(cards_held(setup.game, state, self.seat))
        dealt = setup.game.hand_sizes(setup.rules, setup.players)[self.seat]
        if not 0 < public.turns < setup.players or len(own) != dealt:
            return []
        loose = self._base_sampler(own)
        found = {}
        loose.constraints.open_ended, loose.constraints.turns = True, public.turns
        loose.add([observed_move(None, None, UNSEEN)] * _MOVES_A_TURN * int(public.turns))
        loose.narrow(self.seen)
        for key in range(_FIRST_ROUND_FITS):
            if not (fit := loose.fit(key, tries=_FIRST_ROUND_TRIES * int(public.turns))):
                continue
            history = loose.history(setup, fit)
            constraints = clone(fit.constraints)
            constraints.open_ended = False
            sampler = replace(
                loose, constraints=constraints, steps=loose.steps[:0], spare=fit.guess
            )
            for before, move, _ in history:
                secret = setup.game.narration.is_secret(before.public, move)
                sampler.add(
                    [observed_move(int(before.public.turn), None, UNSEEN if secret else move)]
                )
            if exact := sampler.fit(key, fit.guess):
                found[sampler.steps.tobytes()] = sampler, exact
        return list(found.values())

    @cached_property
    def _fitting_sampler(self) -> DealSampler | None:
        sampler = self.observed or self._sampler_from_position
        fit = sampler and sampler.fit(0)
        return replace(sampler, spare=fit.guess) if sampler and fit else None

    @property
    def has_history(self) -> bool:
        """Whether the moves that led here are known, or can be worked out."""
        return bool(self._fitting_sampler if self.is_recorded or self.past else self._first_rounds)

    def sampler(self, assumed: AssumedPlay) -> DealSampler | None:
        """The sampler to infer with, or None if there is no history.

        Where a first round could have gone several ways, it takes the one that is likeliest.
        """
        if self._fitting_sampler or not self.has_history:
            return self._fitting_sampler
        misfits = [
            sampler.walk(fit._replace(guess=fit.guess.copy()), assumed, 0, _WEIGHING)[1]
            for sampler, fit in self._first_rounds
        ]
        return self._first_rounds[int(np.argmin(misfits))][0]

"""Finding and sampling the deals that fit what one seat has seen, by way of the kernels."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from simlib.core import wide
from simlib.core.chance import LOG
from simlib.core.game import Game
from simlib.core.journal import MOST_MOVES
from simlib.core.records import at, clone, each_at, new
from simlib.core.setup import Setup
from simlib.core.state import MIND, AnyState
from simlib.engine.control import CONTROL
from simlib.engine.entry_points import shared
from simlib.engine.view import View
from simlib.history.hand import History, cards_seen, draws
from simlib.history.observer import Observer
from simlib.inference.assumed_play import AssumedPlay
from simlib.inference.constraints import (
    ANY_CARD,
    ANY_MOVE,
    AT_DEAL,
    CONSTRAINTS,
    EVERY,
    NOBODY,
    NOW,
    OBSERVED_MOVE,
    PINNED,
    UNSEEN,
    USUAL,
    Constraints,
    play_guess,
)
from simlib.inference.fitting import fit
from simlib.inference.likelihood import CHAIN_STATE
from simlib.inference.metropolis import run_chain
from simlib.inference.population import ANSWER, ANSWERS

FIT_TRIES = 200_000
_CHAIN_TRIES = 6_000


class FittedGuess(NamedTuple):
    """A guess that fits, with the state that it leads to."""

    guess: np.ndarray
    state: AnyState
    constraints: Constraints  # with the slots' owners filled in
    steps: int


Step = tuple[int, int, int, wide.Wide]


def observed_move(
    seat: int | None, phases: Iterable[int] | None, move: int, barred: Iterable[int] = ()
) -> Step:
    """The fields of an `ObservedMove`. None stands for any seat, or any phase."""
    kinds = EVERY if phases is None else sum(1 << phase for phase in set(phases))
    return EVERY if seat is None else 1 << seat, kinds, move, wide.mask_of(barred)


@dataclass
class DealSampler:
    """A seat's constraints and observed moves. `fit` finds a deal, and `walk` samples more."""

    game: Game
    opening: Any  # the public record before the deal
    views: np.ndarray  # AT_DEAL and NOW: the words of the view, and the bits of those that count
    constraints: Constraints
    steps: np.ndarray
    spare: np.ndarray | None = None  # a guess that fits, for a chain that cannot find its own

    @classmethod
    def before_the_deal(cls, setup: Setup, opening: Any, seat: int) -> "DealSampler":
        """A sampler with no constraints yet."""
        constraints = new(CONSTRAINTS)
        sizes = setup.game.hand_sizes(setup.rules, setup.players)
        constraints.seat, constraints.slots = seat, sum(sizes)
        constraints.cards[:], constraints.owners[:] = ANY_CARD, NOBODY
        constraints.owners[: constraints.slots] = np.repeat(range(setup.players), sizes)
        constraints.movable = constraints.unseen = wide.mask_of(setup.pack.cards)
        views = np.zeros((2, 2, len(View.of(setup.blank_state(), seat).tobytes()) // 8), np.int64)
        return cls(setup.game, clone(opening), views, constraints, np.zeros(0, OBSERVED_MOVE))

    @classmethod
    def of_observer(cls, observer: Observer) -> "DealSampler | None":
        """A sampler for all that a seat has seen, or None if the hand is too long."""
        drawn = list(draws(None, observer.state).values())
        if len(observer.steps) > MOST_MOVES or len(drawn) > LOG:
            return None
        sampler = cls.before_the_deal(observer.setup, observer.opening, observer.seat)
        sampler.require(AT_DEAL, observer.view_at_deal, ())
        for slot, card in observer.seen:
            sampler.pin(slot, card)
        sampler.add(
            [
                observed_move(seat, [phase], UNSEEN if move is None else move)
                for seat, phase, move in observer.steps
            ]
        )
        sampler.require(NOW, observer.view, observer.untold_fields)
        # The table knows both: how many cards were drawn, and whether some came round again.
        sampler.constraints.slots = len(drawn)
        sampler.constraints.recycled = len({*drawn}) < len(drawn)
        sampler.narrow(cards_seen(observer.game, observer.state, observer.seat))
        return sampler

    def copy(self) -> "DealSampler":
        parts = self.views.copy(), clone(self.constraints), self.steps.copy()
        return DealSampler(self.game, self.opening, *parts)

    def _linked(self, constraints: Constraints) -> Constraints:
        """A copy of `constraints` that points to this sampler's opening and views, for a kernel."""
        linked: Constraints = clone(constraints)
        linked.opening, linked.views = at(self.opening), self.views.ctypes.data
        return linked

    def add(self, steps: Sequence[Step]) -> None:
        self.steps = np.concatenate([self.steps, np.array(steps, OBSERVED_MOVE)])

    def pin(self, slot: int, card: int) -> None:
        """Fix the card in a slot."""
        self.constraints.cards[slot], self.constraints.owners[slot] = card, PINNED
        self.constraints.slots = max(self.constraints.slots, slot + 1)

    def is_pinned(self, slot: int) -> bool:
        return bool(self.constraints.owners[slot] == PINNED)

    def narrow(self, seen: Collection[int]) -> None:
        """Tell the searches which cards are worth moving, given those that the seat can place."""
        constraints = self.constraints
        if not constraints.recycled:
            constraints.movable = wide.mask_of(
                {*wide.members(constraints.movable)} - {*constraints.cards.tolist()}
            )
        constraints.unseen = wide.mask_of({*wide.members(constraints.movable)} - {*seen})

    def require(self, moment: int, view: View, fields: Collection[str], only: bool = False) -> None:
        """Require guesses to give this view at `moment`: all but `fields`, or `only` those."""
        masks = []
        for part in view:
            named = np.zeros(part.dtype.itemsize, bool)
            for name in {*fields} & {*part.dtype.names}:
                kind, offset = part.dtype.fields[name][:2]
                named[offset : offset + kind.itemsize] = True
            masks.append(np.where(named == only, 255, 0).astype(np.uint8))
        self.views[moment, 0] = np.frombuffer(view.tobytes(), np.int64)
        self.views[moment, 1] = np.concatenate(masks).view(np.int64)

    @property
    def tells_anything(self) -> bool:
        """Whether any card is hidden, and any move was not the seat's own."""
        others = self.steps["seats"] != 1 << self.constraints.seat
        hidden = self.constraints.owners[: self.constraints.slots] != PINNED
        return bool(hidden.any() and (others.any() or (self.steps["move"] == UNSEEN).any()))

    def fit(
        self, key: int, start: np.ndarray | None = None, tries: int = FIT_TRIES
    ) -> FittedGuess | None:
        """Search for a guess that fits, and give None if so many `tries` find none.

        `start` is a guess to begin from, which may have been made for fewer steps.
        """
        guess = np.full(LOG + len(self.steps), ANY_MOVE, np.int16)
        guess[:LOG] = ANY_CARD
        if start is not None:
            guess[: len(start)] = start[: len(guess)]
        state = new(self.game.layout.state_dtype)
        constraints = self._linked(self.constraints)
        engine = shared(self.game, fit)
        made = engine(at(state), constraints, self.steps, guess, guess.copy(), key, tries)
        return None if made < 0 else FittedGuess(guess, state, constraints, made)

    def moves(self, fit: FittedGuess) -> np.ndarray:
        """The hand's moves, with the guess's own in place of those that were not seen."""
        seen, guessed = self.steps["move"][: fit.steps], fit.guess[LOG : LOG + fit.steps] % USUAL
        return np.where(seen == UNSEEN, guessed, seen)

    def state_after(self, fit: FittedGuess, steps: int) -> AnyState:
        state: AnyState = new(self.game.layout.state_dtype)
        shared(self.game, play_guess)(
            at(state), self._linked(fit.constraints), fit.guess, self.moves(fit)[:steps]
        )
        return state

    def history(self, setup: Setup, fit: FittedGuess) -> History:
        """The hand that a guess makes, with made-up cards where the seat saw none."""
        dealt = self.state_after(fit, 0)
        dealt.hidden.chance.stacked = fit.constraints.slots
        return History(setup, clone(self.opening), dealt, tuple(self.moves(fit).tolist()))

    def start(self, key: int, last: np.ndarray | None = None) -> FittedGuess | None:
        """A guess for a chain to begin at: near its `last` guess, or anywhere."""
        fit = self.fit(key, last, _CHAIN_TRIES)
        return fit or (None if self.spare is None else self.fit(key, self.spare))

    def walk(
        self,
        start: FittedGuess,
        assumed: AssumedPlay | None,
        key: int,
        burn_in: int,
        thinning: int = 1,
        samples: int = 1,
        control: Any = None,
    ) -> tuple[np.ndarray, float]:
        """Run a chain from `start`, whose guess it changes in place.

        Gives the sampled states, and the last one's negative log-likelihood. With nothing
        `assumed`, every guess that fits is as likely as another.
        """
        chain = new(CHAIN_STATE)
        states = np.zeros(samples, self.game.layout.state_dtype)
        chain.stream = key
        chain.key = key + 1
        chain.burn_in = burn_in
        chain.thinning = thinning
        chain.weight = assumed is not None
        assumed = assumed or AssumedPlay(np.zeros(self.opening.players, MIND))
        if assumed.population is not None:
            chain.population = at(assumed.population)
        stop = new(CONTROL) if control is None else control
        arguments = (
            self._linked(start.constraints),
            self.steps,
            start.guess,
            start.guess.copy(),
            assumed.minds.copy(),
            np.zeros(ANSWERS if chain.population else 0, ANSWER),
            chain,
            stop,
        )
        shared(self.game, run_chain)(*arguments, each_at(states))
        return states, float(chain.negative_log_likelihood)

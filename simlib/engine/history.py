"""A hand as it was really played, and what one seat saw of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from simlib.compiler.kernels import kernel
from simlib.core import wide
from simlib.core.chance import LOG
from simlib.core.game import Game
from simlib.core.journal import MOST_MOVES
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.state import AnyState
from simlib.core.wide import Wide
from simlib.engine import contract
from simlib.engine.clues import AT_DEAL, NOW, UNSEEN
from simlib.engine.evidence import Evidence, FittedGuess, step
from simlib.engine.positions import View


class MadeMove(NamedTuple):
    before: AnyState
    move: int
    after: AnyState


def after_move(game: Game, state: AnyState, move: int) -> AnyState:
    after: AnyState = clone(state)
    game.play.play(after, move)
    return after


def cards_held(game: Game, state: AnyState, seat: int) -> set[int]:
    return set(wide.members(game.play.held(state, seat)))


def cards_seen(game: Game, state: AnyState, seat: int) -> set[int]:
    return set(game.narration.seen(state.public, state.private[seat]))


def draws(before: AnyState | None, after: AnyState) -> dict[int, int]:
    """The cards that came by chance between two states, by slot. None is before the deal."""
    first, chance = 0 if before is None else before.hidden.chance.drawn, after.hidden.chance
    log = chance.log.tolist()
    return {slot: log[slot % LOG] for slot in range(first, chance.drawn)}


@kernel
def _changes(before: AnyState, after: AnyState, seat: int) -> tuple[int, int, Wide]:
    """The draws before a move and after it, and the cards that a seat gained by it."""
    gained = wide.minus(contract.held(after, seat), contract.held(before, seat))
    return before.hidden.chance.drawn, after.hidden.chance.drawn, gained


@dataclass(frozen=True, eq=False)
class History:
    """Chance is part of the state, so making the same moves again gives the same cards."""

    setup: Setup
    opening: Any  # the public record before the deal
    dealt: AnyState
    moves: tuple[int, ...] = ()

    @classmethod
    def of_fit(cls, setup: Setup, evidence: Evidence, fit: FittedGuess) -> "History":
        dealt = evidence.state_after(fit, 0)
        dealt.hidden.chance.stacked = fit.clues.slots
        return cls(setup, clone(fit.clues.opening), dealt, tuple(evidence.moves(fit).tolist()))

    def then(self, move: int) -> "History":
        return replace(self, moves=(*self.moves, move))

    def __iter__(self) -> Iterator[MadeMove]:
        state = self.dealt
        for move in self.moves:
            before, state = state, after_move(self.setup.game, state, move)
            yield MadeMove(before, move, state)

    @property
    def state(self) -> AnyState:
        state: AnyState = clone(self.dealt)
        for move in self.moves:
            self.setup.game.play.play(state, move)
        return state


class Sight:
    """Works out which slots' cards a seat comes to see, for any game."""

    def __init__(self, game: Game, seat: int) -> None:
        self.game, self.seat = game, seat
        self._named: dict[int, int] = {}  # by card: the draws made when a move last named it

    def is_secret(self, public: Any, move: int) -> bool:
        return public.turn != self.seat and self.game.narration.is_secret(public, move)

    def at_deal(self, dealt: AnyState) -> dict[int, int]:
        seen = cards_seen(self.game, dealt, self.seat)
        return {slot: card for slot, card in draws(None, dealt).items() if card in seen}

    def at_move(self, made: MadeMove, evidence: Evidence) -> dict[int, int]:
        """The slots whose cards this move shows, leaving out those that are already pinned."""
        before, move, after = made
        first, end, gained = contract.bound(self.game, _changes)(before, after, self.seat)
        if not self.is_secret(before.public, move):
            self._named[move] = first
        shown = {}
        # A card that lay face down can be picked up long after it was drawn.
        if gained != wide.EMPTY:
            cards = wide.members(gained)
            latest = {card: slot for slot, card in draws(None, after).items() if card in cards}
            shown = {slot: c for c, slot in latest.items() if self._named.get(c, 0) <= slot}
        if end > first:
            now = cards_seen(self.game, after, self.seat)
            for slot, card in draws(before, after).items():
                if card in now and slot not in shown and self._is_noticed(made, slot, card):
                    shown[slot] = card
        return {slot: shown[slot] for slot in sorted(shown) if not evidence.is_pinned(slot % LOG)}

    def _is_noticed(self, made: MadeMove, slot: int, came: int) -> bool:
        """A card that the seat had seen before is seen to come only if another would show."""
        before, move, after = made
        if came not in cards_seen(self.game, before, self.seat):
            return True
        drawn = draws(before, after)
        for card in self.game.pack(before.public.rules).cards:
            other = clone(before)
            other.hidden.chance.stacked = after.hidden.chance.drawn
            for place, same in (drawn | {slot: card}).items():
                other.hidden.chance.log[place % LOG] = same
            self.game.play.play(other, move)
            if draws(before, other)[slot] != came:
                return View.of(other, self.seat).tobytes() != View.of(after, self.seat).tobytes()
        return True


class Witness:
    """Follows a hand from one seat. What it gives out holds nothing that the seat did not see."""

    def __init__(self, history: History, seat: int) -> None:
        self.game, self.seat, self.state = history.setup.game, seat, history.dealt
        self._sight = Sight(self.game, seat)
        self._evidence = Evidence.before_the_deal(history.setup, history.opening, seat)
        self._evidence.require(AT_DEAL, View.of(self.state, seat), ())
        self._steps: list[tuple[int, int, int]] = []
        self.seen: list[tuple[int, int]] = []  # slots and their cards, in the order seen
        self._see(self._sight.at_deal(self.state))
        for move in history.moves:
            self.follow(move)

    def _see(self, shown: dict[int, int]) -> None:
        self.seen += shown.items()
        for slot, card in shown.items():
            if slot < LOG:
                self._evidence.pin(slot, card)

    def follow(self, move: int) -> None:
        made = MadeMove(self.state, move, after_move(self.game, self.state, move))
        public, self.state = made.before.public, made.after
        secret = self._sight.is_secret(public, move)
        self._steps.append(step(int(public.turn), [int(public.phase)], UNSEEN if secret else move))
        self._see(self._sight.at_move(made, self._evidence))

    @property
    def view(self) -> View:
        return View.of(self.state, self.seat)

    def evidence(self) -> Evidence | None:
        """None for a hand that is too long."""
        drawn = list(draws(None, self.state).values())
        if len(self._steps) > MOST_MOVES or len(drawn) > LOG:
            return None
        evidence = self._evidence.copy()
        evidence.add(self._steps)
        evidence.require(NOW, self.view, ())
        # The table knows both: how many cards were drawn, and whether some came round again.
        evidence.clues.slots = len(drawn)
        evidence.clues.recycled = len({*drawn}) < len(drawn)
        evidence.narrow(cards_seen(self.game, self.state, self.seat))
        return evidence

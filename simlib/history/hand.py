"""A hand as it was really played: its deal and its moves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from simlib.core import wide
from simlib.core.chance import LOG
from simlib.core.game import Game
from simlib.core.moves import Move
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.state import AnyState
from simlib.history.known import Known


class Transition(NamedTuple):
    """A move, with the states before and after it."""

    before: AnyState
    move: int
    after: AnyState


def after_move(game: Game, state: AnyState, move: int) -> AnyState:
    """A copy of the state, with the move made."""
    after: AnyState = clone(state)
    game.play.play(after, move)
    return after


def cards_held(game: Game, state: AnyState, seat: int) -> set[int]:
    return set(wide.members(game.play.held(state, seat)))


def cards_seen(game: Game, state: AnyState, seat: int) -> set[int]:
    return set(game.narration.seen(state.public, state.private[seat]))


def draws(before: AnyState | None, after: AnyState) -> dict[int, int]:
    """The cards that came by chance between two states, by slot. None is before the deal."""
    first = 0 if before is None else before.hidden.chance.drawn
    chance = after.hidden.chance
    log = chance.log.tolist()
    return {slot: log[slot % LOG] for slot in range(first, chance.drawn)}


@dataclass(frozen=True, eq=False)
class History:
    """A deal and the moves made since. Iterating replays them, as transitions.

    Chance is part of the state, so making the same moves again gives the same cards.
    """

    setup: Setup
    opening: Any  # the public record before the deal
    dealt: AnyState
    moves: tuple[int, ...] = ()
    known: Known | None = None  # if the cards that one seat did not see are made up

    @property
    def has_real_score(self) -> bool:
        """Whether the points at its end are fact, and not those of cards that are made up."""
        return not self.known or bool(self.known.ending and self.known.ending.has_result)

    @property
    def at_deal(self) -> "History":
        return replace(self, moves=())

    @property
    def last_transition(self) -> Transition:
        before = replace(self, moves=self.moves[:-1]).state
        return Transition(
            before, self.moves[-1], after_move(self.setup.game, before, self.moves[-1])
        )

    def move_as_known(self, step: int, made: Transition, seat: int | None) -> Move:
        """What a seat knows of the move that came after `step` others."""
        if self.known and step in self.known.secret_moves:
            return self.known.secret_moves[step]
        return self.setup.move(made.before.public, made.move, seat)

    def move_as_seen(self, step: int, made: Transition, seat: int) -> Move:
        """How it looked when it was made. A record gives a card that was only turned up later."""
        if self.known and step in self.known.turned_up:
            return self.setup.move(made.before.public, made.move, seat)
        return self.move_as_known(step, made, seat)

    def then(self, move: int) -> "History":
        """This history with one more move."""
        return replace(self, moves=(*self.moves, move))

    def __iter__(self) -> Iterator[Transition]:
        state = self.dealt
        for move in self.moves:
            before = state
            state = after_move(self.setup.game, state, move)
            yield Transition(before, move, state)

    @property
    def state(self) -> AnyState:
        state: AnyState = clone(self.dealt)
        for move in self.moves:
            self.setup.game.play.play(state, move)
        return state

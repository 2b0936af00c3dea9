"""A job says all that decides how each numbered hand or match is played."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from simlib import rulebook
from simlib.core import wide
from simlib.core.game import Game
from simlib.core.options import Setting
from simlib.core.packs import Written
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.state import MIND
from simlib.engine import contract, openings
from simlib.engine.loop import Status, play_units
from simlib.engine.positions import read_position
from simlib.engine.stepper import Stepper
from simlib.inputs.errors import InputError, StrategyError, about
from simlib.inputs.numbers import whole_number
from simlib.inputs.toml import TomlDocument
from simlib.runs.work import Halt, HaltedError
from simlib.strategies.adapter import plain_errors
from simlib.strategies.spec import StrategySpec

_BATCH_BYTES = 4_000_000

TableName = Literal["hands", "matches"]


class Rows(NamedTuple):
    """Consecutive units as the engine wrote them. Each array is by row, and then by player."""

    span: range
    hands: Any
    matches: Any  # empty in a run of hands
    cards: Any  # empty unless asked for
    decisions: int

    @property
    def nbytes(self) -> int:
        return int(self.hands.nbytes + self.matches.nbytes + self.cards.nbytes)

    def of_unit(self, unit: int) -> Any:
        """The rows of one unit's hands."""
        place = unit - self.span.start
        if not len(self.matches):
            return self.hands[place : place + 1]
        lengths = self.matches["hands"][: place + 1, 0]
        return self.hands[lengths[:-1].sum() : lengths.sum()]


def joined(batches: Sequence[Rows]) -> Rows:
    """Consecutive batches, copied into one."""
    spans, *arrays, decisions = zip(*batches, strict=True)
    hands, matches, cards = map(np.concatenate, arrays)
    return Rows(range(spans[0].start, spans[-1].stop), hands, matches, cards, sum(decisions))


class _Stage(NamedTuple):
    minds: Any
    opening: Any  # the public record before the first deal
    opener: int
    start: Any


@dataclass(frozen=True)
class Job:
    game_name: str
    rules: Mapping[str, Setting]
    specs: tuple[StrategySpec, ...]  # by player
    seed: int
    in_match: bool = False
    cards: bool = False  # whether rows have the cards
    holding: str = ""  # cards that `seat` is always dealt in the first hand
    seat: int = 0
    position: Mapping[str, Any] | None = None  # a position file's entries, to play on from
    salt: int = 0

    @classmethod
    def of_one_strategy(cls, setup: Setup, spec: StrategySpec, seed: int, in_match: bool) -> "Job":
        return cls(setup.game.name, setup.settings, (spec,) * setup.players, seed, in_match)

    def __reduce__(self) -> tuple[Any, ...]:
        return Job, tuple(getattr(self, field.name) for field in fields(self))

    @property
    def game(self) -> Game:
        return self.setup.game

    @property
    def players(self) -> int:
        return len(self.specs)

    @property
    def noun(self) -> TableName:
        return "matches" if self.in_match else "hands"

    @property
    def usual_hands(self) -> int:
        """A generous guess at the hands in a unit, which only sizes buffers."""
        return 16 if self.in_match else 1

    @cached_property
    def setup(self) -> Setup:
        return Setup.of(rulebook.find(self.game_name), self.rules, self.players)

    @cached_property
    def _stage(self) -> _Stage:
        game, opening = self.game, self.setup.blank_state(self.in_match).public
        opener, start = 0, openings.blank_start(game)
        if self.position is not None:
            public, private = read_position(self.setup, TomlDocument(self.position))
            public.in_match = self.in_match
            opening.standing, opening.hand_number = public.standing, public.hand_number
            opener, start = openings.from_view(game, public, private)
        elif self.holding:
            cards = self.setup.pack.read(self.holding)
            opener, start = openings.with_holding(self.setup, cards, self.seat)
        minds = np.zeros(self.players, MIND)
        for player, spec in enumerate(self.specs):
            minds[player] = spec.mind(game)
        return _Stage(minds, clone(opening), opener, start)

    @property
    def first_hand(self) -> int:
        """The number of the first hand of each match, which a position may set."""
        return 0 if self.position is None else int(self._stage.opening.hand_number)

    def _order(self, control: Any, span: range) -> None:
        control.seed, control.salt = self.seed, self.salt
        control.opener, control.first_hand = self._stage.opener, self.first_hand
        control.unit, control.end, control.hands, control.decisions = span.start, span.stop, 0, 0

    def stepper(self, unit: int) -> Stepper:
        """The table at which one unit is played, a step at a time."""
        stepper = Stepper(self.setup, self._stage.minds, in_match=self.in_match)
        stepper.opening, stepper.start = clone(self._stage.opening), self._stage.start
        self._order(stepper.control, range(unit, unit + 1))
        return stepper

    def _blank_rows(self, units: int) -> Rows:
        layout, players = self.game.layout, self.players
        facts = layout.facts.dtype()
        room = min(
            units * self.usual_hands,
            _BATCH_BYTES // facts.itemsize // players,
        )
        matches = np.empty(
            (min(units, room + 1) * self.in_match, players), layout.match_facts.dtype()
        )
        room += int(self.setup.rules.max_hands) * self.in_match
        cards = np.empty((room * self.cards, players, 3, 2), np.int64)
        return Rows(range(0), np.empty((room, players), facts), matches, cards, 0)

    def play(self, span: range, halt: Halt) -> Iterator[Rows]:
        """The rows of `span`, in batches of a few megabytes; one batch even if it is empty."""
        stage, control = self._stage, halt.control(threading.get_ident())
        engine = contract.bound(self.game, play_units)
        state, minds = self.setup.blank_state(), stage.minds.copy()
        while True:
            self._order(control, span)
            _, hands, matches, cards, _ = self._blank_rows(len(span))
            arguments = state, stage.opening, stage.start, minds, control, hands, matches, cards
            try:
                status = engine(*arguments)
            except Exception as error:
                if self._player(state).user is None:
                    raise
                raise self._blame(state, control, error) from error
            if status == Status.STOPPED:
                raise HaltedError
            if status == Status.ILLEGAL:
                failure = plain_errors.take()
                raise self._blame(state, control, failure) from failure
            done, count = range(span.start, control.unit), control.hands
            yield Rows(
                done, hands[:count], matches[: len(done)], cards[:count], int(control.decisions)
            )
            if not (span := range(done.stop, span.stop)):
                return

    def _player(self, state: Any) -> StrategySpec:
        passes = state.public.hand_number - self.first_hand
        return self.specs[(state.public.turn + passes) % self.players]

    def _blame(self, state: Any, control: Any, error: BaseException | None) -> StrategyError:
        game, public = self.game, state.public
        moves = wide.members(game.play.legal(public, state.private[public.turn]))
        legal = ", ".join(f"{move} ({game.narration.move_name(public, move)})" for move in moves)
        hand = f"hand {control.unit}"
        if self.in_match:
            hand = f"hand {public.hand_number} of match {control.unit}"
        deed = f"made the illegal move {control.move}"
        if error is not None:
            deed = f"failed with {type(error).__name__}: {error},"
        return StrategyError(
            f"strategy {self._player(state).label} {deed} at seat {public.turn} in {hand}, "
            f"with seed {self.seed}. The legal moves were {legal}"
        )


def fixed_cards(
    setup: Setup, holding: Written | None, seat: object, dealer: bool
) -> dict[str, Any]:
    """The fields of a job in which one seat is always dealt `holding`."""
    last = setup.players - 1
    with about("seat"):
        if holding is None:
            if seat is not None or dealer:
                raise InputError("seat and dealer say who has the holding: give holding too")
            return {}
        first = last if dealer else 0
        holder = whole_number("seat", first if seat is None else seat, first, last)
    with about("holding"):
        cards = setup.pack.read(holding)
        if len(cards) > (size := setup.game.hand_sizes(setup.rules, setup.players)[holder]):
            raise InputError(
                f"holding {setup.pack.write(cards)!r} has {len(cards)} cards, but seat {holder} is "
                f"dealt {size}: give at most {size}, or describe a later moment with --position"
            )
    return {"holding": setup.pack.write(sorted(cards)), "seat": holder}

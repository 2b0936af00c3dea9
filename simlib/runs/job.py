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
from simlib.engine.control import HaltedError
from simlib.engine.loop import DEALT, play_units
from simlib.engine.match_tracker import MatchTracker
from simlib.engine.minds import journal_for
from simlib.engine.stepper import Stepper
from simlib.engine.strategy_errors import Culprit, blaming
from simlib.inference.assumed_play import AssumedPlay
from simlib.inference.chains import full_burn_in, sample_chain
from simlib.inference.deal_sampler import DealSampler
from simlib.inference.information_set import InformationSet
from simlib.inputs.errors import InputError, about
from simlib.inputs.numbers import whole_number
from simlib.inputs.toml import TomlDocument
from simlib.parallel.work import Halt
from simlib.rulebook.editions import GameRef
from simlib.runs.chains import split_by_chain, units_of_chain
from simlib.runs.move_rows import MoveBuffer, row_dtype
from simlib.strategies.anybody import anybody
from simlib.strategies.spec import StrategySpec, assumed_play

_BATCH_BYTES = 4_000_000
_BATCH_MOVES = 2**18
_SPACING = 4  # proposals from one unit's inferred deal to the next

TableName = Literal["hands", "matches", "moves"]


class Rows(NamedTuple):
    """Consecutive units as the engine wrote them. Each array is by row, and then by player."""

    span: range
    hands: Any
    matches: Any  # empty in a run of hands
    cards: Any  # empty unless asked for
    moves: Any  # likewise; by move alone
    decisions: int

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (self.hands, self.matches, self.cards, self.moves))

    def of_unit(self, unit: int) -> Any:
        """The rows of one unit's hands."""
        place = unit - self.span.start
        if not len(self.matches):
            return self.hands[place : place + 1]
        lengths = self.matches["hands"][: place + 1, 0]
        return self.hands[lengths[:-1].sum() : lengths.sum()]


def join_rows(batches: Sequence[Rows]) -> Rows:
    """Consecutive batches, copied into one."""
    spans, *arrays, decisions = zip(*batches, strict=True)
    hands, matches, cards = map(np.concatenate, arrays[:3])
    kind = arrays[3][0].dtype  # as plain bytes, which NumPy copies far faster than fields
    moves = np.concatenate([part.view(f"V{kind.itemsize}") for part in arrays[3]]).view(kind)
    span = range(spans[0].start, spans[-1].stop)
    return Rows(span, hands, matches, cards, moves, sum(decisions))


class _Stage(NamedTuple):
    minds: Any
    opening: Any  # the public record before the first deal
    opener: int
    start: Any
    sampler: DealSampler | None  # to infer the first hand's unseen cards from


@dataclass(frozen=True)
class Job:
    game_ref: GameRef
    rules: Mapping[str, Setting]
    specs: tuple[StrategySpec, ...]  # by player
    seed: int
    in_match: bool = False
    cards: bool = False  # whether rows have the cards
    holding: str = ""  # cards that `seat` is always dealt in the first hand
    seat: int = 0
    position: Mapping[str, Any] | None = None  # a position file's entries, to play on from
    salt: int = 0
    infer: bool = False  # whether the position's unseen cards are inferred
    moves: bool = False  # whether there is a row for each move
    reads_anybody: bool = False  # whether it infers from anybody's play, and not the strategies'

    @classmethod
    def of_one_strategy(cls, setup: Setup, spec: StrategySpec, seed: int, in_match: bool) -> "Job":
        game = rulebook.reference_to(setup.game)
        return cls(game, setup.settings, (spec,) * setup.players, seed, in_match)

    def __reduce__(self) -> tuple[Any, ...]:
        return Job, tuple(getattr(self, field.name) for field in fields(self))

    @property
    def game(self) -> Game:
        return self.setup.game

    @property
    def game_name(self) -> str:
        return str(self.game_ref)

    @property
    def players(self) -> int:
        return len(self.specs)

    @property
    def noun(self) -> TableName:
        return "matches" if self.in_match else "hands"

    @property
    def tables(self) -> list[TableName]:
        wanted: dict[TableName, bool] = {
            "hands": True,
            "matches": self.in_match,
            "moves": self.moves,
        }
        return [name for name in wanted if wanted[name]]

    @property
    def usual_hands(self) -> int:
        """A generous guess at the hands in a unit, which only sizes buffers."""
        return 16 if self.in_match else 1

    @cached_property
    def setup(self) -> Setup:
        return Setup.of(rulebook.find(self.game_ref), self.rules, self.players)

    @property
    def _assumed(self) -> AssumedPlay:
        return anybody(self.setup) if self.reads_anybody else assumed_play(self.game, self.specs)

    @cached_property
    def _stage(self) -> _Stage:
        game, opening = self.game, self.setup.blank_state(self.in_match).public
        opener = 0
        start = openings.blank_start(game)
        sampler = None
        if self.position is not None:
            information_set = InformationSet.read(self.setup, TomlDocument(self.position))
            if self.infer:
                sampler = information_set.sampler(self._assumed)
            public = clone(information_set.view.public)
            private = information_set.view.private
            public.in_match = self.in_match
            opening.standing, opening.hand_number = public.standing, public.hand_number
            opener, start = openings.opener_from_view(game, public, private)
        elif self.holding:
            cards = self.setup.pack.read(self.holding)
            opener, start = openings.opener_with_holding(self.setup, cards, self.seat)
        minds = np.zeros(self.players, MIND)
        for player, spec in enumerate(self.specs):
            minds[player] = spec.mind(game)
        return _Stage(minds, clone(opening), opener, start, sampler)

    @property
    def first_hand(self) -> int:
        """The number of the first hand of each match, which a position may set."""
        return 0 if self.position is None else int(self._stage.opening.hand_number)

    def _opener(self, span: range, control: Any = None) -> tuple[int, Any, np.ndarray | None]:
        """What sets up the first hands of `span`, and the inferred deals that it points to."""
        stage = self._stage
        if stage.sampler is None:
            return stage.opener, stage.start, None
        chain = units_of_chain(span.start).start
        length = max(span.stop - chain, 1)
        how = full_burn_in(stage.sampler), _SPACING, length, control
        worlds = sample_chain(stage.sampler, self._assumed, self.seed, chain, *how)
        worlds = worlds[span.start - chain :]
        return *openings.opener_from_worlds(self.game, worlds), worlds

    def _order(self, control: Any, span: range, opener: int) -> None:
        control.seed, control.salt = self.seed, self.salt
        control.opener, control.first_hand = opener, self.first_hand
        control.unit = span.start
        control.end = span.stop
        control.hands = 0
        control.decisions = 0

    def stepper(self, unit: int) -> Stepper:
        """The table at which one unit is played, a step at a time."""
        stepper = Stepper(self.setup, self._stage.minds, in_match=self.in_match)
        span = range(unit, unit + 1)
        stepper.opening = clone(self._stage.opening)
        opener, stepper.start, stepper.worlds = self._opener(span)
        self._order(stepper.control, span, opener)
        self._mark_position(stepper.journal)
        return stepper

    def _mark_position(self, journal: np.ndarray | None) -> None:
        if journal is not None:
            journal["from_position"] = self.position is not None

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
        moves = np.empty(0, row_dtype(self.game))
        return Rows(range(0), np.empty((room, players), facts), matches, cards, moves, 0)

    def play(self, span: range, halt: Halt, tracker: MatchTracker | None = None) -> Iterator[Rows]:
        """The rows of `span`, in batches of a few megabytes; one batch even if it is empty."""
        for part in (list(split_by_chain(span)) or [span]) if self.infer else [span]:
            yield from self._play(part, halt, tracker=tracker)

    def _play(
        self, span: range, halt: Halt, room: int = _BATCH_MOVES, tracker: MatchTracker | None = None
    ) -> Iterator[Rows]:
        """`room` is for the moves of a batch."""
        stage = self._stage
        control = halt.control(threading.get_ident())
        opener, start, worlds = self._opener(span, control)
        if control.stop:
            raise HaltedError
        if tracker:
            tracker.attach(control)
        engine = contract.specialise(self.game, play_units)
        state = self.setup.blank_state()
        minds = stage.minds.copy()
        self._mark_position(_journal := journal_for(self.game, minds, control))
        while True:
            self._order(control, span, opener)
            _, hands, matches, cards, moves, _ = self._blank_rows(len(span))
            log = MoveBuffer(self.game, room) if self.moves else None
            control.move_log = log.address if log else 0
            arguments = state, stage.opening, start, minds, control, hands, matches, cards
            with blaming(lambda: self._find_culprit(state, control), control):
                engine(*arguments)
            if log and log.overflowed:
                yield from self._play(span, halt, 2 * log.length)
                return
            done = range(span.start, control.unit)
            count = control.hands
            tables = hands[:count], matches[: len(done)], cards[:count], log.rows if log else moves
            rows = Rows(done, *tables, int(control.decisions))
            if self.cards and self.position is not None:
                self._fill_dealt_cards(rows, None if worlds is None else worlds[-len(span) :])
            yield rows
            if not (span := range(done.stop, span.stop)):
                return

    def _fill_dealt_cards(self, rows: Rows, worlds: np.ndarray | None) -> None:
        """Put in the cards dealt before a position: as inferred, or none if they are unknown."""
        lengths = rows.matches["hands"][:, 0] if self.in_match else np.ones(len(rows.span), int)
        firsts = lengths.cumsum() - lengths
        sizes = self.game.hand_sizes(self.setup.rules, self.players)
        if worlds is None:
            held = np.bitwise_count(rows.cards[firsts, :, DEALT].view(np.uint64)).sum(axis=-1)
            if self._stage.start.public.turns or (held != sizes).any():
                rows.cards[firsts, :, DEALT] = 0
            return
        masks = np.zeros((len(firsts), self.players, 2), np.int64)
        log = worlds["hidden"]["chance"]["log"][: len(firsts)]
        units = np.arange(len(firsts))
        for slot, seat in enumerate(np.repeat(range(self.players), sizes)):
            cards = log[:, slot].astype(np.int64)
            masks[units, seat, cards >> 6] |= 1 << (cards & 63)
        rows.cards[firsts, :, DEALT] = masks

    def _find_culprit(self, state: Any, control: Any) -> Culprit:
        game, public = self.game, state.public
        spec = self.specs[(public.turn + public.hand_number - self.first_hand) % self.players]
        moves = wide.members(game.play.legal(public, state.private[public.turn]))
        legal = ", ".join(f"{move} ({self.setup.move(public, move)})" for move in moves)
        hand = f"hand {control.unit}"
        if self.in_match:
            hand = f"hand {public.hand_number} of match {control.unit}"
        where = f"at seat {public.turn} in {hand}, with seed {self.seed}"
        return Culprit(spec.label, bool(spec.users), f"{where}. The legal moves were {legal}")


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

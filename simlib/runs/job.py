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
from simlib.core.setup import Setup
from simlib.core.state import MIND
from simlib.engine import contract
from simlib.engine.control import HaltedError
from simlib.engine.loop import DEALT, play_units
from simlib.engine.match_tracker import MatchTracker
from simlib.engine.minds import journal_for
from simlib.engine.stepper import Stepper
from simlib.engine.strategy_errors import Culprit, blaming
from simlib.parallel.work import Halt
from simlib.rulebook.editions import GameRef
from simlib.runs.chains import split_by_chain, units_of_chain
from simlib.runs.deal_source import DealSource, Opener
from simlib.runs.move_rows import MoveBuffer, row_dtype
from simlib.runs.standings import standing_dtype
from simlib.strategies.spec import StrategySpec

_BATCH_BYTES = 4_000_000
_BATCH_MOVES = 2**18

TableName = Literal["hands", "matches", "moves"]


class Rows(NamedTuple):
    """Consecutive units as the engine wrote them. Each array is by row, and then by player."""

    span: range
    hands: Any
    matches: Any  # empty in a run of hands
    cards: Any  # empty unless asked for
    standings: Any  # likewise
    moves: Any  # likewise; by move alone
    decisions: int

    @property
    def nbytes(self) -> int:
        return sum(
            part.nbytes
            for part in (self.hands, self.matches, self.cards, self.standings, self.moves)
        )

    def of_unit(self, unit: int) -> Any:
        """The rows of one unit's hands."""
        place = unit - self.span.start
        if not len(self.matches):
            return self.hands[place : place + 1]
        lengths = self.matches["hands"][: place + 1, 0]
        return self.hands[lengths[:-1].sum() : lengths.sum()]


def _join_as_bytes(parts: Sequence[np.ndarray]) -> np.ndarray:
    """NumPy copies plain bytes far faster than fields."""
    kind = parts[0].dtype
    return np.concatenate([part.view(f"V{kind.itemsize}") for part in parts]).view(kind)


def join_rows(batches: Sequence[Rows]) -> Rows:
    """Consecutive batches, copied into one."""
    spans, *arrays, decisions = zip(*batches, strict=True)
    hands, matches, cards = map(np.concatenate, arrays[:3])
    standings, moves = map(_join_as_bytes, arrays[3:])
    span = range(spans[0].start, spans[-1].stop)
    return Rows(span, hands, matches, cards, standings, moves, sum(decisions))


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
    position: Mapping[str, Any] | None = None  # a position file's entries, to begin from
    salt: int = 0
    infer: bool = False  # whether the position's unseen cards are inferred
    moves: bool = False  # whether there is a row for each move
    reads_anybody: bool = False  # whether it infers from anybody's play, and not the strategies'
    given: str = ""  # an event that the first hand of `seat` always fits
    standings: bool = False  # whether rows have the match score before each hand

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

    @cached_property
    def source(self) -> DealSource:
        specs = () if self.reads_anybody else self.specs
        start = self.holding, self.given, self.seat, self.position, self.infer
        return DealSource(self.setup, self.in_match, specs, *start)

    @cached_property
    def _minds(self) -> np.ndarray:
        minds = np.zeros(self.players, MIND)
        for player, spec in enumerate(self.specs):
            minds[player] = spec.mind(self.game)
        return minds

    @property
    def first_hand(self) -> int:
        return self.source.first_hand

    def end_of_piece(self, end: int) -> int:
        """`end`, or the next place that cuts no chain of inferred deals."""
        return units_of_chain(end - 1).stop if self.infer else end

    def order(self, control: Any, span: range, opener: Opener) -> None:
        """Set `control` to play these units."""
        control.seed, control.salt = self.seed, self.salt
        control.opener, control.first_hand = opener.address, self.first_hand
        control.unit = span.start
        control.end = span.stop
        control.hands = 0
        control.decisions = 0

    def stepper(self, unit: int) -> Stepper:
        """The table at which one unit is played, a step at a time."""
        stepper = self.source.stepper(self.seed, unit, list(self._minds))
        stepper.control.salt = self.salt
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
        moves = np.empty(0, row_dtype(self.game))
        standings = np.zeros((room * self.standings, players), standing_dtype(self.game))
        return Rows(range(0), np.empty((room, players), facts), matches, cards, standings, moves, 0)

    def play(self, span: range, halt: Halt, tracker: MatchTracker | None = None) -> Iterator[Rows]:
        """The rows of `span`, in batches of a few megabytes; one batch even if it is empty."""
        for part in (list(split_by_chain(span)) or [span]) if self.infer else [span]:
            yield from self._play(part, halt, tracker=tracker)

    def _play(
        self, span: range, halt: Halt, room: int = _BATCH_MOVES, tracker: MatchTracker | None = None
    ) -> Iterator[Rows]:
        """`room` is for the moves of a batch."""
        source = self.source
        control = halt.control(threading.get_ident())
        opener = source.opener(self.seed, span, control)
        if control.stop:
            raise HaltedError
        if tracker:
            tracker.attach(control)
        engine = contract.specialise(self.game, play_units)
        state = self.setup.blank_state()
        minds = self._minds.copy()
        source.mark_journal(_journal := journal_for(self.game, minds, control))
        while True:
            self.order(control, span, opener)
            _, hands, matches, cards, standings, moves, _ = self._blank_rows(len(span))
            log = MoveBuffer(self.game, room) if self.moves else None
            control.move_log = log.address if log else 0
            outputs = hands, matches, cards, standings
            with blaming(lambda: self._find_culprit(state, control), control):
                engine(state, source.opening, opener.start, minds, control, *outputs)
            if log and log.overflowed:
                yield from self._play(span, halt, 2 * log.length)
                return
            done = range(span.start, control.unit)
            count = control.hands
            tables = hands[:count], matches[: len(done)], cards[:count], standings[:count]
            rows = Rows(done, *tables, log.rows if log else moves, int(control.decisions))
            if self.cards and source.is_mid_hand:
                self._fill_dealt_cards(rows, opener, len(span))
            yield rows
            if not (span := range(done.stop, span.stop)):
                return

    def _fill_dealt_cards(self, rows: Rows, opener: Opener, units_left: int) -> None:
        """Put in the cards dealt before a position: as inferred, or none if they are unknown."""
        lengths = rows.matches["hands"][:, 0] if self.in_match else np.ones(len(rows.span), int)
        firsts = lengths.cumsum() - lengths
        sizes = self.game.hand_sizes(self.setup.rules, self.players)
        if opener.worlds is None:
            held = np.bitwise_count(rows.cards[firsts, :, DEALT].view(np.uint64)).sum(axis=-1)
            if opener.start.public.turns or (held != sizes).any():
                rows.cards[firsts, :, DEALT] = 0
            return
        masks = np.zeros((len(firsts), self.players, 2), np.int64)
        log = opener.worlds[-units_left:]["hidden"]["chance"]["log"][: len(firsts)]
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

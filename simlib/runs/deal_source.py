"""How each numbered hand or match begins: at a score, with some cards, or half played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from simlib.core.packs import Written
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.engine import openings
from simlib.engine.openings import HandDrawer
from simlib.engine.stepper import Stepper
from simlib.history.match_score import is_score_alone, read_score_alone
from simlib.inference.assumed_play import AssumedPlay
from simlib.inference.chains import full_burn_in, sample_chain
from simlib.inference.deal_sampler import DealSampler
from simlib.inference.information_set import InformationSet
from simlib.inputs.errors import InputError, about
from simlib.inputs.numbers import whole_number
from simlib.inputs.toml import TomlDocument
from simlib.probability.condition import hand_drawer, read_condition
from simlib.runs.chains import split_by_chain, units_of_chain
from simlib.strategies.anybody import anybody
from simlib.strategies.spec import StrategySpec, assumed_play

_SPACING = 4  # proposals from one unit's inferred deal to the next


class Opener(NamedTuple):
    """What sets up the first hands of consecutive units."""

    address: int  # 0 if they are simply dealt
    start: Any
    worlds: np.ndarray | None = None  # the inferred deals that `start` goes through

    def rewind(self, place: int) -> None:
        """Make the unit at this place the next."""
        if self.worlds is not None:
            self.start.world = self.worlds.ctypes.data + place * self.worlds.itemsize


class _Stage(NamedTuple):
    opening: Any
    opener: Opener
    sampler: DealSampler | None = None  # to infer the unseen cards from
    drawer: HandDrawer | None = None  # kept, since the opener has only its addresses


@dataclass(frozen=True, eq=False)
class DealSource:
    """The first hands of a run. A match's later hands are always dealt at random."""

    setup: Setup
    in_match: bool
    specs: Sequence[StrategySpec] = ()  # whose play to infer from; with none, anybody's
    holding: str = ""  # cards that `seat` is always dealt
    given: str = ""  # an event that its hand always fits
    seat: int = 0
    position: Mapping[str, Any] | None = None  # a position file's entries
    infer: bool = False  # whether the position's unseen cards are inferred

    def __reduce__(self) -> tuple[Any, ...]:
        return DealSource, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def is_mid_hand(self) -> bool:
        """Whether play goes on from a position that has cards, and not from a fresh deal."""
        return self.position is not None and not is_score_alone(self.setup, self.position)

    @property
    def _assumed(self) -> AssumedPlay:
        return assumed_play(self.setup.game, self.specs) if self.specs else anybody(self.setup)

    @cached_property
    def _stage(self) -> _Stage:
        setup = self.setup
        opening = setup.blank_state().public
        if self.is_mid_hand:
            information_set = InformationSet.read(setup, TomlDocument(self.position or {}))
            public = clone(information_set.view.public)
            opening.standing, opening.hand_number = public.standing, public.hand_number
            opening.in_match = public.in_match = self.in_match
            opener = openings.opener_from_view(setup.game, public, information_set.view.private)
            sampler = information_set.sampler(self._assumed) if self.infer else None
            return _Stage(clone(opening), Opener(*opener), sampler)
        if self.position is not None:
            opening = read_score_alone(setup, TomlDocument(self.position)).opening(setup)
        opening.in_match = self.in_match
        opener = 0, openings.blank_start(setup.game)
        cards = setup.pack.read(self.holding)
        drawer = hand_drawer(setup, self.given, cards, self.seat) if self.given else None
        if cards or drawer:
            opener = openings.opener_with_hand(setup, cards, self.seat, drawer)
        return _Stage(clone(opening), Opener(*opener), drawer=drawer)

    @property
    def opening(self) -> Any:
        """The public record before the first deal."""
        return self._stage.opening

    @property
    def first_hand(self) -> int:
        """The number of the first hand of each match, which a position may set."""
        return 0 if self.position is None else int(self.opening.hand_number)

    def opener(self, seed: int, span: range, control: Any = None) -> Opener:
        """For the units of `span`, in order. `control` can stop the inferring of their deals."""
        if (sampler := self._stage.sampler) is None:
            return self._stage.opener
        chains = []
        for part in list(split_by_chain(span)) or [span]:
            first = units_of_chain(part.start).start
            how = full_burn_in(sampler), _SPACING, max(part.stop - first, 1), control
            chain = sample_chain(sampler, self._assumed, seed, first, *how)
            chains.append(chain[part.start - first :])
        worlds = np.concatenate(chains, dtype=chains[0].dtype)
        return Opener(*openings.opener_from_worlds(self.setup.game, worlds), worlds)

    def stepper(self, seed: int, unit: int, minds: Sequence[Any] = ()) -> Stepper:
        """The table at which one unit is played, a step at a time. It has still to deal."""
        stepper = Stepper(self.setup, minds, seed, unit, self.in_match)
        stepper.opening = clone(self.opening)
        opener = self.opener(seed, range(unit, unit + 1))
        stepper.control.opener, stepper.start, stepper.worlds = opener
        stepper.control.first_hand = self.first_hand
        self.mark_journal(stepper.journal)
        return stepper

    def mark_journal(self, journal: np.ndarray | None) -> None:
        if journal is not None:
            journal["from_position"] = self.is_mid_hand


def fixed_cards(
    setup: Setup, holding: Written | None, given: object, seat: object, dealer: bool = False
) -> dict[str, Any]:
    """The fields of a source in which one seat is dealt `holding`, in a hand that fits `given`."""
    if holding is None and given is None:
        return {}
    last = setup.players - 1
    first = last if dealer else 0
    with about("seat"):
        holder = whole_number("seat", first if seat is None else seat, first, last)
    with about("holding"):
        cards = setup.pack.read(holding)
        if len(cards) > (size := setup.game.hand_sizes(setup.rules, setup.players)[holder]):
            raise InputError(
                f"holding {setup.pack.write(cards)!r} has {len(cards)} cards, but seat {holder} is "
                f"dealt {size}: give at most {size}, or describe a later moment with --position"
            )
    found = {"holding": setup.pack.write(sorted(cards)), "seat": holder}
    if given is not None:
        found["given"] = read_condition(setup, given, cards, holder).event.text
    return found

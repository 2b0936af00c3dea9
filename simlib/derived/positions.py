"""Positions, written with the game's own fields as their keys.

What a position leaves out is taken from the moments of sample hands that have as many cards in
each place, played again with its own cards where they can be. If those disagree, it is asked for.
"""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

import numpy as np

from simlib.core import holds, wide
from simlib.core.game import Game
from simlib.core.records import Field, Kind, clone
from simlib.core.setup import Setup
from simlib.core.sheet import Sheet
from simlib.core.state import AnyState
from simlib.derived import samples, tracking
from simlib.derived.places import (
    CARD_KINDS,
    Part,
    Place,
    face_down_places,
    group_shape,
    own_fields,
    places_in_field,
    store,
)
from simlib.derived.relabelling import relabel
from simlib.text.words import listing, plural

_HAND_SCORE, _PHASE, _HANDS_PLAYED = "hand_score", "phase", "hands_played"
_LARGEST = 1_000_000
_TRIALS = 20  # at playing a position out
_ENOUGH = 10  # moments that could be played again, for their agreeing to mean anything


class Moment(NamedTuple):
    hand: samples.SampleHand
    step: int  # the moves made
    state: AnyState


def _read_cards(sheet: Sheet, part: Part, name: str, spec: Field) -> dict[Place, list[int]]:
    holder = sheet.seat if part == "private" else None
    places = list(places_in_field(part, name, spec, sheet.players, holder))
    if group_shape(spec):
        groups = sheet.groups(name, len(places), spec.is_place)
    else:
        groups = [sheet.cards(name, spec.is_place)]
    room = {Kind.CARD: 1, Kind.PILE: (0, *spec.shape)[-1]}.get(spec.holds.kind, 128)
    if max(map(len, groups)) > room:
        raise sheet.refuse(name, f"{name} has room for {plural(room, 'card')}")
    return dict(zip(places, groups, strict=True))


def _read_numbers(sheet: Sheet, key: str, spec: Field) -> np.ndarray:
    """As far as the seats go, for a field by seat."""
    kind, low, high, names, _ = spec.holds
    if names and not spec.shape:
        return np.array(low + sheet.choice(key, names))
    if kind == Kind.SEAT:
        low, high = -1, sheet.players - 1
    elif kind != Kind.CATEGORY:
        low, high = (0 if kind == Kind.COUNT and low >= 0 else -_LARGEST), _LARGEST
        high = min(high, np.iinfo(np.dtype(spec.dtype).char).max) if kind else high
    shape = (sheet.players, *spec.shape[1:]) if spec.by == "seat" else spec.shape
    if not shape:
        return np.array(sheet.number(key, 0, low, high))
    return np.reshape(sheet.numbers(key, [0] * int(np.prod(shape)), low, high), shape)


def _value(record: Any, name: str, like: np.ndarray) -> Any:
    return record[name][: len(like)] if like.ndim else record[name]


def _with_size(moments: list[Moment], place: Place, size: int) -> list[Moment]:
    return [one for one in moments if len(place.cards(one.state)) == size]


def _with_value(moments: list[Moment], name: str, value: np.ndarray) -> list[Moment]:
    return [one for one in moments if (_value(one.state.public, name, value) == value).all()]


def _values(moments: list[Moment], name: str) -> set[bytes]:
    return {np.asarray(one.state.public[name]).tobytes() for one in moments}


class PositionReader:
    """The contract's `PositionReader`."""

    UNSTATED: tuple[str, ...]

    def __init__(self, game: Game) -> None:
        self._game, layout = game, game.layout
        parts: tuple[Part, ...] = ("private", "public")
        declared = {
            name: (part, spec) for part in parts for name, spec in own_fields(layout, part).items()
        }
        piles = {spec.holds.size for _, spec in declared.values()}
        kept = {name for name in declared if tracking.is_tracking_field(layout, name)}
        self._known = [name for name in kept if declared[name][1].holds.kind == Kind.CARDS]
        self._fields = {
            name: entry
            for name, entry in declared.items()
            if name not in piles and not name.startswith("_") and name not in kept - {*self._known}
        }
        self._standing = {
            "scores" if name == "total" else name: name for name in layout.standing.fields()
        }
        self.UNSTATED = (tracking.NEVER_SEEN, *sorted(self._known))
        self.KEYS = {
            name: spec.doc + ". A list, by seat" * (spec.by == "seat")
            for name, (_, spec) in self._fields.items()
        }
        if "Phase" in game.helpers:
            self.KEYS[_PHASE] = "What the seat that is to move must do"
        self.KEYS[_HAND_SCORE] = "The points made so far in this hand, by seat"
        for key, name in self._standing.items():
            self.KEYS[key] = f"{layout.standing.fields()[name].doc}, by seat"
        self.KEYS[_HANDS_PLAYED] = "Hands already played in this match"
        face_up = (
            name
            for name, (part, spec) in self._fields.items()
            if part == "public" and spec.holds.kind in CARD_KINDS and spec.is_place
        )
        self.UP = next(face_up, "up")

    def _fingerprint_parts(self) -> tuple[object, ...]:
        return ()  # it follows from the rest of the game

    def _setup(self, public: Any) -> Setup:
        return Setup(self._game, clone(public.rules), int(public.players))

    def read_score(self, public: Any, sheet: Sheet) -> None:
        for key, name in self._standing.items():
            cells = public.standing[name][: sheet.players]
            numbers = sheet.numbers(key, [0] * cells.size, -_LARGEST, _LARGEST)
            cells[...] = np.reshape(numbers, cells.shape)
        public.hand_number = sheet.number(_HANDS_PLAYED, 0, 0, public.rules.max_hands - 1)
        keys = [key for key in (*self._standing, _HANDS_PLAYED) if sheet.has(key)]
        public.in_match = bool(keys)
        if keys:
            earlier = self._setup(public).blank_state(in_match=True)
            earlier.public.standing = public.standing
            earlier.public.hand_number = public.hand_number - 1
            if self._game.play.settle(earlier):
                raise sheet.refuse(keys[0], "with this score the match is already over")

    def _cards(self, sheet: Sheet) -> dict[Place, list[int]]:
        """Those of every field of cards, with none where a key is left out."""
        found: dict[Place, list[int]] = {}
        for name, (part, spec) in self._fields.items():
            if spec.holds.kind in CARD_KINDS:
                found |= _read_cards(sheet, part, name, spec)
        return found

    def _numbers(self, sheet: Sheet) -> Iterator[tuple[str, str, np.ndarray | None]]:
        """Each key that is not of cards, with its public field, and its value if it has one."""
        common = self._game.layout.public.fields()
        specs = {_HAND_SCORE: ("score", Field("", shape=common["score"].shape, by="seat"))}
        if _PHASE in self.KEYS:
            phases: Any = self._game.helpers["Phase"]
            specs[_PHASE] = "phase", Field("", holds=holds.category(phases))
        for name, (part, spec) in self._fields.items():
            if part == "public" and spec.holds.kind not in CARD_KINDS:
                specs[name] = name, spec
        for key, (name, spec) in specs.items():
            yield key, name, _read_numbers(sheet, key, spec) if sheet.has(key) else None

    def _moments(self, public: Any, sheet: Sheet, cards: dict[Place, list[int]]) -> list[Moment]:
        """Those at which the same seat is to move, with as many cards in each place."""
        hands = samples.sample_hands(self._game, public.rules, sheet.players)
        every = (Moment(hand, *one) for hand in hands for one in enumerate(hand.states))
        moments = [one for one in every if one.state.public.turn == sheet.turn]
        places = [place for place in cards if place.spec.is_place]
        for place in sorted(places, key=lambda one: not sheet.has(one.name)):
            moments = _with_size(moments, place, len(cards[place]))
            if not moments:
                sheet.need(place.name)
                given = [key for key in dict.fromkeys(one.name for one in places) if sheet.has(key)]
                raise sheet.refuse(
                    place.name,
                    f"no sample hand has seat {sheet.turn} to move with so many cards in "
                    f"{listing(given)}: check them, or give a record with its moves",
                )
        return moments

    def _earliest(self, moments: list[Moment], cards: dict[Place, list[int]]) -> list[Moment]:
        """Those after the fewest moves; with the position's own cards, if enough can take them."""
        first = min(one.step for one in moments)
        earliest = [one for one in moments if one.step == first]
        setup = self._setup(earliest[0].state.public)
        lying = {place: own for place, own in cards.items() if place.spec.is_place}
        states = ((one, relabel(setup, one.hand, first, lying)) for one in earliest)
        again = [one._replace(state=state) for one, state in states if state is not None]
        return again if len(again) >= _ENOUGH else earliest

    def _nearest_moment(self, public: Any, sheet: Sheet, cards: dict[Place, list[int]]) -> Any:
        """The public record of the earliest moment that fits, with the numbers that are given."""
        moments = self._moments(public, sheet, cards)
        numbers = list(self._numbers(sheet))
        stated = [(key, name, value) for key, name, value in numbers if value is not None]
        if not any(one.step for one in moments):  # the deal alone decides
            moments = self._earliest(moments, cards)
            for key, name, value in stated:
                if len(_values(moments, name)) == 1 and not _with_value(moments, name, value):
                    raise sheet.refuse(key, f"a deal of these cards does not give this {key}")
        for key, name, value in stated:
            if not (same := _with_value(moments, name, value)) and key == _PHASE:
                raise sheet.refuse(key, "this phase does not come with so many cards")
            moments = same or moments
        moments = self._earliest(moments, cards)
        earliest = [one.state.public for one in moments]
        found = clone(earliest[0])
        for _, name, value in stated:
            store(found, name, (slice(len(value)),) if value.ndim else (), value)  # type: ignore[arg-type]
        for key, name, given in numbers:
            if given is None and len(_values(moments, name)) > 1:
                sheet.need(key)
        for place in cards:
            is_noted = place.part == "public" and place.name not in self._known
            if is_noted and all(place.cards_in(one) for one in earliest):
                sheet.need(place.name)
        return found

    def _check_known(self, public: Any, sheet: Sheet) -> None:
        claimed: set[int] = set()
        for place in face_down_places(self._game.layout, sheet.players):
            for card in tracking.known_cards(public, place):
                lies = sheet.placed.get(card)
                if card in claimed or lies != (place.name if place.holder == sheet.seat else None):
                    reason = f"{sheet.pack.names[card]} cannot be in seat {place.holder}'s"
                    raise sheet.refuse(tracking.known_field(place.name), f"{reason} {place.label}")
                claimed.add(card)

    def _check_playable(self, state: AnyState, sheet: Sheet) -> None:
        """Kernels trust their state, so a position must not lead them to a dead end."""
        dice = Random(0)
        for key in range(_TRIALS):
            trial = clone(state)
            trial.hidden.chance.stream = key
            if not self._game.outlook.imagine(trial, sheet.seat):
                continue
            moves = list(samples.play_out(self._game, trial, dice, [1.0] * 128))
            if not samples.is_over(trial) and len(moves) < samples.MOST_MOVES:
                raise sheet.refuse("", "this position cannot be played out: check its numbers")

    def read(self, state: AnyState, sheet: Sheet) -> None:
        if any(self._game.hand_sizes(state.public.rules, sheet.players)):
            sheet.need("hand")
        cards = self._cards(sheet)
        state.public = self._nearest_moment(state.public, sheet, cards)
        public, private = state.public, state.private[sheet.seat]
        for place, own in cards.items():
            place.fill(place.record(state), own)
        for name, (part, spec) in self._fields.items():
            if part == "private" and spec.holds.kind not in CARD_KINDS:
                sheet.need(name)
                private[name] = _read_numbers(sheet, name, spec)
        self._check_known(public, sheet)
        in_sight = {card for card, key in sheet.placed.items() if self._fields[key][0] == "public"}
        face_down = wide.mask_of({*sheet.pack.cards} - in_sight)
        public[tracking.FACE_DOWN] = public[tracking.NEVER_SEEN] = face_down
        public.face_up = wide.EMPTY
        self.read_score(public, sheet)
        self._check_playable(state, sheet)

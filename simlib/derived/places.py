"""The places where cards lie, as a game's fields declare them, and the cards that are in each."""

from collections.abc import Iterator
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

from simlib.core import wide
from simlib.core.cards import NO_CARD
from simlib.core.records import Field, Kind
from simlib.core.state import AnyState, BasePublic, Layout

Part = Literal["public", "private", "hidden"]
PARTS: tuple[Part, ...] = ("public", "private", "hidden")
CARD_KINDS = (Kind.CARD, Kind.CARDS, Kind.PILE)


def own_fields(layout: Layout, part: Part) -> dict[str, Field]:
    """Those that the game declares in one part of its state."""
    common = {"public": BasePublic.fields(), "private": ("seat",), "hidden": ()}[part]
    declared = getattr(layout, part).fields()
    return {name: spec for name, spec in declared.items() if name not in common}


def label_of(name: str) -> str:
    """A field's name in words."""
    return name.replace("_", " ").strip()


def group_shape(spec: Field) -> tuple[int, ...]:
    """The shape of a field, where each pile or mask of two words counts as one item."""
    kind = spec.holds.kind
    runs_on = kind == Kind.PILE or (kind == Kind.CARDS and spec.holds.high == 2)
    return spec.shape[:-1] if runs_on else spec.shape


class Place(NamedTuple):
    """One card, mask or pile: a field, or an item of one that is an array."""

    part: Part
    name: str
    spec: Field
    holder: int | None  # the seat whose `private` has it
    item: tuple[int, ...]

    @property
    def seat(self) -> int | None:
        """The seat in front of which it lies, if any."""
        return self.item[0] if self.spec.by == "seat" and self.holder is None else self.holder

    @property
    def label(self) -> str:
        """Such as "discards", or "pile 2" for an item of an array."""
        numbers = self.item[1:] if self.spec.by == "seat" else self.item
        side = ["of side"] * (self.spec.by == "side")
        return " ".join([label_of(self.name), *side, *(str(one + 1) for one in numbers)])

    @property
    def count_index(self) -> tuple[int, ...]:
        """Its index in the public fields that keep track of it."""
        return self.item if self.holder is None else (self.holder, *self.item)

    def record(self, state: AnyState) -> Any:
        return getattr(state, self.part) if self.holder is None else state.private[self.holder]

    def cards(self, state: AnyState) -> list[int]:
        return self.cards_in(self.record(state))

    def cards_in(self, record: Any) -> list[int]:
        """From the record of its own part. A pile is given from the bottom up."""
        value = record[self.name][self.item] if self.item else record[self.name]
        holds = self.spec.holds
        if holds.kind == Kind.CARDS:
            return wide.members(value if holds.high == 2 else (value, 0))
        if holds.kind == Kind.CARD:
            return [] if value == NO_CARD else [int(value)]
        cards = [*value.tolist(), NO_CARD]
        size = np.asarray(record[holds.size])[self.item] if holds.size else cards.index(NO_CARD)
        return cards[:size]

    def fill(self, record: Any, cards: list[int]) -> None:
        """Put just these cards in it."""
        holds = self.spec.holds
        value: Any = [*cards, NO_CARD][0]
        if holds.kind == Kind.CARDS:
            value = wide.mask_of(cards) if holds.high == 2 else wide.mask_of(cards)[0]
        elif holds.kind == Kind.PILE:
            value = cards + [NO_CARD] * (self.spec.shape[-1] - len(cards))
        store(record, self.name, self.item, value)
        if holds.size:
            store(record, holds.size, self.item, len(cards))


def store(record: Any, name: str, item: tuple[int, ...], value: object) -> None:
    """Set a field, or one item of it."""
    if item:
        record[name][item] = value
    else:
        record[name] = value


def places_in_field(
    part: Part, name: str, spec: Field, players: int, holder: int | None = None
) -> Iterator[Place]:
    for item in np.ndindex(*group_shape(spec)):
        if spec.by != "seat" or item[0] < players:
            yield Place(part, name, spec, holder, item)


@cache
def places_of(layout: Layout, players: int) -> tuple[Place, ...]:
    """Every place at a table of so many, the public ones first."""
    return tuple(
        place
        for part in PARTS
        for name, spec in own_fields(layout, part).items()
        if spec.holds.kind in CARD_KINDS and spec.is_place
        for holder in (range(players) if part == "private" else [None])
        for place in places_in_field(part, name, spec, players, holder)
    )


def face_down_places(layout: Layout, players: int) -> list[Place]:
    return [place for place in places_of(layout, players) if place.part != "public"]


class Whereabouts:
    """The contract's `places` and `seen`."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def _fingerprint_parts(self) -> tuple[object, ...]:
        return ()  # the game's own covers its layout

    def places(self, state: AnyState) -> list[int]:
        everywhere = places_of(self._layout, int(state.public.players))
        return [card for place in everywhere for card in place.cards(state)]

    def seen(self, public: Any, private: Any) -> set[int]:
        cards: set[int] = set()
        for place in places_of(self._layout, int(public.players)):
            if place.part == "public":
                cards.update(place.cards_in(public))
            elif place.holder == private.seat:
                cards.update(place.cards_in(private))
        return cards

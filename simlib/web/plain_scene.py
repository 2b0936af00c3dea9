"""Any game's table, from what its fields say that they hold."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from simlib.core.records import Field, Kind
from simlib.core.scene import Scene, ShownCard, TableView, Zone
from simlib.derived import tracking
from simlib.derived.places import (
    CARD_KINDS,
    Part,
    Place,
    face_down_places,
    label_of,
    own_fields,
    places_in_field,
)

_RECENT = 8  # moves
_NOT_FACTS = (*CARD_KINDS, Kind.NOTHING_NEW, Kind.DIGITS)


def _shown_fields(table: TableView, part: Part) -> Iterator[tuple[str, Field]]:
    """The game's own, but for those that only count the cards of another."""
    layout = table.setup.game.layout
    fields = own_fields(layout, part)
    sizes = {spec.holds.size for spec in fields.values()}
    for name, spec in fields.items():
        if not (name.startswith("_") or name in sizes or tracking.is_tracking_field(layout, name)):
            yield name, spec


def _face_up_zone(table: TableView, place: Place, record: Any) -> Zone:
    cards = table.cards(place.cards_in(record))
    kind = place.spec.holds.kind
    note = "top card on the right" if kind == Kind.PILE and len(cards) > 1 else ""
    return Zone(place.label.capitalize(), "row" if kind == Kind.CARD else "fan", cards, note)


def _face_down_cards(table: TableView, place: Place) -> list[ShownCard]:
    known = table.cards(tracking.known_cards(table.public, place))
    return known + [ShownCard(None)] * (tracking.size_of(table.public, place) - len(known))


def _zones(table: TableView) -> Iterator[tuple[int | None, Zone]]:
    """Each with the seat that it lies in front of, if any. Hands are not among them."""
    setup = table.setup
    for place in face_down_places(setup.game.layout, setup.players) * setup.game.tracks_cards:
        label = place.label.capitalize()
        if place.holder is None:
            yield place.seat, table.stack(label, tracking.size_of(table.public, place))
        elif place.holder != table.seat and place.name != "hand":
            yield place.seat, Zone(label, "fan", _face_down_cards(table, place))
    if (turned := table.cards_in(table.public.face_up)) and not setup.game.tracks_cards:
        yield None, Zone("Turned up", "fan", turned)
    parts: dict[Part, int | None] = {"public": None, "private": table.seat}
    for part, holder in parts.items():
        for name, spec in _shown_fields(table, part):
            if spec.holds.kind in CARD_KINDS and (part, name) != ("private", "hand"):
                for place in places_in_field(part, name, spec, setup.players, holder):
                    yield place.seat, _face_up_zone(table, place, getattr(table, part))


def _value_in_words(table: TableView, spec: Field, value: Any) -> str:
    kind, low, high, names, _ = spec.holds
    if np.ndim(value):
        return ", ".join(_value_in_words(table, spec, one) for one in value)
    if kind == Kind.SEAT:
        return table.names[value] if 0 <= value < table.setup.players else "nobody"
    if kind == Kind.SEATS:
        seats = [name for seat, name in enumerate(table.names) if value >> seat & 1]
        return ", ".join(seats) or "nobody"
    return names[value - low] if names and low <= value <= high else str(value)


def _add_facts(table: TableView, scene: Scene) -> None:
    parts: tuple[Part, ...] = ("public", "private")
    for part in parts:
        for name, spec in _shown_fields(table, part):
            # An older game's undeclared number may well be a mask of cards.
            is_told = spec.holds.kind != Kind.UNDECLARED or table.setup.game.tracks_cards
            if spec.holds.kind in _NOT_FACTS or not is_told:
                continue
            value, label = getattr(table, part)[name], label_of(name)
            if spec.by == "seat":
                for seat, own in zip(scene.seats, value, strict=False):
                    seat.badges.append(f"{label}: {_value_in_words(table, spec, own)}")
            else:
                scene.facts.append((label.capitalize(), _value_in_words(table, spec, value)))


def _latest_cards(table: TableView) -> list[Zone]:
    """For a game whose fields may not say where its cards have gone."""
    if table.setup.game.tracks_cards:
        return []
    played = [
        ShownCard(move.card, table.names[before.turn])
        for before, move in table.past
        if move.card and not move.is_unseen
    ]
    return [Zone("Latest cards", "row", played[-_RECENT:])] if played else []


def plain_scene(table: TableView) -> Scene:
    game = table.setup.game
    scene = table.seat_players()
    for place in face_down_places(game.layout, table.setup.players) * game.tracks_cards:
        if place.name == "hand" and place.holder not in (None, table.seat):
            scene.seats[place.holder or 0].hand = _face_down_cards(table, place)
    middle = []
    for seat, zone in _zones(table):
        if seat is None:
            middle.append(zone)
        elif zone.cards:
            scene.seats[seat].zones.append(zone)
    scene.rows = [row for row in (middle, _latest_cards(table)) if row]
    _add_facts(table, scene)
    for shown, points in zip(scene.seats, table.public.score, strict=False):
        shown.badges += [f"{points} this hand"] if points else []
    scene.prompt = "Choose a move."
    return scene

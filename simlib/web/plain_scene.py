"""Any game's table, from what its fields say that they hold."""

import numpy as np

from simlib.core.records import Kind
from simlib.core.scene import Scene, ShownCard, TableView, Zone
from simlib.core.state import BasePublic

_RECENT = 8  # moves


def plain_scene(table: TableView) -> Scene:
    found = table.seat_players()
    public = table.public
    zones = []
    if turned := table.cards_in(public.face_up):
        zones.append(Zone("Turned up", "fan", turned))
    for name, spec in table.setup.game.layout.public.documented_fields().items():
        value = public[name]
        label = name.replace("_", " ").capitalize()
        kind = spec.holds.kind
        if name in BasePublic.fields():
            continue
        if kind == Kind.CARDS and spec.by == "seat":
            for seat, mask in zip(found.seats, value, strict=False):
                seat.zones.append(Zone(label, "fan", table.cards_in(mask)))
        elif kind == Kind.CARDS and np.size(value) <= 2:
            zones.append(Zone(label, "fan", table.cards_in(value)))
        elif kind == Kind.CARD and not np.ndim(value):
            zones.append(Zone(label, "row", table.cards([value] if value >= 0 else [])))
        elif kind == Kind.COUNT and not np.ndim(value):
            found.facts.append((label, str(value)))
    played = [
        ShownCard(move.card, table.names[before.turn])
        for before, move in table.past
        if move.card and not move.is_unseen
    ]
    found.rows = [zones, [Zone("Latest cards", "row", played[-_RECENT:])]]
    for seat, points in zip(found.seats, public.score, strict=False):
        seat.badges.append(f"{points} this hand")
    found.prompt = "Choose a move."
    return found

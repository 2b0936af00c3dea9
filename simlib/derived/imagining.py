"""Imagined deals: the unseen cards, shuffled and dealt to the places that the table counts."""

from collections.abc import Callable
from typing import Any

from simlib.compiler.kernels import kernel, made_for
from simlib.compiler.memory import address, word_at
from simlib.core import wide
from simlib.core.chance import Chance, draw_many, draw_many_wide
from simlib.core.state import AnyState, Layout
from simlib.core.wide import Wide
from simlib.derived.places import CARD_KINDS, PARTS, own_fields
from simlib.derived.tracking import (
    CARDS,
    FORM,
    HOLDER,
    KNOWN,
    KNOWN_FORM,
    NOBODY,
    SIZE,
    load,
    save,
    table_of,
)
from simlib.inputs.errors import InputError


@kernel
def _known(state: int, row: Any, seat: int) -> Wide:
    """The cards that the seat knows to be in a place."""
    if row[HOLDER] == seat:
        return load(state + row[CARDS], row[FORM])
    return wide.EMPTY if row[HOLDER] == NOBODY else load(state + row[KNOWN], row[KNOWN_FORM])


@kernel
def _deal_unseen(state: int, table: Any, seat: int, unseen: Wide, chance: Chance) -> bool:
    for row in table:
        unseen = wide.minus(unseen, _known(state, row, seat))
    for row in table:
        cards = _known(state, row, seat)
        missing = word_at(state + row[SIZE], 0) - wide.size(cards)
        if not 0 <= missing <= wide.size(unseen):
            return False
        dealt = unseen
        if missing < wide.size(unseen):
            is_wide = unseen[1] != 0
            dealt = (
                draw_many_wide(chance, unseen, missing)
                if is_wide
                else (draw_many(chance, unseen[0], missing), 0)
            )
        save(state + row[CARDS], row[FORM], wide.union(cards, dealt))
        unseen = wide.minus(unseen, dealt)
    return wide.is_empty(unseen)


def imagine_for(layout: Layout) -> Callable[..., bool]:
    """The contract's `imagine`. Every deal that fits the view is equally likely."""
    for part in PARTS[1:]:
        for name, spec in own_fields(layout, part).items():
            is_cards = spec.holds.kind in CARD_KINDS and spec.is_place
            if not is_cards and not name.startswith("_"):
                raise InputError(
                    f"{part.title()}.{name} is a secret that is not cards, so simlib cannot make "
                    "one up for an imagined deal. If it is cards, add holds=holds.cards(). If it "
                    f"is only for your records, call it _{name}. Otherwise write `imagine`"
                )
    table = table_of(layout)

    def imagine(state: AnyState, seat: int) -> bool:
        unseen = wide.load(state.public._face_down)
        return _deal_unseen(address(state), table, seat, unseen, state.hidden.chance)

    return made_for(layout.name, imagine)

"""What the whole table knows of the face-down cards, kept in public fields for any game.

For a place `hand` these are `hand_size` and, if it is a seat's, `hand_known`: the cards that were
seen to go there. Kernels reach a game's places by their offsets, so they are typed once for all.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from simlib.compiler.kernels import inlined, made_for
from simlib.compiler.masks import two_words
from simlib.compiler.memory import address, blank, record_at
from simlib.core import holds, wide
from simlib.core.cards import NO_CARD
from simlib.core.chance import LOG, Chance
from simlib.core.records import Field, Kind, Record, array
from simlib.core.state import OVER, AnyState, Ending, Layout
from simlib.core.wide import Wide
from simlib.derived.places import PARTS, Place, face_down_places, group_shape, label_of, own_fields
from simlib.inputs.errors import InputError

FACE_DOWN, NEVER_SEEN = "_face_down", "_never_seen"
MOST_PLACES = 64  # that are face down

# A table has a row for each face-down place. All but its form and its holder are offsets.
CARDS, FORM, HOLDER, SIZE, KNOWN, KNOWN_FORM = range(6)
LONE_CARD, ONE_WORD, TWO_WORDS = range(3)  # forms
NOBODY = -1

_WORDS = Record.dtype(words=(np.int64, (2,)))
_BYTE = Record.dtype(value=np.int8)
_MASKS = Record.dtype(by_place=(np.int64, (MOST_PLACES, 2)))


def size_field(name: str) -> str:
    return f"{name}_size"


def known_field(name: str) -> str:
    return f"{name}_known"


def _tracking_fields(layout: Layout, words: int) -> dict[str, Field]:
    found: dict[str, Field] = {}
    for place in face_down_places(layout, layout.seats):
        is_private = place.holder is not None
        shape = (layout.seats,) * is_private + group_shape(place.spec)
        by = "seat" if is_private else place.spec.by
        where = f"each seat's {label_of(place.name)}" if is_private else f"the {place.label}"
        most = 1 if place.spec.holds.kind == Kind.CARD else 63
        found[size_field(place.name)] = array(
            shape, f"How many cards are in {where}", holds=holds.count(most), by=by
        )
        if is_private:
            found[known_field(place.name)] = array(
                shape + (2,) * (words == 2),
                f"The cards that were seen to go to {where}, and must still be there",
                holds=holds.cards(words),
                by=by,
                is_place=False,
            )
    found[FACE_DOWN] = array(2, "The cards in all the private and hidden places")
    found[NEVER_SEEN] = array(2, "Those of them that have never been face up")
    return found


def _check_places(layout: Layout, words: int) -> None:
    places = face_down_places(layout, layout.seats)
    if not 0 < len(places) <= MOST_PLACES:
        raise InputError(
            f"{layout.name} has {len(places)} face-down places, and needs 1 to {MOST_PLACES}: "
            "declare a field of cards with holds=holds.cards(), such as Hidden's stock"
        )
    for place in places:
        contents = place.spec.holds
        is_mask = contents.kind == Kind.CARDS and contents.high == words
        is_card = contents.kind == Kind.CARD and place.name != "hand"
        if not (is_mask or is_card) or np.dtype(place.spec.dtype) != np.int64:
            raise InputError(
                f"{place.part.title()}.{place.name} must be a set of cards, "
                f"holds=holds.cards({2 if words == 2 else ''}), with the usual dtype. A face-down "
                "pile needs no order, since a card is drawn from it at random"
            )


def with_tracking_fields(layout: Layout, words: int) -> Layout:
    """The layout with the public fields that are kept here. `words` is the size of a mask."""
    if FACE_DOWN in layout.public.fields():
        return layout
    _check_places(layout, words)
    added = _tracking_fields(layout, words)
    for name in added.keys() & layout.public.fields().keys():
        raise InputError(f"simlib keeps public.{name} for you: take that field out of Public")
    members = {**added, "__module__": layout.public.__module__}
    return replace(layout, public=type(layout.public.__name__, (layout.public,), members))


def is_tracking_field(layout: Layout, name: str) -> bool:
    return FACE_DOWN in vars(layout.public) and name in vars(layout.public)


def _offset(layout: Layout, part: str, name: str, item: tuple[int, ...], seat: int = 0) -> int:
    """Where an item of a field lies in a state."""
    state: Any = layout.state_dtype
    record = state[part].base
    kind, start = record.fields[name][:2]
    strides = np.empty(kind.shape, kind.base).strides
    within = sum(index * stride for index, stride in zip(item, strides, strict=False))
    return int(state.fields[part][1] + seat * record.itemsize + start + within)


def _row(layout: Layout, place: Place) -> list[int]:
    contents = place.spec.holds
    row = [
        _offset(layout, place.part, place.name, place.item, place.holder or 0),
        LONE_CARD if contents.kind == Kind.CARD else contents.high,
        NOBODY if place.holder is None else place.holder,
        _offset(layout, "public", size_field(place.name), place.count_index),
    ]
    if place.holder is None:
        return [*row, 0, 0]
    known = known_field(place.name)
    form = layout.public.fields()[known].holds.high
    return [*row, _offset(layout, "public", known, place.count_index), form]


def table_of(layout: Layout) -> np.ndarray:
    return np.array([_row(layout, one) for one in face_down_places(layout, layout.seats)], np.int64)


def _empty_spans(layout: Layout) -> np.ndarray:
    """The bytes of each field that starts at -1, for no card or for nobody."""
    spans = [(0, 0)]
    for part in PARTS:
        for name, spec in own_fields(layout, part).items():
            if spec.holds.kind in (Kind.CARD, Kind.PILE, Kind.SEAT):
                size = np.dtype((spec.dtype, spec.shape)).itemsize
                for seat in range(layout.seats if part == "private" else 1):
                    start = _offset(layout, part, name, (), seat)
                    spans.append((start, start + size))
    return np.array(spans, np.int64)


@inlined
def load(at: int, form: int) -> Wide:
    words = record_at(_WORDS, at).words
    if form == LONE_CARD:
        return wide.EMPTY if words[0] == NO_CARD else wide.single(words[0])
    return words[0], words[1] if form == TWO_WORDS else 0


@inlined
def save(at: int, form: int, cards: Wide) -> None:
    words = record_at(_WORDS, at).words
    if form == LONE_CARD:
        words[0] = NO_CARD if wide.is_empty(cards) else wide.lowest(cards)
    else:
        words[0] = cards[0]
    if form == TWO_WORDS:
        words[1] = cards[1]


@inlined
def _set_to_minus_one(state: int, spans: Any) -> None:
    for span in range(len(spans)):
        for offset in range(spans[span, 0], spans[span, 1]):
            record_at(_BYTE, state + offset).value = -1


@inlined
def _copy_places(state: int, table: Any, masks: Any) -> Wide:
    """Put each place's cards in `masks`, and give them all."""
    cards = wide.EMPTY
    for place in range(len(table)):
        own = load(state + table[place, CARDS], table[place, FORM])
        wide.store(masks[place], own)
        cards = wide.union(cards, own)
    return cards


@inlined
def _drawn_since(chance: Chance, first: int) -> Wide:
    cards = wide.EMPTY
    for slot in range(first, chance.drawn):
        cards = wide.add(cards, chance.log[slot & LOG - 1])
    return cards


@inlined
def _count_places(state: int, table: Any, before: Any, in_sight: Wide, face_down: Wide) -> None:
    """`in_sight` are the cards that the table could follow to wherever they have gone."""
    for place in range(len(table)):
        cards = load(state + table[place, CARDS], table[place, FORM])
        record_at(_WORDS, state + table[place, SIZE]).words[0] = wide.size(cards)
        if table[place, HOLDER] != NOBODY:
            at, form = state + table[place, KNOWN], table[place, KNOWN_FORM]
            # Once a card has left unseen, it could be any of those that were known.
            left_unseen = wide.common(wide.minus(wide.load(before[place]), cards), face_down)
            known = load(at, form) if wide.is_empty(left_unseen) else wide.EMPTY
            save(at, form, wide.common(wide.union(known, in_sight), cards))


@inlined
def _after_deal(state: AnyState, table: Any) -> None:
    public, masks = state.public, blank(_MASKS).by_place
    face_down = _copy_places(address(state), table, masks)
    shown = wide.load(public.face_up)  # as a dealer's last card may be
    _count_places(address(state), table, masks, shown, face_down)
    turned_up = wide.minus(_drawn_since(state.hidden.chance, 0), face_down)
    wide.store(public.face_up, wide.union(shown, turned_up))
    wide.store(public._face_down, face_down)
    wide.store(public._never_seen, wide.minus(face_down, shown))


@inlined
def _after_move(state: AnyState, table: Any, before: Any, draws: int) -> None:
    public = state.public
    face_down = _copy_places(address(state), table, blank(_MASKS).by_place)
    drawn = _drawn_since(state.hidden.chance, draws)
    in_sight = wide.minus(wide.minus(face_down, wide.load(public._face_down)), drawn)
    _count_places(address(state), table, before, in_sight, face_down)
    wide.store(public.face_up, wide.union(wide.load(public.face_up), wide.minus(drawn, face_down)))
    wide.store(public._face_down, face_down)
    wide.store(public._never_seen, wide.common(wide.load(public._never_seen), face_down))


@inlined
def _count_turn(public: Any, seat: int, phase: int, turns: int) -> None:
    """A turn goes on only while the same seat moves on to a later phase."""
    public.turns = turns + (public.turn != seat or public.phase <= phase)
    if public.turn != OVER and public.turns >= public.rules.max_turns:
        public.turn, public.ending = OVER, Ending.CAPPED


def tracked_rules(layout: Layout, rules: Any) -> dict[str, Callable[..., Any]]:
    """The game's `deal`, `legal` and `play`, which now also keep these fields and `turns`."""
    table, spans = table_of(layout), _empty_spans(layout)
    own_deal, own_legal, own_play = rules.deal.inlined, rules.legal.inlined, rules.play.inlined

    def deal(state: AnyState) -> None:
        _set_to_minus_one(address(state), spans)
        own_deal(state)
        _after_deal(state, table)

    def legal(public: Any, private: Any) -> Wide:
        moves: Wide = two_words(own_legal(public, private))
        return moves

    def play(state: AnyState, move: int) -> None:
        public, before = state.public, blank(_MASKS).by_place
        seat, phase, turns = public.turn, public.phase, public.turns
        draws = state.hidden.chance.drawn
        _copy_places(address(state), table, before)
        own_play(state, move)
        _after_move(state, table, before, draws)
        _count_turn(public, seat, phase, turns)

    return {one.__name__: made_for(layout.name, one) for one in (deal, legal, play)}


def hinted(public: Any, private: Any) -> set[int]:
    """The contract's `hinted`: face-down cards that have been face up."""
    return {*wide.members(public[FACE_DOWN])} - {*wide.members(public[NEVER_SEEN])}


def known_cards(public: Any, place: Place) -> list[int]:
    """Those that the table knows to be in a face-down place."""
    if place.holder is None:
        return []
    mask = public[known_field(place.name)][place.count_index]
    return wide.members(mask if np.ndim(mask) else (mask, 0))


def size_of(public: Any, place: Place) -> int:
    """How many cards are in a face-down place."""
    return int(np.asarray(public[size_field(place.name)])[place.count_index])

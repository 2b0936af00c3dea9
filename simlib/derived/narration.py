"""A game in words, from the names of its moves, phases and places."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from simlib.core.chance import LOG
from simlib.core.events import HAND, Event
from simlib.core.game import Game
from simlib.core.moves import MoveName
from simlib.core.records import Kind
from simlib.core.state import OVER, AnyState, Ending
from simlib.derived.places import Place, face_down_places, label_of, own_fields, places_of
from simlib.derived.showing import seats_that_show
from simlib.text.words import plural, plural_of

_TAKING = ("draw", "take")  # verbs whose object is the card that the mover gets


def _words_by_number(game: Game, enum: str) -> dict[int, str]:
    members: Any = game.helpers.get(enum, ())
    return {int(one): one.name.lower().replace("_", " ") for one in members}


def _third_person(verb: str) -> str:
    """'take the pile' becomes 'takes the pile', and 'no call' becomes 'says no call'."""
    first, *rest = verb.split()
    if first in ("no", "yes"):
        return f"says {verb}"
    if first.endswith("y") and first[-2:-1] not in "aeiou":
        first = f"{first[:-1]}ie"
    return " ".join([f"{first}es" if first.endswith("o") else plural_of(first), *rest])


def _describe(place: Place, field: str) -> str:
    """A place in an event's words, with any seat as the event's `field`."""
    return f"the {place.label}" if place.seat is None else f"{{{field}}}'s {place.label}"


def _transfer(origin: Place, target: Place, cards: list[int]) -> Event:
    seats: dict[str, Any] = {"seat": target.seat, "other": origin.seat}
    source = _describe(origin, "other")
    if target.name == "hand" and target.part == "private":
        return Event("get", f"{{seat}} gets {{cards}} from {source}", cards=cards, **seats)
    if target.part == "hidden":
        words = f"{{count}} from {source} to {_describe(target, 'seat')}, face down"
        return Event("move", words, count=plural(len(cards), "card"), **seats)
    words = f"From {source} to {_describe(target, 'seat')}: {{cards}}"
    return Event("move", words, cards=cards, **seats)


def _contents(place: Place, cards: list[int], stop: str = "") -> Event:
    where = _describe(place, "seat")
    words = f"{where[0].upper()}{where[1:]}: {{cards}}{stop}"
    return Event("place", words, seat=place.seat, cards=cards)


class Narrator:
    """The contract's `move_name`, `opening` and `narrate`, and parts of the `Commentary`."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._moves = _words_by_number(game, "Move")
        self._phases = _words_by_number(game, "Phase")

    def _fingerprint_parts(self) -> tuple[object, ...]:
        return ()  # it follows from the rest of the game

    def move_name(self, public: Any, move: int) -> MoveName:
        """A card takes the name of the phase as its verb."""
        if (name := self._moves.get(move)) is not None:
            return MoveName(name, is_pass=name == "pass" or name.startswith("no "))
        if move >= len(self._game.pack(public.rules).names):
            return MoveName(f"move {move}")
        return MoveName(self._phases.get(int(public.phase), "play"), move)

    def _places(self, public: Any) -> tuple[Place, ...]:
        return places_of(self._game.layout, int(public.players))

    def opening(self, state: AnyState) -> list[Event]:
        events = []
        for place in sorted(self._places(state.public), key=lambda one: one.part != "private"):
            if not (cards := place.cards(state)) or place.part == "hidden":
                continue
            if place.name == "hand" and place.part == "private":
                events.append(Event(HAND, "{seat} holds {cards}", seat=place.seat, cards=cards))
            else:
                events.append(_contents(place, cards))
        events += self._facts(state.public)
        return events + list(self._scores(np.zeros_like(state.public.score), state.public))

    def _transfers(self, before: AnyState, after: AnyState) -> dict[tuple[Place, Place], list[int]]:
        """The cards that went from each place to another, but for those moved about the table."""
        places = self._places(before.public)
        origins = {card: place for place in places for card in place.cards(before)}
        targets = {card: place for place in places for card in place.cards(after)}
        chance = after.hidden.chance
        slots = range(before.hidden.chance.drawn, chance.drawn)
        drawn = {int(chance.log[slot % LOG]): slot for slot in slots}
        found = defaultdict(list)
        for card in sorted(targets, key=lambda one: drawn.get(one, -1)):  # those drawn come last
            origin, target = origins.get(card, targets[card]), targets[card]
            is_won = target.seat not in (None, origin.seat)
            if origin is not target and (is_won or not origin.part == target.part == "public"):
                found[origin, target].append(card)
        return found

    def _facts(self, public: Any, stop: str = "") -> Iterator[Event]:
        """The public fields whose values have names, such as the trump suit."""
        for name, spec in own_fields(self._game.layout, "public").items():
            _, low, high, names, _ = spec.holds
            if names and not spec.shape and name[0] != "_" and low <= public[name] <= high:
                label, value = label_of(name).capitalize(), names[public[name] - low]
                yield Event("fact", f"{{label}}: {{value}}{stop}", label=label, value=value)

    def narrate(self, before: AnyState, move: int, after: AnyState) -> Iterator[Event]:
        seat = int(before.public.turn)
        name = self._game.narration.move_name(before.public, move)
        verb, card = name[:2] if isinstance(name, MoveName) else self._split(name, before)
        does = _third_person(verb)
        deed = Event("move", "{seat} {verb}", seat=seat, verb=does)
        if card is not None:
            deed = Event("move", "{seat} {verb} {cards}", seat=seat, cards=[card], verb=does)
        effects = []
        for (origin, target), cards in self._transfers(before, after).items():
            if card in cards and origin.holder == seat and target.holder in (None, seat):
                cards.remove(card)
            if verb in _TAKING and card is None and target.holder == seat:
                words = f"{{seat}} {{verb}} {{cards}} from {_describe(origin, 'other')}"
                deed = Event("take", words, seat=seat, other=origin.seat, cards=cards, verb=does)
                verb = ""  # any further cards have a line of their own
            elif cards:
                effects.append(_transfer(origin, target, cards))
        facts = list(self._facts(before.public))
        yield from (deed, *effects, *(one for one in self._facts(after.public) if one not in facts))
        if after.public.turn == OVER:
            yield from self._ending(before, move, after)
        yield from self._scores(before.public.score, after.public)

    def _split(self, name: str, state: AnyState) -> tuple[str, int | None]:
        """The verb and the card of a move that the game names in plain text."""
        verb, _, last = name.rpartition(" ")
        names = self._game.pack(state.public.rules).names
        return (verb or "play", names.index(last)) if last in names else (name, None)

    def _ending(self, before: AnyState, move: int, after: AnyState) -> Iterator[Event]:
        if after.public.ending == Ending.CAPPED:
            yield Event("end", "The hand is stopped after {turns} turns.", turns=after.public.turns)
        for seat in sorted(seats_that_show(self._game, before, move)):
            own = [place for place in self._places(after.public) if place.holder == seat]
            cards = [card for place in own for card in place.cards(after)]
            yield Event("show", "{seat} shows {cards}", seat=seat, cards=cards)

    def _scores(self, earlier: np.ndarray, public: Any) -> Iterator[Event]:
        for side in range(public.sides):
            if points := int(public.score[side] - earlier[side]):
                who = "{seat}" if public.sides == public.players else "{seat}'s side"
                words = f"{who} {'scores' if points > 0 else 'loses'} {{size}}"
                yield Event("score", words, seat=side, points=points, size=abs(points))

    def table(self, public: Any) -> list[Event]:
        """What lies face up, in a position."""
        face_up = (place for place in self._places(public) if place.part == "public")
        events = [_contents(one, cards, ".") for one in face_up if (cards := one.cards_in(public))]
        return [*events, *self._facts(public, ".")]

    def piles(self, states: np.ndarray) -> Mapping[str, np.ndarray]:
        """The face-down places other than the hands and the stock, where a mask is one word."""
        masks: dict[str, Any] = defaultdict(int)
        for place in face_down_places(self._game.layout, int(states[0].public.players)):
            if place.name not in ("hand", self.stock) and place.spec.holds.high != 2:
                field: Any = states[place.part][place.name]
                values = field[:, *place.count_index]
                if place.spec.holds.kind == Kind.CARD:
                    values = (values >= 0).astype(np.int64) << np.maximum(values, 0)
                masks[place.label] |= values
        return masks

    @property
    def stock(self) -> str:
        """The name of the first hidden place."""
        places = face_down_places(self._game.layout, self._game.layout.seats)
        return next((place.name for place in places if place.holder is None), "pack")

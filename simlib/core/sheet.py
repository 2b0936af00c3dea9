"""A position as a player writes it down. Each getter refuses a bad value, and names its line."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from simlib.core.options import Option
from simlib.core.packs import Pack, Written
from simlib.core.state import BasePublic
from simlib.inputs.errors import InputError
from simlib.inputs.numbers import whole_number
from simlib.inputs.toml import TomlDocument
from simlib.text.words import either


@dataclass
class Past:
    """The deal and the moves that led to a position. NO_CARD stands for one not seen."""

    own: list[int] = field(default_factory=list)  # the cards dealt to the seat, in any order
    shown: dict[int, int] = field(default_factory=dict)  # cards of the hands, by place in the deal
    later: list[int] = field(default_factory=list)  # every card that came by chance after those
    moves: list[tuple[int, int]] = field(default_factory=list)  # each with the seat that made it
    recycled: bool = False  # whether chance picked among cards that had been dealt


@dataclass
class Sheet:
    """A position file's entries, with getters that check each value and name its line."""

    document: TomlDocument
    meanings: Mapping[str, str]  # the game's keys
    up_key: str
    pack: Pack
    players: int
    seat: int  # whose view this is
    turn: int  # who is to move
    placed: dict[int, str] = field(default_factory=dict)  # the key under which each card lies
    past: Past | None = None  # for the reader to fill in, if it can

    def has(self, key: str) -> bool:
        return key in self.document.entries

    def refuse(self, key: str, reason: object) -> InputError:
        """The error to raise when what `key` says cannot be."""
        return self.document.error(key, reason)

    def need(self, *keys: str) -> None:
        """Refuse a position that lacks any of these keys, and say how to give it."""
        for key in keys:
            if not self.has(key):
                flag = {"hand": "--holding", self.up_key: "--up"}.get(key)
                how = flag if flag and not self.document.name else f"{key!r} in the position file"
                raise self.refuse(key, f"{key} is missing: give {how}. {self.meanings[key]}")

    @contextmanager
    def about(self, key: str) -> Iterator[None]:
        """Put the line of `key` on any InputError from inside."""
        try:
            yield
        except InputError as error:
            raise self.refuse(key, error) from None

    def items(self, key: str, count: int | None = None) -> list[Any]:
        """A list, of `count` items if that is given; empty if the key is missing."""
        items = self.document.entries.get(key, [])
        if not isinstance(items, list) or (self.has(key) and count not in (None, len(items))):
            length = "" if count is None else f" of {count}"
            raise self.refuse(key, f"{key} must be a list{length} in [ ], not {items!r}")
        return items

    def place(self, key: str, cards: Sequence[int]) -> list[int]:
        """Note that `cards` lie under `key`, so that they can lie nowhere else."""
        for card in cards:
            if card in self.placed:
                places = f"twice in {key}" if self.placed[card] == key else None
                places = places or f"in both {self.placed[card]} and {key}"
                raise self.refuse(key, f"{self.pack.names[card]} is {places}")
            self.placed[card] = key
        return list(cards)

    def _read(self, key: str, written: Written | None, place: bool) -> list[int]:
        with self.about(key):
            cards = self.pack.read(written, repeats=not place)
        return self.place(key, cards) if place else cards

    def cards(self, key: str, place: bool = True) -> list[int]:
        """The cards under `key`, in order. Without `place` they may repeat, or lie elsewhere."""
        return self._read(key, self.document.entries.get(key), place)

    def groups(self, key: str, count: int | None = None, place: bool = True) -> list[list[int]]:
        """A list of groups of cards, such as one for each seat; `count` empty ones if missing."""
        written = self.items(key, count) or [""] * (count or 0)
        return [self._read(key, group, place) for group in written]

    def number(self, key: str, default: int, low: int, high: int) -> int:
        with self.about(key):
            return whole_number(key, self.document.entries.get(key, default), low, high)

    def numbers(self, key: str, defaults: Sequence[int], low: int, high: int) -> list[int]:
        """A list of whole numbers, as long as `defaults`, which it gives if the key is missing."""
        written = self.items(key, len(defaults)) or defaults
        with self.about(key):
            return [whole_number(f"each of {key}", value, low, high) for value in written]

    def choice(self, key: str, choices: Sequence[str], default: int = 0) -> int:
        """The index of the value among `choices`."""
        value = self.document.entries.get(key, choices[default])
        if (word := str(value).lower()) not in choices:
            raise self.refuse(key, f"{key} must be {either(choices)}, not {value!r}")
        return choices.index(word)

    def switch(self, key: str, default: bool = False) -> bool:
        with self.about(key):
            value = self.document.entries.get(key, default)
            return bool(Option("", named=(False, True)).encode(key, value))

    def totals(self, public: BasePublic, low: int, high: int) -> None:
        """Read the match score from "scores" into each seat's `standing.total`."""
        public.in_match = self.has("scores")
        for seat, total in enumerate(self.numbers("scores", [0] * self.players, low, high)):
            public.standing[seat].total = total

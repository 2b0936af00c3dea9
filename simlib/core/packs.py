"""The three packs, and how their cards are written."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations, product
from typing import Any

from simlib.core.notation import readings, split_words
from simlib.inputs.errors import InputError

Written = str | Iterable[str]

Spellings = Callable[[int], Iterable[str]]


@dataclass(frozen=True)
class Pack:
    """The cards of a game, numbered, with their names and every way of writing them."""

    names: tuple[str, ...]  # by card number
    spellings: Spellings
    notation: str
    cards: tuple[int, ...]
    title: str
    other_styles: tuple[Spellings, ...] = ()  # cards that run together must all be in one style
    hint: Callable[[str], str] = lambda word: ""  # why a word is no card, in brackets
    # Each way in which the cards fall into suits: for each suit, its cards in the same order.
    suits: tuple[tuple[Sequence[int], ...], ...] = ()

    def only(self, cards: Iterable[int], title: str) -> "Pack":
        """A pack of some of these cards, which keep their numbers."""
        return replace(self, cards=tuple(cards), title=title)

    def write(self, cards: Iterable[int]) -> str:
        """The cards' names, with spaces between."""
        return " ".join(self.names[card] for card in cards)

    def read(self, text: Written | None, repeats: bool = False) -> list[int]:
        """The cards in `text`, in order."""
        if (plain := self._read_plain(text)) is not None:
            return plain
        if not isinstance(text, str | Iterable | None):
            raise InputError(f"{text!r} is not a list of cards: {self.notation}")
        cards: list[int] = []
        for word in split_words(text):
            for card in self._split(word):
                name = self.names[card]
                shown = repr(word) if word == name else f"{name} in {word!r}"
                if card not in self.cards:
                    raise InputError(f"{shown} is not in this game's pack, {self.title}")
                if card in cards and not repeats:
                    raise InputError(f"{shown} is repeated: each card can appear only once")
                cards.append(card)
        return cards

    def read_apart(self, *texts: Written | None) -> list[list[int]]:
        """Read several groups of cards, and refuse a card that is in two of them."""
        groups = list(map(self.read, texts))
        if len(set().union(*groups)) < sum(map(len, groups)):
            self.read([self.write(group) for group in groups])
        return groups

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {self.names[card]: card for card in self.cards}

    def _read_plain(self, text: object) -> list[int] | None:
        """The quick way, for different cards that are written as simlib writes them."""
        if not isinstance(words := text.split() if isinstance(text, str) else text, list):
            return None
        try:
            cards = list(map(self._by_name.__getitem__, words))
        except (KeyError, TypeError):
            return None
        return cards if len(set(cards)) == len(cards) else None

    @cached_property
    def _styles(self) -> list[dict[str, int]]:
        cards = range(len(self.names))
        return [
            {spelling: card for card in cards for spelling in style(card)}
            for style in (self.spellings, *self.other_styles)
        ]

    def _split(self, word: str) -> list[int]:
        """The one way to read `word` as cards."""
        found = {reading for style in self._styles for reading in readings(word, style)}
        if len(found) > 1:
            raise InputError(f"{word!r} can be read in two ways: put spaces between the cards")
        if not found:
            reason = f"{_look_alike_hint(word)}{self.hint(word)}"
            raise InputError(f"{word[:60]!r} is not a card{reason}: {self.notation}")
        return list(found.pop())


def _look_alike_hint(word: str) -> str:
    for letter in word:
        if not letter.isascii() and (letter.isalnum() or ord(letter) > 0xFFFF):
            return f" (it holds {unicodedata.name(letter, 'a foreign letter')})"
    return ""


def _full_pack(names: Iterable[str], spellings: Spellings, how: str, **more: Any) -> Pack:
    listed = tuple(names)
    return Pack(listed, spellings, how, tuple(range(len(listed))), f"{len(listed)} cards", **more)


RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = "cdhs"
SUIT_SIGNS = ("c♣♧", "d♦♢", "h♥♡", "s♠♤")


_RANK_WORDS = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
)
_SUIT_WORDS = ("clubs", "diamonds", "hearts", "spades")
_RANKS_WRITTEN = {"t": 9} | {
    written.lower(): rank for names in (RANKS, _RANK_WORDS) for rank, written in enumerate(names)
}


def _rank_letters(card: int) -> list[str]:
    return [word for word, rank in _RANKS_WRITTEN.items() if rank == card // 4 and len(word) < 3]


def _standard_spellings(card: int) -> Iterator[str]:
    yield from map("".join, product(_rank_letters(card), SUIT_SIGNS[card % 4]))
    rank, suit = _RANK_WORDS[card // 4], _SUIT_WORDS[card % 4]
    yield unicodedata.lookup(f"playing card {rank} of {suit}")
    for name, link in product([rank, *_rank_letters(card)], ("-of-", "-")):
        yield name + link + suit


def _suit_first_spellings(card: int) -> Iterator[str]:
    return map("".join, product(SUIT_SIGNS[card % 4], _rank_letters(card)))


def ranks_alone(text: object) -> list[int] | None:
    """The ranks of standard cards, from 0 for an ace, if all are written with no suit."""
    if not isinstance(text, str | Iterable):
        return None
    found = [readings(word, _RANKS_WRITTEN) for word in split_words(text)]
    return [rank for (reading,) in found for rank in reading] if {*map(len, found)} <= {1} else None


def _standard_hint(word: str) -> str:
    if match := re.search(r"(?<!\d)[01]([cdhs♣♦♥♠])|([cdhs♣♦♥♠])[01](?!\d)", word.lower()):
        suit = match[1] or match[2]
        return f" (programs differ on 1 and 0: an ace is A{suit}, and a ten is 10{suit})"
    return " (it has no suit, and suits matter here)" if ranks_alone(word) else ""


STANDARD = _full_pack(
    (rank + suit for rank in RANKS for suit in SUITS),
    _standard_spellings,
    "write a rank (A, 2 to 10 or T, J, Q, K) and then a suit (c, d, h, s or its symbol), like 10h",
    other_styles=(_suit_first_spellings,),
    hint=_standard_hint,
    suits=(tuple(range(suit, 52, 4) for suit in range(4)),),
)

# Triple Topper: card = 25 * number + 5 * colour + suit, with each variable's wild value last.
NUMBERS = "1234?"
COLOURS = {"r": "red", "y": "yellow", "g": "green", "b": "blue", "k": "black"}
SHAPES = {"c": "circle", "h": "heart", "t": "triangle", "s": "square", "b": "blob"}
_TOPPER_NAMES = tuple(map("".join, product(NUMBERS, COLOURS, SHAPES)))


def _topper_spellings(card: int) -> Iterator[str]:
    number, colour, shape = tuple(_TOPPER_NAMES[card])
    for digit in {number, number.replace("?", "q")}:
        yield digit + colour + shape
        yield from map("-".join, permutations([digit, COLOURS[colour], SHAPES[shape]]))


TRIPLE_TOPPER = _full_pack(
    _TOPPER_NAMES,
    _topper_spellings,
    "write a number (1 to 4, ? or q), a colour (r, y, g, b, k for black) and a suit "
    "(c, h, t, s, b), like 3bh, or words, like blue-heart-3",
    suits=(
        tuple(range(shape, 125, 5) for shape in range(4)),
        tuple(tuple(c for c in range(125) if c // 5 % 5 == colour) for colour in range(4)),
    ),
)

# Tarot: card = 14 * suit + heft - 1, then the trumps from 56.
TAROT_SUITS = ("cu", "co", "sw", "ba")
_TAROT_NAMES = (
    *(rank + suit for suit in TAROT_SUITS for rank in (*RANKS[:11], "C", "Q", "K")),
    *(f"T{number}" for number in range(22)),
)

TAROT = _full_pack(
    _TAROT_NAMES,
    lambda card: [_TAROT_NAMES[card].lower()],
    "write a rank (A, 2 to 10, J, C, Q, K) and then a suit (cu, co, sw, ba), like 10cu, "
    "or a trump from T0 to T21",
    suits=(tuple(range(14 * suit, 14 * suit + 14) for suit in range(4)),),
)

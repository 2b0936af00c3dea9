"""The three packs, and how their cards are written."""

import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations, product

from simlib.inputs.errors import InputError

Written = str | Iterable[str]

# str.lower would also turn look-alikes, such as the Kelvin sign, into letters.
_FOLD = str.maketrans(string.ascii_uppercase, string.ascii_lowercase, "\ufe0e\ufe0f")
_LONGEST_WORD = 1000


@dataclass(frozen=True)
class Pack:
    names: tuple[str, ...]  # by card number
    spellings: Callable[[int], Iterable[str]]
    notation: str
    cards: tuple[int, ...]
    title: str

    def only(self, cards: Iterable[int], title: str) -> "Pack":
        """A pack of some of these cards, which keep their numbers."""
        return replace(self, cards=tuple(cards), title=title)

    def write(self, cards: Iterable[int]) -> str:
        return " ".join(self.names[card] for card in cards)

    def read(self, text: Written | None, repeats: bool = False) -> list[int]:
        """The cards in `text`, in order."""
        if not isinstance(text, str):
            if text is not None and not isinstance(text, Iterable):
                raise InputError(f"{text!r} is not a list of cards: {self.notation}")
            text = " ".join(str(word) for word in (() if text is None else text))
        cards: list[int] = []
        for word in re.findall(r"[^\s,]+", text):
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
        """Several groups of cards that may not share one."""
        groups = [self.read(text) for text in texts]
        self.read([self.write(group) for group in groups])
        return groups

    @cached_property
    def _numbers(self) -> dict[str, int]:
        cards = range(len(self.names))
        return {spelling: card for card in cards for spelling in self.spellings(card)}

    def _split(self, word: str) -> list[int]:
        """The one way to read `word` as cards with nothing between them."""
        text = word.translate(_FOLD)
        if text in self._numbers:
            return [self._numbers[text]]
        longest = max(map(len, self._numbers))
        readings: dict[int, list[list[int]]] = {0: [[]]}
        for end in range(1, min(len(text), _LONGEST_WORD) + 1):
            readings[end] = [
                [*before, self._numbers[text[start:end]]]
                for start in range(max(0, end - longest), end)
                if text[start:end] in self._numbers
                for before in readings[start]
            ][:2]
        found = readings.get(len(text), [])
        if len(found) > 1:
            raise InputError(f"{word!r} can be read in two ways: put spaces between the cards")
        if not found or not text:
            raise InputError(f"{word[:60]!r} is not a card{_look_alike(word)}: {self.notation}")
        return found[0]


def _look_alike(word: str) -> str:
    for letter in word:
        if letter.isalnum() and not letter.isascii():
            return f" (it holds {unicodedata.name(letter, 'a foreign letter')})"
    return ""


def _whole(names: Iterable[str], spellings: Callable[[int], Iterable[str]], notation: str) -> Pack:
    listed = tuple(names)
    return Pack(listed, spellings, notation, tuple(range(len(listed))), f"{len(listed)} cards")


RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = "cdhs"
SUIT_SIGNS = ("c♣♧", "d♦♢", "h♥♡", "s♠♤")


def _standard_spellings(card: int) -> Iterator[str]:
    rank = RANKS[card // 4].lower()
    for name, sign in product({rank, "t" if rank == "10" else rank}, SUIT_SIGNS[card % 4]):
        yield name + sign


STANDARD = _whole(
    (rank + suit for rank in RANKS for suit in SUITS),
    _standard_spellings,
    "write a rank (A, 2 to 10 or T, J, Q, K) and then a suit (c, d, h, s or its symbol), like 10h",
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


TRIPLE_TOPPER = _whole(
    _TOPPER_NAMES,
    _topper_spellings,
    "write a number (1 to 4, ? or q), a colour (r, y, g, b, k for black) and a suit "
    "(c, h, t, s, b), like 3bh, or words, like blue-heart-3",
)

# Tarot: card = 14 * suit + heft - 1, then the trumps from 56.
TAROT_SUITS = ("cu", "co", "sw", "ba")
_TAROT_NAMES = (
    *(rank + suit for suit in TAROT_SUITS for rank in (*RANKS[:11], "C", "Q", "K")),
    *(f"T{number}" for number in range(22)),
)

TAROT = _whole(
    _TAROT_NAMES,
    lambda card: [_TAROT_NAMES[card].lower()],
    "write a rank (A, 2 to 10, J, C, Q, K) and then a suit (cu, co, sw, ba), like 10cu, "
    "or a trump from T0 to T21",
)

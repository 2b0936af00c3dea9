"""The words for groups of cards, such as "sevens", "hearts" and "red jacks", in each pack."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import product
from typing import NamedTuple

from simlib.core.packs import COLOURS, RANKS, SHAPES, STANDARD, TAROT, TRIPLE_TOPPER, Pack
from simlib.inputs.errors import InputError
from simlib.text.words import plural_of

Groups = dict[str, frozenset[int]]

_ONE_TO_TEN = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PIPS = ("ace", "two deuce", *_ONE_TO_TEN[2:])
_COURTS = "court face court-card face-card"


class _Vocabulary(NamedTuple):
    groups: Groups
    kinds: str  # for an error to list


def _groups_by_name(names: Sequence[str], members: Iterable[Iterable[int]]) -> Groups:
    """Map every spelling, and its plural, to its cards. Spaces part the spellings in a name."""
    groups = {}
    for spellings, cards in zip(names, map(frozenset, members), strict=True):
        for name in spellings.lower().split():
            groups[name] = cards
            if len(name) > 2:
                groups[plural_of(name)] = cards
    return groups


def _intersections(first: Groups, link: str, second: Groups) -> Groups:
    """Groups such as "red-jacks": the cards in one group of `first` and one of `second`."""
    return {f"{a}{link}{b}": first[a] & second[b] for a, b in product(first, second)}


def _standard_vocabulary() -> _Vocabulary:
    words = (*_PIPS[:9], "ten t", "jack knave", "queen", "king")
    names = [f"{sign} {word}" for sign, word in zip(RANKS, words, strict=True)]
    ranks = _groups_by_name(names, (range(4 * rank, 4 * rank + 4) for rank in range(13)))
    ranks |= _groups_by_name([_COURTS], [range(40, 52)])
    signs = ("club ♣ ♧", "diamond ♦ ♢", "heart ♥ ♡", "spade ♠ ♤")
    suits = _groups_by_name(signs, (range(suit, 52, 4) for suit in range(4)))
    colours = _groups_by_name(["red", "black"], [suits["♦"] | suits["♥"], suits["♣"] | suits["♠"]])
    return _Vocabulary(
        ranks
        | suits
        | colours
        | _intersections(colours, "-", ranks)
        | _intersections(ranks, "-of-", suits),
        "ranks (7, J, sevens), suits (hearts), colours (red) or cards (10h)",
    )


def _triple_topper_vocabulary() -> _Vocabulary:
    def by(step: int, names: Sequence[str]) -> Groups:
        return _groups_by_name(
            names, ([c for c in range(125) if c // step % 5 == v] for v in range(5))
        )

    numbers = by(25, [*(f"{n} {word}" for n, word in enumerate(_ONE_TO_TEN[:4], 1)), "? q"])
    colours, suits = by(5, [*COLOURS.values()]), by(1, [*SHAPES.values()])
    pairs = _intersections(colours, "-", numbers | suits) | _intersections(numbers, "-of-", suits)
    return _Vocabulary(
        numbers | colours | suits | pairs,
        "numbers (3, ?, threes), colours (blue), suits (hearts) or cards (3bh)",
    )


def _tarot_vocabulary() -> _Vocabulary:
    names = [f"{sign} {word}" for sign, word in zip(RANKS, _PIPS, strict=False)]
    names += ["j knave jack page", "c knight cavalier", "q queen", "k king"]
    ranks = _groups_by_name(names, (range(rank, 56, 14) for rank in range(14)))
    ranks |= _groups_by_name([_COURTS], [[card for card in range(56) if card % 14 >= 10]])
    words = ("cup", "coin", "sword", "baton")
    suits = _groups_by_name(words, (range(first, first + 14) for first in range(0, 56, 14)))
    return _Vocabulary(
        ranks
        | suits
        | _groups_by_name(["trump"], [range(56, 78)])
        | _intersections(ranks, "-of-", suits),
        "ranks (7, C, knights), suits (cups), trumps or cards (10cu, T21)",
    )


@cache
def _vocabulary(names: tuple[str, ...]) -> _Vocabulary:
    """The vocabulary of the pack with these card names, which any part of a pack keeps."""
    makers = {
        STANDARD.names: _standard_vocabulary,
        TRIPLE_TOPPER.names: _triple_topper_vocabulary,
        TAROT.names: _tarot_vocabulary,
    }
    return makers[names]() if names in makers else _Vocabulary({}, f"cards ({names[0]})")


def kinds_of_group(pack: Pack) -> str:
    return _vocabulary(pack.names).kinds


def _hint(key: str, groups: Groups) -> str:
    parts = [part for part in key.split("-") if part not in ("and", "or")]
    if len(parts) > 1 and all(part in groups for part in parts):
        return " (each needs a comma before the next, and there are no ranges)"
    nearest = get_close_matches(key, groups, n=1, cutoff=0.75)
    return f" (did you mean {nearest[0].replace('-', ' ')!r}?)" if nearest else ""


def read_group(pack: Pack, text: str) -> frozenset[int]:
    """The cards of `pack` that one item of a comma list names."""
    groups, kinds = _vocabulary(pack.names)
    key = re.sub(r"\s+", "-", text.strip("\"'\ufe0e\ufe0f").lower())
    if key in groups:
        if found := groups[key].intersection(pack.cards):
            return found
        raise InputError(f"there is no such card in this game's pack, {pack.title}")
    try:
        cards = pack.only(range(len(pack.names)), "").read(text, repeats=True)
    except InputError:
        cards = []
    if not cards:
        raise InputError(
            f"cannot count {text[:40]!r}{_hint(key, groups)}: expected a comma list of {kinds}"
        )
    return frozenset(pack.read(pack.write(cards), repeats=True))


def plural_warning(pack: Pack, items: Sequence[str]) -> str:
    """Where `7s` could have been meant for "sevens", a sentence that says how it was read."""
    groups = _vocabulary(pack.names).groups
    if "spades" in groups and all(re.fullmatch(r"(10|[2-9ATJQK])s", one, re.I) for one in items):
        return f"{items[0]} is one card, a spade. For all four, write count({items[0][:-1]})."
    return ""

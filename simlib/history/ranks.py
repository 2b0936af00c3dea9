"""Records that are written in ranks alone, as most published games of cribbage are."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from simlib.core.packs import RANKS, STANDARD, SUITS, ranks_alone
from simlib.core.setup import Setup
from simlib.history.move_text import Words
from simlib.history.position import completer_of
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument

NOTE = "No suits were given, so those shown are made up, and they score nothing."


def cards_of_rank(rank: int) -> range:
    return range(len(SUITS) * rank, len(SUITS) * (rank + 1))


def spare_card(rank: int, taken: Collection[int], beside: Iterable[int] | None) -> int | None:
    """A card of this rank that makes no flush with those `beside` it. None is for an up card.

    The up cards keep to the first suit, which the others avoid.
    """
    free = [card for card in cards_of_rank(rank) if card not in taken]
    if beside is None:
        return min(free, default=None)
    held = Counter(card % len(SUITS) for card in beside)
    costs = {card: (card % len(SUITS) == 0, held[card % len(SUITS)]) for card in free}
    return min(free, key=costs.__getitem__, default=None)


def one_rank_a_word(words: Words) -> Words:
    """With "3-5-q" as "3", "5" and "Q"."""
    parted: list[str] = []
    for word in words:
        ranks = None if word.startswith("(") else ranks_alone(word)
        parted += [RANKS[rank] for rank in ranks] if ranks else [word]
    return tuple(parted)


def same_rank(word: str, cards: Iterable[int]) -> list[int]:
    """Those of the cards that have the rank `word`, if it is one."""
    rank = cards_of_rank(RANKS.index(word)) if word in RANKS else ()
    return [card for card in cards if card in rank]


def with_suits(setup: Setup, document: TomlDocument) -> TomlDocument | None:
    """The record with suits made up for its deal; or None unless that is in ranks alone.

    The moves stay as they are, and each card in `shown` only stands for its rank.
    """
    entries = dict(document.entries)
    hands = entries.get("hands", [])
    shown = entries.get("shown", [])
    if not (completer_of(setup) and isinstance(hands, list) and isinstance(shown, list)):
        return None
    dealt = [entries.get("cards", ""), entries.get("hand", ""), *hands]
    ranks = [ranks_alone(part) for part in [*dealt, *shown]]
    if None in ranks or not any(ranks):
        return None
    taken: list[int] = []

    def write(part: Any, is_up: bool = False) -> str:
        first = len(taken)
        for rank in ranks_alone(part) or ():
            if (card := spare_card(rank, taken, None if is_up else taken[first:])) is None:
                raise InputError(f"there are more than four of {RANKS[rank]}: a pack has four")
            taken.append(card)
        return STANDARD.write(taken[first:])

    try:
        made_up = {"cards": write(dealt[0], is_up=True), "hand": write(dealt[1])}
        entries |= {key: cards for key, cards in made_up.items() if key in entries}
        if hands:
            entries["hands"] = [write(hand) for hand in hands]
    except InputError as error:
        raise document.error("hand" if "hand" in entries else "hands", error) from None
    if shown:
        firsts = [[cards_of_rank(rank)[0] for rank in part or ()] for part in ranks[len(dealt) :]]
        entries["shown"] = [STANDARD.write(part) for part in firsts]
    return replace(document, entries=entries)

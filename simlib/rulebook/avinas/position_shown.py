"""Working out whose the shown cards are, from the order in which a player saw them dealt."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from simlib.authoring import NO_CARD, Sheet
from simlib.rulebook.avinas.scoring import PACK, SEVENS
from simlib.rulebook.avinas.state import DEALER, DEALERS_PARTNER, HAND_SIZE, SEATS, side_of

_PLACES = 2 * SEATS
_ORDER = (
    "give the fourth cards of seats 0 to 3 and then their eighth cards, with - for each that you "
    "did not see"
)


class ShownCards(NamedTuple):
    shown: tuple[int, ...]  # by seat
    glimpsed: int
    holder: int  # of the last seven
    suit: int


def _read_shown_cards(sheet: Sheet) -> list[int]:
    entry = sheet.document.entries["shown"]
    text = " ".join(map(str, entry)) if isinstance(entry, list) else str(entry)
    cards: list[int] = []
    with sheet.about("shown"):
        PACK.read(text.replace("-", " "))  # no card may come twice
        for part in re.split("(-)", text):
            cards += [NO_CARD] if part == "-" else PACK.read(part)
    return cards


def _layouts(cards: list[int]) -> Iterator[list[int]]:
    """Each way to put back the dashes that were left out."""
    for places in combinations(range(_PLACES), len(cards)):
        laid = dict(zip(places, cards, strict=True))
        layout = [laid.get(place, NO_CARD) for place in range(_PLACES)]
        if NO_CARD not in layout[::2]:
            yield layout


def _layout_error(layout: list[int], seat: int, hand: int, played: int) -> str:
    """Why a layout cannot be what `seat` saw, or "" if it can."""
    for place, card in enumerate(layout):
        if card == NO_CARD:
            continue
        owner, name = place % SEATS, PACK.names[card]
        if side_of(owner) == side_of(DEALER) and seat != DEALER and not SEVENS >> card & 1:
            return f"seat {owner} shows only sevens, not {name}"
        if owner != seat and hand >> card & 1:
            return f"{name} is in your hand, yet falls to seat {owner}, and yours is seat {seat}"
        if owner == seat and not (hand | played) >> card & 1:
            return f"{name} falls to your seat, {seat}, yet is not in your hand"
    return ""


def _assign_to_seats(layout: list[int]) -> ShownCards:
    shown = [0] * SEATS
    glimpsed = 0
    holder = 0
    suit = 0
    for place, card in enumerate(layout):
        if card == NO_CARD:
            continue
        owner, seven = place % SEATS, SEVENS >> card & 1
        if seven:
            holder, suit = owner, card % 4
        if seven or side_of(owner) != side_of(DEALER):
            shown[owner] |= 1 << card
        elif owner == DEALERS_PARTNER:
            glimpsed |= 1 << card
    return ShownCards(tuple(shown), glimpsed, holder, suit)


def _by_deal_order(layout: list[int]) -> dict[int, int]:
    """The cards by their places in the deal, which goes seat by seat."""
    return {
        place % SEATS * HAND_SIZE + (3 if place < SEATS else 7): card
        for place, card in enumerate(layout)
        if card != NO_CARD
    }


def read_shown(sheet: Sheet, hand: int, played: int) -> tuple[ShownCards, dict[int, int]]:
    """Read who showed which cards, and each card's place in the deal.

    `played` is every card in the tricks.
    """
    layouts = list(_layouts(_read_shown_cards(sheet)))
    if not layouts:
        reason = f"4 to 8 cards are shown, two each by seats 0 and 2: {_ORDER}"
        raise sheet.refuse("shown", reason)
    faults = [_layout_error(layout, sheet.seat, hand, played) for layout in layouts]
    found = {
        _assign_to_seats(one): one for one, fault in zip(layouts, faults, strict=True) if not fault
    }
    if not found:
        reason = faults[0] if len(faults) == 1 else f"the shown cards do not fit seat {sheet.seat}"
        raise sheet.refuse("shown", f"{reason}: {_ORDER}")
    if len(found) > 1:
        ways = [
            " ".join("-" if card == NO_CARD else PACK.names[card] for card in layout)
            for layout in found.values()
        ]
        reason = "it is not clear whose the shown cards are: in a position file, write"
        raise sheet.refuse("shown", f'{reason} shown = "{ways[0]}" or "{ways[1]}"')
    ((showing, layout),) = found.items()
    return showing, _by_deal_order(layout)

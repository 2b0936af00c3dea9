"""Winnow's table: each player's winnow and pocket, and the open pack."""

from itertools import groupby

from simlib.authoring import Scene, TableView, Zone, plural, wide
from simlib.rulebook.winnow.scoring import FIRST_TRUMP, KING
from simlib.rulebook.winnow.state import PLAYS, POCKET, Draw

_SUITS = ("Cups", "Coins", "Swords", "Batons", "Trumps")


def _heft(card: int) -> int:
    return 0 if card >= FIRST_TRUMP else card % KING + 1


def scene(table: TableView) -> Scene:
    public = table.public
    is_dealt = table.setup.rules.draw == Draw.DEALT
    winnows = [[card for card in row if card >= 0] for row in public.winnows.tolist()]
    found = table.seat_players([(PLAYS - len(row)) * is_dealt for row in winnows])
    for seat, row, points in zip(found.seats, winnows, public.score, strict=False):
        cards = table.cards(row)
        for card in cards[:-POCKET]:
            card.is_spent = True
        for card, number in zip(cards[-POCKET:], row[-POCKET:], strict=True):
            card.tag = str(_heft(number))
        seat.zones.append(
            Zone("Winnow", "row", cards, f"pocket's heft {sum(map(_heft, row[-POCKET:]))}")
        )
        seat.badges.append(plural(points, "point"))
    if not is_dealt:
        unspent = wide.members(public.unspent)
        for suit, numbers in groupby(table.setup.pack.cards, lambda card: min(card // KING, 4)):
            cards = table.cards(listed := list(numbers))
            for card, number in zip(cards, listed, strict=True):
                card.is_spent = number not in unspent
            found.rows.append([Zone(_SUITS[suit], "strip", cards)])
    found.prompt = "Play a card from your hand." if is_dealt else "Name any card of the pack."
    if table.phase == "opening":
        found.prompt = "Chance has picked this card: play it."
    return found

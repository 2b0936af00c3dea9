"""Finding what stands in the way of a card that a seat's record puts where it cannot be."""

from bisect import bisect_left
from collections.abc import Sequence

from simlib.history.card_places import occasion_of, place_of
from simlib.history.hand import History
from simlib.history.record_errors import NotHeld, Obstacle
from simlib.inference.working_deal import WorkingDeal


def obstacle_to_holding(
    deal: WorkingDeal, history: History, entries: Sequence[int], seat: int, card: int
) -> Obstacle | None:
    """None if the seat may hold the card. `entries` has each move's entry in the record."""
    if place := place_of(history, entries, card, deal.seat):
        return None if place.holder == seat else place
    if seat == deal.seat:
        return NotHeld(card, seat, None)
    moments = range(deal.moves_made + 1)
    if deal.may_hold(seat, card, moments[-1]):
        return None
    first = bisect_left(moments, True, key=lambda moves: not deal.may_hold(seat, card, moves))
    since = occasion_of(history, entries, first - 1, deal.seat) if first else None
    return NotHeld(card, seat, since)

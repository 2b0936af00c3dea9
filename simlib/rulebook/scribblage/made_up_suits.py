"""Making up suits for cards that are written by rank alone, as cribbage players write them."""

from collections import Counter
from collections.abc import Sequence

from simlib.authoring import RANKS, STANDARD, InputError, Rank, ranks_alone

NOTE = "No suits were given, so flushes and the jack's point are left out."


def assign_suits(up: object, hands: Sequence[Sequence[object]]) -> list[str] | None:
    """Give the cards suits that make no flush and no jack's point; None if any has a suit.

    Each of `hands` is one seat's cards, in parts. It gives `up`, and then every part.
    """
    parts = [(-1, up), *((seat, part) for seat, hand in enumerate(hands) for part in hand)]
    ranks = [ranks_alone(part or "") for _, part in parts]
    if None in ranks or not any(ranks):
        return None
    cards = [list(some or ()) for some in ranks]
    places = [(part, place) for part, some in enumerate(cards) for place in range(len(some))]
    counts = Counter(rank for some in cards for rank in some)
    if counts[commonest := counts.most_common(1)[0][0]] > 4:
        raise InputError(f"there are {counts[commonest]} of {RANKS[commonest]}: a pack has four")

    def order(at: tuple[int, int]) -> tuple[bool, bool, int]:
        """The cards with the least choice go first."""
        rank = cards[at[0]][at[1]]
        return at[0] > 0, rank != Rank.JACK, -counts[rank]

    taken = set[int]()
    held = Counter[tuple[int, int]]()
    for part, place in sorted(places, key=order):
        rank, seat = cards[part][place], parts[part][0]
        costs = {  # the up cards keep to one suit, which the jacks avoid
            suit: (rank == Rank.JACK and held[-1, suit] > 0, held[seat, suit]) if part else (0, 0)
            for suit in range(4)
            if 4 * rank + suit not in taken
        }
        suit = min(costs, key=costs.__getitem__)
        cards[part][place], held[seat, suit] = 4 * rank + suit, held[seat, suit] + 1
        taken.add(4 * rank + suit)
    return [STANDARD.write(some) for some in cards]

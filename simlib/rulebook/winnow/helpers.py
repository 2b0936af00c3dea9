"""Kernels that users' strategies may call. Unlike the game's own, they accept any integer."""

from simlib.authoring import helpers, kernel
from simlib.rulebook.winnow import play, scoring
from simlib.rulebook.winnow.scoring import Pocket
from simlib.rulebook.winnow.state import Phase, Public


@kernel
def suit_of(card: int) -> int:
    """0 to 3 for cups, coins, swords and batons; -1 for a trump, or no card."""
    return scoring.suit_of(card) if scoring.is_suited(card) else -1


@kernel
def pocket_of(public: Public, seat: int) -> Pocket:
    """A seat's last three cards, the latest last, with -1 on the left while there are fewer."""
    return play.pocket_of(public, seat & 1)


@kernel
def points_for(public: Public, seat: int, card: int) -> int:
    """What a seat would score by playing `card` on the pockets as they stand."""
    _, first, second = pocket_of(public, seat)
    return scoring.points((first, second, card), pocket_of(public, seat ^ 1), public.rules)


HELPERS = helpers.by_name(Phase, scoring.heft, suit_of, pocket_of, scoring.pocket_heft, points_for)

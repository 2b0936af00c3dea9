"""What the studies of Scribblage share in their sampling and their words."""

from dataclasses import replace

import numpy as np

from simlib.findings import Context, Finding
from simlib.game_studies import Estimate, wording
from simlib.rulebook.scribblage.scoring import highest_value
from simlib.rulebook.scribblage.state import Call

RANKS: tuple[str, ...] = (
    "ace",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
)
SEARCH = "search:rollouts=100"
FEWEST = 30  # cases, for a row of a table

NO_CALLS = Finding(
    "The question does not arise, since these rules allow no call.",
    verdict="no calls",
    method="Nothing was played.",
)


def has_calls(context: Context) -> bool:
    return bool(context.setup.rules.call != Call.NONE)


def with_search(context: Context) -> Context:
    return replace(context, strategies=(SEARCH,))


def at_table(context: Context, players: int, partners: bool = False) -> Context:
    return replace(context.under(partners=partners), players=players)


def board_position(context: Context, own_needs: int, dealer_needs: int) -> dict[str, list[int]]:
    """The score before a deal, by what the dealer's left and the dealer need.

    Any further side is level with whichever of them is behind.
    """
    setup = context.setup
    needs = [max(own_needs, dealer_needs)] * setup.sides
    needs[0], needs[(setup.players - 1) % setup.sides] = own_needs, dealer_needs
    target = int(setup.rules.target)
    return {"scores": [target - needs[seat % setup.sides] for seat in range(setup.players)]}


def pips(context: Context, cards: np.ndarray) -> np.ndarray:
    return np.minimum(cards // 4 + 1, highest_value(context.setup.rules))


def a_card(rank: int) -> str:
    return f"{'an' if RANKS[rank][0] in 'ae' else 'a'} {RANKS[rank]}"


def pays(gain: Estimate) -> str:
    """A gain in words: 'gains 1.2 points (...)', 'costs ...', or that it is about even."""
    unclear = f"is about even, at {wording.estimate(gain, 'points', signed=True)}"
    return wording.effect(gain, "points", unclear)

"""What the studies of Scribblage share in their sampling and their words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from simlib.findings import Context, Finding
from simlib.game_studies import Estimate, wording
from simlib.rulebook.scribblage.scoring import highest_value
from simlib.rulebook.scribblage.state import Call, Phase
from simlib.rulebook.scribblage.studies.rollouts import Case, Rollouts, roll_out_choices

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


def roll_out_calls(
    context: Context, quick: int, cases: Sequence[Case] = (Case(),), fresh: bool = False
) -> Rollouts:
    """Roll out a call and a pass, at the first chance that an opponent of the dealer has."""
    sides, dealer = context.setup.sides, context.players - 1
    seats = [seat for seat in range(dealer) if (dealer - seat) % sides]
    return roll_out_choices(context, Phase.CALL, seats, quick, cases, fresh=fresh)


def pips(context: Context, cards: np.ndarray) -> np.ndarray:
    return np.minimum(cards // 4 + 1, highest_value(context.setup.rules))


def a_card(rank: int) -> str:
    return f"{'an' if RANKS[rank][0] in 'ae' else 'a'} {RANKS[rank]}"


def pays(gain: Estimate) -> str:
    """A gain in words: 'gains 1.2 points (...)', 'costs ...', or that it is about even."""
    unclear = f"is about even, at {wording.estimate(gain, 'points', signed=True)}"
    return wording.effect(gain, "points", unclear)

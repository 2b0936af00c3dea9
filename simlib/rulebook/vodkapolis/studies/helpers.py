"""Runs that the studies share, sized so that each takes about the same time at any table."""

from typing import Any

import numpy as np

from simlib import Result, compare, simulate
from simlib.authoring import InputError
from simlib.findings import Context
from simlib.game_studies import (
    POINTS_A_HAND,
    Estimate,
    difference,
    duel,
    metric,
    round_size,
    wording,
)
from simlib.rulebook.vodkapolis import outlook

VARIANTS = ("wild", "squares", "hard")  # from the easiest, by the author's account
SEARCH = "search:rollouts=60"

_PACE = {"wild": 120_000, "squares": 30_000, "hard": 15_000}  # `expert`'s hands a second
_DECISIONS = {"wild": 20, "squares": 80, "hard": 130}  # in a hand
_FEWEST, _FEWEST_SEARCHED = 20, 3
_PILOT = 0.02  # seconds


def setting(context: Context, name: str) -> Any:
    return context.setup.settings[name]


def is_race(context: Context) -> bool:
    return bool(outlook.is_race(context.setup.rules))


def can_deal(context: Context) -> bool:
    """Whether the pack is big enough for this table's hands."""
    try:
        _ = context.setup
    except InputError:
        return False
    return True


def variants(context: Context) -> dict[str, Context]:
    """This table under each variant that it can play."""
    tables = {variant: context.under(variant=variant) for variant in VARIANTS}
    return {variant: table for variant, table in tables.items() if can_deal(table)}


def hands_in(context: Context, seconds: float, strategy: Any = None) -> int:
    """About how many hands a core plays in so long at quick effort, scaled to the effort."""
    variant = str(setting(context, "variant"))
    rollouts = context.played_by(strategy).spec.rollouts
    pace = _PACE[variant] * (2 / context.players if variant == "wild" else 1)
    fewest = _FEWEST_SEARCHED if rollouts else _FEWEST
    searches_a_hand = _DECISIONS[variant] / 2
    return round_size(context.size(seconds * pace / (1 + rollouts * searches_a_hand)), fewest)


def deals_in(context: Context, seconds: float, strategy: Any = None) -> int:
    """`hands_in`, for deals that are played once from every seat."""
    return hands_in(context, seconds / context.players, strategy)


def play_hands(context: Context, seconds: float, strategy: Any, **cards: Any) -> Result:
    hands = hands_in(context, seconds, strategy)
    return simulate(context.game, hands=hands, strategies=strategy, **cards, **context.shared)


def matches_in(context: Context, seconds: float, strategy: Any = None) -> int:
    """`hands_in`, for matches, which may last a few hands or a thousand."""
    tried, length = 1, 0.0
    while tried * length < hands_in(context, _PILOT) / context.size(1):
        tried *= 4  # a few matches may all be short by luck
        length = metric(simulate(context.game, matches=tried, **context.shared), "hands").value
    return round_size(hands_in(context, seconds, strategy) / length, _FEWEST // 2)


def play_matches(context: Context, seconds: float, strategy: Any) -> Result:
    matches = matches_in(context, seconds, strategy)
    return simulate(context.game, matches=matches, strategies=strategy, **context.shared)


def by_seat(run: Result, fact: str) -> np.ndarray:
    """One fact of a run of single hands, as an array by hand and seat."""
    return run.hands[fact].to_numpy().reshape(run.n, -1)


def expert_win_share(context: Context, **length: int) -> Estimate:
    """The share of hands or matches that one `expert` wins among `greedy` players."""
    shared = {**length, **context.shared}
    return metric(compare(context.game, "expert", "greedy", **shared), "win_share")


def parameter_gain(
    context: Context, parameters: str, seconds: float, rival: Any, over: str = ""
) -> Estimate:
    """What `expert` gains a hand with `parameters` in place of its own, or of those of `over`."""
    deals = deals_in(context, seconds, rival)
    rival = rival or "expert"
    changed = duel(context, f"expert:{parameters}", rival, hands=deals)
    if rival == "expert" and not over:
        return changed
    return difference(changed, duel(context, f"expert:{over}".rstrip(":"), rival, hands=deals))


def change(figure: Estimate) -> str:
    """A gain as the predicate of a sentence: 'costs 3.1 points a hand (2.8 to 3.4)'."""
    return wording.effect(figure, POINTS_A_HAND)

"""Which of the three tricks settles who wins."""

import numpy as np
import pandas as pd

from simlib.findings import Context, DataTable, Dots, Finding, Series, mean
from simlib.game_studies import Estimate, affordable_hands, asks, wording
from simlib.rulebook.winnow.state import SEATS, Draw
from simlib.rulebook.winnow.studies.helpers import SEARCH, margins, of_whole_hands
from simlib.rulebook.winnow.valuation import TRICKS

_FACTS = dict(zip(TRICKS, ("toro_points", "propore_points", "aria_points"), strict=True))


def _hands_decided_by_trick(hands: pd.DataFrame) -> dict[str, pd.Series]:
    """For each trick, the hands that would end otherwise with its points struck out."""
    lead = hands["score"]
    return {trick: np.sign(lead - hands[fact]) != np.sign(lead) for trick, fact in _FACTS.items()}


def _top_two_tricks(decided: dict[str, pd.Series]) -> tuple[str, str, Estimate]:
    """The two tricks that decide the most hands, and the gap between them."""
    first, second, _ = sorted(TRICKS, key=lambda trick: -decided[trick].mean())
    return first, second, mean(decided[first].astype(int) - decided[second])


@asks("tricks", "Which trick decides games?", for_designers=True)
@of_whole_hands
def tricks(context: Context) -> Finding:
    rules = context.setup.rules
    own = context.strategy_name
    n = affordable_hands(context, 0.2)
    varied = ""
    if rules.draw != Draw.DEALT and "opening" not in context.rules:
        context = context.under(opening=2)
        varied = " Each player's first card was random, so that the hands differ."
    hands = margins(context, context.strategy, n)
    played = {own: hands} | {
        name: margins(context, name, context.size(quick))
        for name, quick in (("greedy", 10_000), (SEARCH, 40))
        if name != own
    }
    decided = {name: _hands_decided_by_trick(one) for name, one in played.items()}
    scored = {trick: mean(hands[f"both_{fact}"] / SEATS) for trick, fact in _FACTS.items()}
    first, second, gap = _top_two_tricks(decided[own])
    (third,) = set(TRICKS) - {first, second}
    ranked = [first, second, third]
    shares = {trick: mean(decided[own][trick]) for trick in ranked}
    rows = [(trick, *shares[trick], *scored[trick]) for trick in ranked]
    columns = ["trick", "hands decided", "low", "high", "points a player", "own_low", "own_high"]
    verdict, title = first, f"{first} decides the most hands"
    if gap.low <= 0:
        verdict, title = "undecided", f"{first} is not clearly ahead of {second}"
    richest = max(TRICKS, key=scored.__getitem__)
    points = f"{wording.number(scored[richest])} a player in each hand"
    on_points = f"{richest} brings in the most points, {points}."
    if not wording.stands_out(scored.values()):
        on_points = f"No trick clearly brings in more points than {richest}, {points}."
    elif verdict == richest:
        on_points = f"{richest} brings in the most points as well, {points}."
    elif verdict != "undecided":
        on_points += " But points that both players make decide nothing."
    series = [
        Series(name, *zip(*(mean(one[trick]) for trick in ranked), strict=True))
        for name, one in decided.items()
    ]
    return Finding(
        f"{title}: between `{own}` players, striking out {first} changes the result of "
        f"{wording.estimate(shares[first], percent=True)} of them, against "
        f"{wording.percent(shares[second])} for {second} and {wording.percent(shares[third])} for "
        f"{third}.",
        verdict=verdict,
        paragraphs=[on_points],
        tables=[
            DataTable(
                f"Between `{own}` players", pd.DataFrame(rows, columns=columns), ["hands decided"]
            )
        ],
        charts=[Dots(title, ranked, series, "share of hands decided", percent=True)],
        method="A trick decides a hand if, with the same cards played and its points struck out, "
        f"the winner changes or a tie is made or broken. Several can decide one hand.{varied}",
        sample=f"{n:,} hands, and {context.size(40):,} of `search`",
        strategies=list(played),
    )

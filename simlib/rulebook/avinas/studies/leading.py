"""What to lead in a sevens game: to the first trick, and to the first free one."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from simlib.authoring import of_suit
from simlib.findings import Context, DataTable, Dots, Finding, Tip, mean
from simlib.game_studies import Estimate, asks, series, wording
from simlib.rulebook.avinas.scoring import ACES, PACK, card_points, suits_in_order
from simlib.rulebook.avinas.state import Phase
from simlib.rulebook.avinas.studies.helpers import (
    FEWEST,
    does_not_arise,
    estimates_table,
    opponents,
)
from simlib.rulebook.avinas.studies.rollouts import score_of, try_decisions

_UNIT = "rams for each seven shown"
_SMALL = 0.2  # a fifth of what making the contract earns
_PLAIN = 99  # the place among the trumps of a card that is not one


class _Cards(NamedTuple):
    """What is known of each card that could be led, as arrays by hand and legal move."""

    place: np.ndarray  # among the trumps, from 0 for the queen of clubs
    points: np.ndarray
    ace: np.ndarray  # a plain one
    low: np.ndarray  # a plain card that is neither an ace nor a ten
    length: np.ndarray  # of its printed suit in the hand, less the trumps

    @classmethod
    def of(cls, rows: np.ndarray) -> "_Cards":
        places = np.full((4, 52), _PLAIN)
        points = np.zeros(52, int)
        trumps = np.zeros(4, np.int64)
        suits = np.array([of_suit(suit) for suit in range(4)])
        for suit in range(4):
            order = suits_in_order(suit)[0]
            places[suit, order], trumps[suit] = range(len(order)), sum(1 << one for one in order)
        points[list(PACK.cards)] = [card_points(1 << card) for card in PACK.cards]
        # A short list of moves is padded with its first, which changes no choice.
        cards = np.where(rows["moves"] < 0, rows["moves"][:, :1], rows["moves"]).astype(np.int64)
        place, worth = places[rows["trump"][:, None], cards], points[cards]
        plain, held = place == _PLAIN, rows["hand"] & ~trumps[rows["trump"]]
        length = np.bitwise_count(held[:, None] & suits[cards % 4]).astype(int)
        return cls(place, worth, plain & (ACES >> cards & 1 == 1), plain & (worth < 10), length)


# Each way of leading picks the card for which its function is highest.
_Ways = dict[str, Callable[[_Cards], np.ndarray]]
_TRUMPS: _Ways = {
    "your highest trump": lambda cards: -cards.place,
    "your cheapest trump": lambda cards: cards.place - 20 * cards.points - 999 * (cards.place > 13),
}
_FIRST: _Ways = {
    **_TRUMPS,
    "your trump with most points": lambda cards: 20 * cards.points + cards.place,
}
_FREE: _Ways = {
    **_TRUMPS,
    "a plain ace": lambda cards: 20 * cards.ace - cards.length,
    "a low plain card": lambda cards: 99 * cards.low - 5 * cards.length - cards.points,
}


def _gains(rows: np.ndarray, ways: _Ways) -> dict[str, np.ndarray]:
    """What each way scores, beyond the mean of them all on the same deal."""
    cards = _Cards.of(rows)
    every = np.arange(len(rows))
    scores = {
        name: score_of(rows, rows["moves"][every, merit(cards).argmax(axis=1)])
        for name, merit in ways.items()
    }
    par = np.mean(list(scores.values()), axis=0)
    return {name: score - par for name, score in scores.items()}


class _Ranking(NamedTuple):
    best: str
    worst: str
    gap: Estimate


def _rank_ways(gains: dict[str, np.ndarray]) -> _Ranking:
    """The best and worst ways on half the deals, with their gap measured on the other half."""
    best, *_, worst = sorted(gains, key=lambda name: -gains[name][::2].mean())
    return _Ranking(best, worst, mean((gains[best] - gains[worst])[1::2]))


def _gains_by_situation(context: Context) -> dict[str, dict[str, np.ndarray]]:
    first = try_decisions(context, 40_000, Phase.LEAD, sevens=True)
    first = first[first["knocks"] == 0]
    top = _Cards.of(first).place.min(axis=1) == 0
    free = try_decisions(context, 60_000, Phase.LEAD, sevens=True, tricks=(2, 2))
    cards = _Cards.of(free)
    choice = cards.ace.any(axis=1) & cards.low.any(axis=1) & (cards.place < _PLAIN).any(axis=1)
    free = free[choice & (free["knocks"] == 0)]
    groups = {
        "opening with `Qc` in hand": (first[top], _FIRST),
        "opening without `Qc`": (first[~top], _FIRST),
        "declaring, at trick three": (free[free["declaring"] == 1], _FREE),
        "defending, at trick three": (free[free["declaring"] == 0], _FREE),
    }
    return {name: _gains(*group) for name, group in groups.items() if len(group[0]) >= FEWEST}


@asks("lead", "What should one lead?")
def leading(context: Context) -> Finding:
    situations = _gains_by_situation(context)
    if not situations:
        return does_not_arise(context, "too few sevens games were played without a knock")
    rankings = {name: _rank_ways(gains) for name, gains in situations.items()}
    clear = {name: one for name, one in rankings.items() if one.gap.low > 0}
    rows = {
        f"{name}: {way}": mean(gain)
        for name, gains in situations.items()
        for way, gain in sorted(gains.items(), key=lambda item: -item[1].mean())
    }
    table = estimates_table("lead", {"gain": rows})
    leads = [{"when": name, "lead": one.best, "not": one.worst} for name, one in clear.items()]
    small = all(one.gap.high < _SMALL for one in rankings.values())
    title = "No lead is clearly better than another"
    answer, tips = f"{title}, in any of the cases tried.", []
    if clear:
        most = max(clear, key=lambda name: clear[name].gap)
        best, worst, gap = clear[most]
        weight = "One lead matters little" if small else "One lead matters"
        title = f"{weight}: do not lead {worst} when {most}"
        gaps = [one.gap for one in rankings.values()]
        alone = gap == max(gaps) and wording.stands_out(gaps)
        mistake = "the costliest mistake" if alone else "among the costliest mistakes"
        answer = (
            f"{weight}: {mistake} is to lead {worst} when {most}, which gives up "
            f"{wording.estimate(gap, _UNIT)}."
        )
        tips = [Tip(f"When {most}, lead {best}, not {worst}.", gap, _UNIT, opponents(context))]
    return Finding(
        answer,
        verdict=("matters little" if small else "matters") if clear else "undecided",
        paragraphs=[
            "The first two leads must be trumps, so the third is the first free one. Its figures "
            "are from hands that hold a trump, a plain ace and a low plain card.",
            "Each figure is for one lead in one hand. A habit kept up through every trick of a "
            "match, as a rule of thumb is, can be worth much more.",
        ],
        tables=[
            DataTable(
                f"What each lead gains over the average of those tried, in {_UNIT}",
                table,
                [],
                ["gain"],
            )
        ],
        charts=[Dots(title, list(rows), series("gain", rows.values()), _UNIT, 0)],
        tips=tips,
        crib_tables=[DataTable("Leads in a sevens game", pd.DataFrame(leads))] if leads else [],
        method="In sevens games with no knock, each lead was tried on each deal, and "
        f"{opponents(context)} played on in every seat. A plain card came from the shortest suit. "
        "The best lead was chosen on half the deals and measured on the other half.",
        sample=wording.plural(
            sum(len(next(iter(one.values()))) for one in situations.values()), "lead"
        ),
        strategies=[context.strategy_name],
    )

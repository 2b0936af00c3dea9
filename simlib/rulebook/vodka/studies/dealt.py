"""What can be counted about a hand as dealt."""

from math import comb

import pandas as pd

from simlib import simulate
from simlib.authoring import RANKS, STANDARD, Deal
from simlib.findings import Bars, Context, DataTable, Finding, Series, Tip, mean
from simlib.game_studies import affordable_hands, asks, crib_table, wording
from simlib.rulebook.vodka.odds import count_without
from simlib.rulebook.vodka.scoring import largest_vodka
from simlib.rulebook.vodka.state import Rules

_SPOILERS = {"runs": "run", "flushes": "flush", "sets": "set"}
_COUPLES = {
    "a pair of aces": "Ac Ad",
    "a pair of sevens": "7c 7d",
    "neighbours at the end": "Ac 2d",
    "neighbours in the middle": "6c 7d",
    "three apart": "4c 7d",
    "two apart": "5c 7d",
    "two apart, and of one suit": "5c 7c",
    "an ace and a three of one suit": "Ac 3c",
}


def _clean_chance(rules: Rules, size: int, holding: str = "", **counted: bool) -> float:
    """The chance that a hand with `holding` in it has none of the combinations `counted`."""
    cards = STANDARD.read(holding)
    clean = count_without(rules, Deal(size, cards, [], False), **counted)
    return clean / comb(52 - len(cards), size - len(cards))


def _spoilers_table(rules: Rules, size: int, vodka: float) -> pd.DataFrame:
    rows = [
        (
            f"a {noun}",
            1 - _clean_chance(rules, size, "", **{other: other == kind for other in _SPOILERS}),
            _clean_chance(rules, size, "", **{kind: False}) - vodka,
        )
        for kind, noun in _SPOILERS.items()
    ]
    table = pd.DataFrame(rows, columns=["combination", "hands with one", "spoilt by it alone"])
    return table.sort_values("hands with one", ascending=False, ignore_index=True)


@asks("vodka-odds", "How often is a Vodka dealt, and what spoils the rest?", covers="hand-odds")
def vodka_odds(context: Context) -> Finding:
    rules = context.setup.rules
    size, largest = int(rules.hand_size), int(largest_vodka(rules))
    counts = {n: count_without(rules, Deal(n, [], [], False)) for n in range(5, largest + 2)}
    chances = {n: count / comb(52, n) for n, count in counts.items()}
    by_size = pd.DataFrame(
        [(n, counts[n], chances[n], wording.one_in(chances[n])) for n in counts],
        columns=["cards", "Vodkas", "chance", "odds"],
    )
    chance = chances[size]
    spoilers = _spoilers_table(rules, size, chance)
    worst = spoilers.iloc[0].tolist()
    growth = f"No hand of {size + 1} is a Vodka, so whoever takes the whole pile cannot win."
    if size < largest:
        growth = (
            f"One card more makes a Vodka {wording.number(chance / chances[size + 1])} times as "
            f"rare, and no hand of {largest + 1} is one at all."
        )
    possible = list(counts)[:-1]
    return Finding(
        f"A hand of {size} is dealt as a Vodka {wording.percent(chance)} of the time, or "
        f"{wording.one_in(chance)}, and what most often spoils it is {worst[0]}, which "
        f"{wording.percent(worst[1])} of hands hold.",
        verdict=next(noun for noun in _SPOILERS.values() if f"a {noun}" == worst[0]),
        paragraphs=[
            f"Exactly {counts[size]:,} of the {comb(52, size):,} hands are Vodkas. {growth}",
        ],
        tables=[
            DataTable("The exact chance of a Vodka, by the size of the hand", by_size, ["chance"]),
            DataTable(f"What spoils a hand of {size}", spoilers, list(spoilers.columns[1:])),
        ],
        charts=[
            Bars(
                f"A hand of {size} is a Vodka {wording.one_in(chance).replace(' in', ' time in')}",
                [f"{n} cards" for n in possible],
                Series("exact", [chances[n] for n in possible]),
                "chance of a Vodka as dealt",
                percent=True,
            ),
        ],
        method="Every hand was counted, so the figures are exact. A hand may have several faults.",
        sample="exact",
    )


@asks("keep", "Which cards should you keep?")
def keep(context: Context) -> Finding:
    rules = context.setup.rules
    size = int(rules.hand_size)
    usual = _clean_chance(rules, size)
    by_rank = [_clean_chance(rules, size, f"{rank}c") for rank in RANKS]
    best, worst = (
        [rank for rank, chance in zip(RANKS, by_rank, strict=True) if chance == end]
        for end in (max(by_rank), min(by_rank))
    )
    exact = {name: _clean_chance(rules, size, cards) for name, cards in _COUPLES.items()}
    names = sorted(exact, key=lambda name: -exact[name])
    n = affordable_hands(context, 0.05)
    shared = {"hands": n, "strategies": context.strategy, **context.shared}
    scores = {}
    for name in names:
        hands = simulate(context.game, holding=_COUPLES[name], **shared).hands
        scores[name] = hands.query("player == 0")["outcome"].eq("win").to_numpy()
    gain = mean(scores[names[0]].astype(int) - scores[names[-1]])
    rows = [(name, f"`{_COUPLES[name]}`", exact[name], *mean(scores[name])) for name in names]
    columns = ["two cards", "such as", "Vodka as dealt", "hands won", "low", "high"]
    good, bad = (f"{name} (`{_COUPLES[name]}`)" for name in (names[0], names[-1]))
    gap = wording.percentage_points(wording.size(gain))
    in_play = wording.judge(
        gain,
        f"Play agrees: the first player's share of hands won is higher by {gap}",
        f"Play disagrees: the first player's share of hands won is lower by {gap}",
        "In play, this sample shows no clear difference between them",
    )
    advice = f"Prize {good} above {bad}."
    tip = Tip(advice, gain, "in the share of hands won", f"`{context.strategy_name}`", True)
    return Finding(
        f"The best ranks to hold are {wording.listing(best)}, and the worst "
        f"{wording.listing(worst)}: with one of the best a hand is a Vodka "
        f"{wording.percent(max(by_rank))} of the time, and with one of the worst "
        f"{wording.percent(min(by_rank))}.",
        verdict=" ".join(best),
        paragraphs=[
            f"A hand with {good} is a "
            f"Vodka {wording.number(exact[names[0]] / exact[names[-1]])} times as often as one "
            f"with {bad}. {in_play}.",
        ],
        tables=[
            DataTable(
                "Two cards in the first player's deal",
                pd.DataFrame(rows, columns=columns),
                columns[2:4],
            )
        ],
        charts=[
            Bars(
                f"{wording.listing(best)} suit a Vodka best, and {wording.listing(worst)} worst",
                RANKS,
                Series("exact", by_rank),
                f"chance that {size} cards with one of this rank are a Vodka (line: any hand)",
                usual,
                percent=True,
            )
        ],
        tips=[tip] if gain.low > 0 else [],
        crib_tables=[
            crib_table(
                "Between two spare cards, keep the rank with more Vodkas in 1,000 deals",
                "",
                {"Vodkas": {rank: 1000 * one for rank, one in zip(RANKS, by_rank, strict=True)}},
                0,
            )
        ],
        method="The chances as dealt are exact. For play, the first player was dealt the two cards "
        f"and the rest at random, and everybody played `{context.strategy_name}`.",
        sample=f"exact, and {n:,} hands a couple",
        strategies=[context.strategy_name],
    )

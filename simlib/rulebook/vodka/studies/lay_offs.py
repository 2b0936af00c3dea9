"""What laying off saves the losers."""

from typing import Any

import pandas as pd

from simlib import simulate
from simlib.findings import Context, DataTable, Dots, Finding, Series, mean
from simlib.game_studies import affordable_hands, asks, wording

_SEARCH = "search:rollouts=100"
_FEWEST = 30  # hands, for a size of Vodka to get a row


def _play_hands(context: Context, strategy: Any, layoff: str, n: int) -> pd.DataFrame:
    """A row for each hand: what the losers paid and laid off, and the size of the Vodka."""
    shared = context.under(layoff=layoff).shared
    rows = simulate(context.game, hands=n, strategies=strategy, **shared).hands
    rows = rows.assign(vodka=rows["final_size"] * rows["declared"])
    return rows.groupby("hand")[["paid", "laid_off", "vodka"]].sum()


@asks("lay-offs", "What are lay-offs worth?", for_designers=True)
def lay_offs(context: Context) -> Finding:
    now = context.setup.settings["layoff"]
    rule = "cumulative" if now == "none" else str(now)
    n = affordable_hands(context, 0.1)
    played = {
        layoff: _play_hands(context, context.strategy, layoff, n)
        for layoff in ("none", "cumulative", "separate")
    }
    bare, hands = played["none"], played[rule]
    saved = mean(bare["paid"] - hands["paid"])
    without, within = (
        _play_hands(context, _SEARCH, one, context.size(100)) for one in ("none", rule)
    )
    searched = mean(without["paid"] - within["paid"])
    by_rule = pd.DataFrame(
        [(f"`{layoff}`", *mean(one["paid"])) for layoff, one in played.items()],
        columns=["layoff", "points paid", "low", "high"],
    )
    by_size = pd.DataFrame(
        [
            (size, *mean(hands["vodka"] == size), *mean(some["laid_off"] > 0), *mean(some["paid"]))
            for size, some in hands.groupby("vodka")
            if size and len(some) >= _FEWEST
        ],
        columns=["cards declared"]
        + [
            f"{m}{end}"
            for m in ("hands", "with a lay-off", "paid")
            for end in ("", "_low", "_high")
        ],
    )
    verdict, title = "nothing", "Lay-offs make no clear difference"
    answer = f"{title} to what the losers pay: {wording.estimate(saved, 'points a hand')}."
    if saved.low > 0:
        verdict = "saves"
        title = f"Lay-offs save the losers {wording.number(saved)} points a hand"
        answer = (
            f"They {'would save' if now == 'none' else 'save'} the losers "
            f"{wording.estimate(saved, 'points a hand')}, out of the "
            f"{wording.number(mean(bare['paid']))} that they pay without them."
        )
    elif saved.high < 0:
        verdict, title = "costs", "The losers pay more where lay-offs are allowed"
        answer = f"{title}: {wording.estimate(wording.size(saved), 'points a hand')} more."
    paragraphs = [
        f"Between `search` players the saving is {wording.estimate(searched, 'points')}. Somebody "
        f"lays off in {wording.estimate(mean(hands['laid_off'] > 0), 'of hands', percent=True)}."
    ]
    if len(by_size) > 1:
        small = by_size.iloc[0].tolist()
        large = by_size.iloc[1].tolist()
        paragraphs.append(
            f"It happens to {wording.percent(small[4:7])} of Vodkas of {small[0]:.0f} cards, and "
            f"to {wording.percent(large[4:7])} of those of {large[0]:.0f}. Every suit "
            "that the declarer fills, and every rank that he pairs, shuts cards out."
        )
    series = Series("", by_rule["points paid"], by_rule["low"], by_rule["high"])
    return Finding(
        answer,
        verdict=verdict,
        paragraphs=[" ".join(paragraphs)],
        tables=[
            DataTable("What the losers pay in a hand, under each reading", by_rule),
            DataTable("By the size of the declarer's Vodka", by_size, ["hands", "with a lay-off"]),
        ],
        charts=[Dots(title, by_rule["layoff"], series, "points that the losers pay in a hand")],
        method=f"The same deals were played by `{context.strategy_name}` under each reading, and "
        f"the saving is the paired difference between `none` and `{rule}`.",
        sample=f"{n:,} hands a reading",
        strategies=[context.strategy_name, _SEARCH],
    )

"""What laying off saves the losers."""

import pandas as pd

from simlib import simulate
from simlib.findings import Context, DataTable, Dots, Finding, Series, mean
from simlib.game_studies import affordable_hands, asks, wording


def _play_hands(context: Context, layoff: str, n: int) -> pd.DataFrame:
    """A row for each hand: what the losers paid and laid off."""
    shared = context.under(layoff=layoff).shared
    rows = simulate(context.game, hands=n, strategies=context.strategy, **shared).hands
    return rows.groupby("hand")[["paid", "laid_off"]].sum()


@asks("lay-offs", "What are lay-offs worth?", for_designers=True)
def lay_offs(context: Context) -> Finding:
    now = context.setup.settings["layoff"]
    rule = "cumulative" if now == "none" else str(now)
    n = affordable_hands(context, 0.1)
    played = {
        layoff: _play_hands(context, layoff, n) for layoff in ("none", "cumulative", "separate")
    }
    bare, hands = played["none"], played[rule]
    saved = mean(bare["paid"] - hands["paid"])
    by_rule = pd.DataFrame(
        [(f"`{layoff}`", *mean(one["paid"])) for layoff, one in played.items()],
        columns=["layoff", "points paid", "low", "high"],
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
    often = wording.estimate(mean(hands["laid_off"] > 0), "of hands", percent=True)
    series = Series("", by_rule["points paid"], by_rule["low"], by_rule["high"])
    return Finding(
        answer,
        verdict=verdict,
        paragraphs=[
            f"Somebody lays off in {often}. Every suit that the declarer fills, and every rank "
            "that he pairs, shuts cards out."
        ],
        tables=[
            DataTable(
                "What the losers pay in a hand, under each rule for laying off",
                by_rule,
                note="With `cumulative`, the cards laid off must all fit the Vodka together. With "
                "`separate`, each need only fit it alone.",
            )
        ],
        charts=[Dots(title, by_rule["layoff"], series, "points that the losers pay in a hand")],
        method=f"The same deals were played by `{context.strategy_name}` under each rule, and "
        f"the saving is the paired difference between `none` and `{rule}`.",
        sample=f"{n:,} hands a rule",
        strategies=[context.strategy_name],
    )

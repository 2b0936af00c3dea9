"""How often declarers make their contract."""

import math

from simlib import simulate
from simlib.findings import Context, DataTable, Finding, Lines, mean
from simlib.game_studies import Estimate, asks, sample_size, series, wording
from simlib.rulebook.avinas.studies.helpers import (
    FEWEST,
    does_not_arise,
    estimates_table,
    mean_by_count,
    opponents,
)

_EVEN = 2 / 3  # failure costs twice what success earns
_UNKNOWN = Estimate(math.nan, math.nan, math.nan)


@asks("declarer", "How often does the declarer make it?")
def declaring(context: Context) -> Finding:
    n = min(sample_size(context, 60_000), 250_000)  # every hand's rows are held in memory
    hands = simulate(context.game, hands=n, strategies=context.strategy, **context.shared).hands
    hands = hands[hands["declarer"] & ~hands["false_bid"] & (hands["outcome"] != "capped")]
    forced, bid = hands[hands["sevens"] > 0], hands[hands["sevens"] == 0]
    if len(forced) < FEWEST:
        return does_not_arise(context, "too few sevens games were played out")
    held = forced["trumps_held"].to_numpy()
    made = forced["made"].to_numpy()
    rams = (forced["score"] / forced["sevens"]).to_numpy()
    chosen = mean_by_count(bid["trumps_held"].to_numpy(), bid["made"].to_numpy())
    gains = mean_by_count(held, rams)
    columns = {
        "how often": {trumps: mean(held == trumps) for trumps in gains},
        "made with a seven": mean_by_count(held, made),
        "rams gained": gains,
        "made after bidding": {trumps: chosen.get(trumps, _UNKNOWN) for trumps in gains},
    }
    names = list(columns)
    table = estimates_table("trumps", columns)
    enough = next((trumps for trumps, gain in gains.items() if gain.low > 0), None)
    need = f"needs {enough} trumps to be clearly ahead"
    need = need if enough else "is not clearly ahead with any number of trumps"
    worth = mean(rams)
    cost = wording.estimate(wording.size(worth), "rams")
    paragraphs = [
        "Nobody chooses to declare a sevens game, and failure costs twice what success earns, so "
        "the declarers must make two in three to break even. Among "
        f"{opponents(context)} players, being dealt the last seven "
        + wording.judge(
            worth,
            f"is a gift, worth {cost} for each seven shown.",
            f"is bad luck: it costs {cost} for each seven shown.",
            "is neither clearly good nor clearly bad.",
        )
    ]
    if len(bid) >= FEWEST:
        paragraphs.append(
            "A declarer who has bid, and so picked his own suit, makes "
            f"{wording.estimate(mean(bid['made'].to_numpy()), 'of his contracts', percent=True)} "
            "when he is trying to."
        )
    return Finding(
        "The declarer of a sevens game makes it "
        f"{wording.estimate(mean(made), 'of the time', percent=True)}, and {need}.",
        verdict=wording.judge(worth, "a gift", "a burden", "undecided"),
        paragraphs=paragraphs,
        tables=[
            DataTable(
                "The declarer, by trumps held",
                table,
                [*names[:2], names[3]],
                names[2:3],
                note="All but the last column are for sevens games. Rams are for each seven shown.",
            )
        ],
        charts=[
            Lines(
                f"The declarer of a sevens game {need}",
                table["trumps"],
                [series(name, columns[name].values()) for name in (names[1], names[3])],
                "trumps in the declarer's hand",
                "contracts made",
                _EVEN,
                percent=True,
            )
        ],
        method=f"Single hands, with {opponents(context)} in every seat. Queens and jacks count as "
        "trumps. Knocks are included and false bids are not.",
        sample=wording.plural(n, "hand"),
        strategies=[context.strategy_name],
    )

"""How often declarers make their contract."""

import math

from simlib import Result, simulate
from simlib.findings import Context, DataTable, Finding, Lines
from simlib.game_studies import Estimate, asks, sample_size, series, wording
from simlib.rulebook.avinas.studies.helpers import (
    does_not_arise,
    estimates_by_key,
    estimates_table,
    opponents,
)

_EVEN = 2 / 3  # failure costs twice what success earns
_UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def _overall(run: Result, column: str, where: str) -> Estimate:
    return wording.figure(run.group([], column, where=where).table.iloc[0])


@asks("declarer", "How often does the declarer make it?")
def declaring(context: Context) -> Finding:
    n = min(sample_size(context, 60_000), 250_000)
    run = simulate(context.game, hands=n, strategies=context.strategy, **context.shared)
    is_tried = "declarer and not false_bid and outcome != 'capped'"
    made = estimates_by_key(run.group([is_tried, "sevens > 0"], "made"))
    if (True, True) not in made:
        return does_not_arise(context, "too few sevens games were played out")
    forced = f"{is_tried} and sevens > 0"
    gains = estimates_by_key(run.group("trumps_held", "score / sevens", where=forced))
    by_trumps = estimates_by_key(run.group(["sevens > 0", "trumps_held"], "made", where=is_tried))
    columns = {
        "how often": {
            trumps: _overall(run, f"trumps_held == {trumps}", forced) for trumps in gains
        },
        "made with a seven": {trumps: by_trumps[True, trumps] for trumps in gains},
        "rams gained": gains,
        "made after bidding": {
            trumps: by_trumps.get((False, trumps), _UNKNOWN) for trumps in gains
        },
    }
    names = list(columns)
    table = estimates_table("trumps", columns)
    enough = next((trumps for trumps, gain in gains.items() if gain.low > 0), None)
    need = f"needs {enough} trumps to be clearly ahead"
    need = need if enough else "is not clearly ahead with any number of trumps"
    worth = _overall(run, "score / sevens", forced)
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
    if (True, False) in made:
        paragraphs.append(
            "A declarer who has bid, and so picked his own suit, makes "
            f"{wording.estimate(made[True, False], 'of his contracts', percent=True)} "
            "when he is trying to."
        )
    return Finding(
        "The declarer of a sevens game makes it "
        f"{wording.estimate(made[True, True], 'of the time', percent=True)}, and {need}.",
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

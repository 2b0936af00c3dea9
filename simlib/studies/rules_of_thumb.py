"""What each of `expert`'s rules of thumb is worth."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from simlib.charts.kinds import Dots, Series
from simlib.studies.measures import POINTS_A_HAND, SHARE_OF_MATCHES, contest_note, duel, negate
from simlib.studies.study import Context, DataTable, Finding, Study, Tip, asks
from simlib.text import wording


class RuleOfThumb(NamedTuple):
    """One of `expert`'s rules, as advice to a player."""

    advice: str
    without: str  # the parameters that switch it off, like "caution=0"
    example: str  # under the standard rules


def rules_of_thumb(rules: Sequence[RuleOfThumb], deals: int, unit: str = "hands") -> Study:
    """The study of what each of `expert`'s rules is worth, over `deals` at quick effort."""
    by_matches = unit == "matches"
    gain = SHARE_OF_MATCHES if by_matches else POINTS_A_HAND

    @asks("rules-of-thumb", "Which rules of thumb matter most?")
    def study(context: Context) -> Finding:
        n = context.size(deals)
        worths = {}
        for rule in rules:
            worths[rule] = negate(duel(context, f"expert:{rule.without}", "expert", **{unit: n}))
        ranked = sorted(worths, key=worths.__getitem__, reverse=True)
        rows = [(rule.advice, f"`{rule.without}`", *worths[rule]) for rule in ranked]
        table = pd.DataFrame(rows, columns=["rule", "switched off by", "worth", "low", "high"])
        clear = [rule for rule in ranked if worths[rule].low > 0]
        answer = "No one rule of thumb is clearly worth anything at this table."
        if clear:
            top = worths[clear[0]]
            loss = f"score falls behind by {wording.estimate(top, 'points a hand')}"
            if by_matches:
                loss = f"share of matches falls by {wording.percentage_points(top)}"
            lead = "Above all" if wording.stands_out(worths.values()) else "Among the first"
            answer = f"{lead}: “{clear[0].advice}” Without this rule, an `expert`'s {loss}."
        series = Series("worth", table["worth"], table["low"], table["high"])
        verb = "pays" if 1 in (len(clear), len(ranked)) else "pay"
        title = f"{wording.so_many(len(clear), len(ranked), 'rule')} of thumb clearly {verb}"
        percent = ["worth"] if by_matches else []
        return Finding(
            answer,
            verdict="rules pay" if clear else "undecided",
            tables=[DataTable(f"Each rule's worth, {gain}", table, percent, ["worth"])],
            charts=[Dots(title, table["rule"], series, f"worth, {gain}", 0, percent=by_matches)],
            tips=[
                Tip(rule.advice, worths[rule], gain, "`expert`", by_matches, rule.example)
                for rule in clear
            ],
            method="A rule's worth is what `expert` loses without it, against full `expert`s on "
            "the same deals with seats rotated. "
            + "Points are over the others'. " * (not by_matches)
            + "Rules overlap, so their worths need not add up."
            + contest_note(context),
            sample=f"{n:,} paired {unit} a rule",
            strategies=["expert"],
        )

    return study

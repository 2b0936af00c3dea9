"""The scores at which a call is right."""

from itertools import product

import numpy as np

from simlib.findings import Context, DataTable, Finding, Heatmap, mean
from simlib.game_studies import asks, frame_by, wording
from simlib.rulebook.scribblage.studies import helpers
from simlib.rulebook.scribblage.studies.helpers import roll_out_calls
from simlib.rulebook.scribblage.studies.rollouts import Case

_SHORT, _DEALER_NEEDS = (2, 5, 10, 15, 25), (5, 10, 15, 20, 25, 30, 40, 60)


@asks("when-to-call", "When, if ever, should one call?")
def when_to_call(context: Context) -> Finding:
    if not helpers.has_calls(context):
        return helpers.NO_CALLS
    target = int(context.setup.rules.target)
    shorts, needs = (
        [n for n in axis if n <= target] or [target] for axis in (_SHORT, _DEALER_NEEDS)
    )
    cases = [Case(*pair) for pair in product(shorts, needs)]
    sample = roll_out_calls(context, 400, cases).call_gains[:, :, 0]
    gains = {case: mean(column) for case, column in zip(cases, sample.T, strict=True)}
    best = max(gains, key=gains.__getitem__)
    again, searched = (
        mean(roll_out_calls(one, 2000, [best], fresh=True).call_gains[:, 0, 0])
        for one in (context, helpers.with_search(context))
    )
    paying = {s: [n for n in needs if gains[Case(s, n)].low > 0] for s in shorts}
    losing = [n for n in needs if all(gains[Case(s, n)].high < 0 for s in shorts)]
    spot = f"your show leaves you {best.short} short and the dealer needs {best.dealer_needs}"
    verdict, title = "never", "No score clearly favours a call"
    if again.low > 0:
        verdict, title = "sometimes", "A call pays at some scores"
        costly = [case.dealer_needs for case, gain in gains.items() if gain.high < 0]
        if costly and best.dealer_needs < np.median(costly):
            verdict, title = "at the end", "Call when the dealer is about to go out"
    reach = {short: max(found) for short, found in paying.items() if found}
    limits = [
        f"up to {most} when you are "
        f"{wording.listing((short for short in reach if reach[short] == most), 'or')} short"
        for most in sorted(set(reach.values()))
    ]
    paragraphs = [
        "You show before the dealer, and the match ends when you reach the target, so what a call "
        "gives him matters only if you then fall short. Count your hand first: if it is enough "
        "already, a call can add nothing to your chances."
    ]
    if limits:
        paragraphs.append(
            "Of the scores tried, a call clearly pays while the dealer needs "
            f"{'; '.join(limits)}."
            + (
                f" When he needs {wording.listing(losing, 'or')}, it loses however short you are."
                if losing
                else ""
            )
        )
    paragraphs.append(
        f"With `search` in every seat, the call at that score {wording.swing(searched)}."
    )
    columns = {f"{s} short": {n: gains[Case(s, n)] for n in needs} for s in shorts}
    table = frame_by("dealer needs", columns, "{}_" if len(columns) > 1 else "")
    label = "change in the chance of winning the match"
    grid = [[gains[Case(s, n)].value for n in needs] for s in shorts]
    told = f"when {spot}, it {wording.swing(again)}"
    if again.low > 0 and wording.stands_out(gains.values()):
        told = f"it does best when {spot}, where it {wording.swing(again)}"
    return Finding(
        f"{title}: against `{context.strategy_name}`, {told}.",
        verdict=verdict,
        is_open=not again.low > 0,
        paragraphs=paragraphs,
        tables=[DataTable(f"A call's {label}", table, [*columns], [*columns])],
        charts=[
            Heatmap(
                title,
                shorts,
                needs,
                grid,
                "your show leaves you short by",
                "the dealer needs",
                label,
                0,
                percent=True,
            )
        ],
        method="At each chance to call, the pegs were set to each score, and the match was played "
        "to its end with the call and without it, on the same cards. Any further opponent stands "
        "level with whoever is behind. The most promising score was measured again on fresh "
        "deals.",
        sample=f"{len(sample):,} chances to call at each of {wording.plural(len(cases), 'score')}",
        strategies=[context.strategy_name, helpers.SEARCH],
    )

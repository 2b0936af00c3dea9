"""The scores at which a call is right."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from simlib import score
from simlib.findings import Context, DataTable, Finding, Heatmap
from simlib.game_studies import Estimate, asks, frame_by, wording
from simlib.rulebook.scribblage.studies import helpers
from simlib.rulebook.scribblage.studies.match_calls import UNKNOWN, View, call_gains

_SHORT = {f"{low} to {stop - 1}": range(low, stop) for low, stop in pairwise((1, 4, 8, 13, 20, 31))}
_OWN_NEEDS = (10, 14, 18, 24, 33)  # before the deal: the middle of each, and a usual show of 8
_DEALER_NEEDS = (5, 10, 15, 20, 25, 30, 40, 60)
_UNMET = Estimate(np.nan, np.nan, np.nan)
_NO_CHANCES = replace(
    helpers.NO_CALLS,
    answer="The question does not arise, since nobody who could call was short of going out.",
    method="Matches were played from each score.",
)


class Case(NamedTuple):
    short: str
    dealer_needs: int


class _Measured(NamedTuple):
    n: int
    gain: Estimate
    own_needs: int


def _measure(
    context: Context, own_needs: int, dealer_needs: int, quick: int
) -> dict[Case, _Measured]:
    """A call's gain, by how far short the show leaves the caller."""

    def shortfall(view: View) -> str | None:
        shown = score(context.game, view["hand"], up=view["face_up"], rules=context.rules or None)
        short = own_needs - shown.total
        return next((name for name, band in _SHORT.items() if short in band), None)

    found = call_gains(context, own_needs, dealer_needs, quick, shortfall)
    return {Case(str(name), dealer_needs): _Measured(*found[name], own_needs) for name in found}


def _measure_grid(context: Context) -> dict[Case, _Measured]:
    """Each case from the score that gave it most often."""
    target = int(context.setup.rules.target)
    owns, needs = (
        [n for n in axis if n <= target] or [target] for axis in (_OWN_NEEDS, _DEALER_NEEDS)
    )
    found = [
        one for own in owns for need in needs for one in _measure(context, own, need, 300).items()
    ]
    return dict(sorted(found, key=lambda one: one[1].n))


def _join_bands(names: list[str]) -> str:
    """Bands of shortfall in words, with neighbours run together."""
    spans: list[range] = []
    for band in map(_SHORT.__getitem__, names):
        start = spans.pop().start if spans and spans[-1].stop == band.start else band.start
        spans.append(range(start, band.stop))
    return wording.listing((f"{span[0]} to {span[-1]}" for span in spans), "or")


@asks("when-to-call", "When, if ever, should one call?")
def when_to_call(context: Context) -> Finding:
    if not helpers.has_calls(context):
        return helpers.NO_CALLS
    if not (found := _measure_grid(context)):
        return _NO_CHANCES
    shorts = [name for name in _SHORT if any(case.short == name for case in found)]
    needs = sorted({case.dealer_needs for case in found})
    gains = {Case(s, n): _UNMET for s in shorts for n in needs}
    gains |= {case: one.gain for case, one in found.items()}
    best = max((case for case in gains if case in found), key=lambda case: gains[case].low)
    fresh = replace(context, seed=context.seed ^ 1)
    again, searched = (
        _measure(one, found[best].own_needs, best.dealer_needs, 3000)
        .get(best, _Measured(0, UNKNOWN, 0))
        .gain
        for one in (fresh, helpers.with_search(fresh))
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
    reach = {short: max(some) for short, some in paying.items() if some}
    limits = [
        f"up to {most} when you are "
        f"{_join_bands([short for short in reach if reach[short] == most])} short"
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
    paragraphs.append(f"With `search` in every seat, a call when {spot} {wording.swing(searched)}.")
    columns = {f"{s} short": {n: gains[Case(s, n)] for n in needs} for s in shorts}
    table = frame_by("dealer needs", columns, "{}_" if len(columns) > 1 else "")
    label = "change in the chance of winning the match"
    grid = [[gains[Case(s, n)].value for n in needs] for s in shorts]
    told = f"when {spot}, it {wording.swing(again)}"
    if again.low > 0 and wording.stands_out(one.gain for one in found.values()):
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
        method="Hands were dealt from each score. At the first chance to call on the dealer's "
        "left, the match was played to its end with the call and without it, on the same cards. "
        "Any further opponent stands level with whoever is behind. The most promising score was "
        "measured again on fresh deals.",
        sample=f"{sum(one.n for one in found.values()):,} chances to call, at "
        f"{wording.plural(len(found), 'score')}",
        strategies=[context.strategy_name, helpers.SEARCH],
    )

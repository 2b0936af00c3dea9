"""When a call is right: at which scores, and under which house rules."""

from itertools import product

import numpy as np

from simlib.charts.kinds import Dots, Heatmap
from simlib.core.options import Setting
from simlib.stats.samples import mean
from simlib.studies import wording
from simlib.studies.frames import frame_by, series
from simlib.studies.measures import nearness
from simlib.studies.scribblage import helpers
from simlib.studies.scribblage.forks import Case, Forks, Part
from simlib.studies.scribblage.helpers import chances_to_call, pays
from simlib.studies.study import Context, DataTable, Finding, asks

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
    sample = chances_to_call(context, 400, cases).call_gains[:, :, 0]
    gains = {case: mean(column) for case, column in zip(cases, sample.T, strict=True)}
    best = max(gains, key=gains.__getitem__)
    again, searched = (
        mean(chances_to_call(one, 2000, [best], fresh=True).call_gains[:, 0, 0])
        for one in (context, helpers.searching(context))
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


_OPTIONS: dict[str, Setting] = {
    "demand": "never",
    "courts": "ten",
    "lone_seven": False,
    "highest_sum": 21,
}
_AS_PLAYED = "the rules as played"
# These are not options, so the same deals are scored again without the parts that they remove.
_RESCORINGS = {
    "extra up cards do not count in the scribble": [Part.SCRIBBLE],
    "extra up cards count only for the caller": [
        Part.SCRIBBLE,
        Part.DEALERS_HAND,
        Part.OTHER_HANDS,
    ],
}


def _net(found: Forks, without: list[Part]) -> np.ndarray:
    gains = found.call_gains[:, 0]
    return gains[:, Part.NET] - gains[:, without].sum(axis=1)


@asks("call-rules", "Which house rule makes the call a real choice?")
def call_rules(context: Context) -> Finding:
    if not helpers.has_calls(context):
        return helpers.NO_CALLS
    settings = context.setup.settings
    variants: dict[str, tuple[Context, list[Part]]] = {_AS_PLAYED: (context, [])}
    for key, value in _OPTIONS.items():
        if settings[key] != value:
            variants[f"`{key}={str(value).lower()}`"] = context.under(**{key: value}), []
    samples = {name: chances_to_call(table, 1200) for name, (table, _) in variants.items()}
    variants |= {name: (context, without) for name, without in _RESCORINGS.items()}
    nets = {
        name: mean(_net(samples.get(name, samples[_AS_PLAYED]), without))
        for name, (_, without) in variants.items()
    }
    nearest = min(nets, key=lambda name: abs(nets[name].value))
    table, without = variants[nearest]
    found = chances_to_call(table, 4000, fresh=True)
    gains, pips = _net(found, without), helpers.pips(table, found.cards).sum(axis=1)
    middle = int(np.median(pips))
    low, high = mean(gains[pips <= middle]), mean(gains[pips > middle])
    searched = mean(_net(chances_to_call(helpers.searching(table), 3000, fresh=True), without))
    is_choice = low.side_of() * high.side_of() < 0
    rule = f"if {nearest}" if without else f"under {nearest}"
    title, lead = f"A call is nearest to even {rule}", "The call comes nearest to a real choice"
    if not wording.stands_out(nearness(net, 0) for net in nets.values()):
        title = f"No rule brings a call clearly nearer to even than it is {rule}"
        lead = "The call is not clearly a real choice, even"
    if is_choice:
        lead = "The call is a real choice"
    return Finding(
        f"{lead} {rule}: it {pays(high)} with more than {middle} pips in hand, and otherwise "
        f"{pays(low)}.",
        verdict=wording.unmarked(nearest) if is_choice else "none",
        paragraphs=[
            "A call is a real choice if some holdings should make it and others should not. As "
            f"played, the average call {pays(nets[_AS_PLAYED])} against `{context.strategy_name}`. "
            f"On fresh deals {rule}, it {pays(mean(gains))}; with `search` in every seat "
            f"it {pays(searched)}."
        ],
        tables=[
            DataTable(
                "The net value of a call", frame_by("rule", {"points": nets}, ""), signed=["points"]
            )
        ],
        charts=[Dots(title, list(nets), series("", nets.values()), "points to the caller", 0)],
        method="Each chance to call was played with the call and without it. The last two rules "
        "are not options: the same hands were scored again, so nobody changed his discard to suit "
        "them.",
        sample=f"{len(samples[_AS_PLAYED].moments):,} chances to call a rule, and {len(gains):,} "
        f"fresh ones",
        strategies=[context.strategy_name, helpers.SEARCH],
    )

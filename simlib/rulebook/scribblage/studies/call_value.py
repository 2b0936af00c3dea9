"""What a call is worth in points, and to whom."""

from itertools import combinations_with_replacement

import numpy as np

from simlib import advise
from simlib.authoring import FULL_PACK, bits, written
from simlib.findings import Context, DataTable, Dots, Finding, Tip, mean
from simlib.game_studies import Estimate, asks, best_play, frame_by, negate, series, wording
from simlib.rulebook.scribblage.analysis import expected_show
from simlib.rulebook.scribblage.studies import helpers
from simlib.rulebook.scribblage.studies.helpers import pays
from simlib.rulebook.scribblage.studies.match_calls import UNKNOWN, call_gains
from simlib.rulebook.scribblage.studies.rollouts import (
    Part,
    Rollouts,
    roll_out_calls,
    shows_of,
)
from simlib.rulebook.scribblage.studies.solved import describe_call

_OWN, _DEALERS = "the caller's hand", "the dealer's hand"
_REST, _SCRIBBLE = "the other hands", "the scribble"
_NET, _DEMAND, _PARTNER = "net, to the caller", "the demand", "partners: the dealer's partner"


def _gain_by_part(context: Context, found: Rollouts) -> dict[str, Estimate]:
    gains, undemanded = found.call_gains[:, 0], found.call_gains[:, 1]
    parts = {
        _OWN: gains[:, Part.OWN_HAND],
        _DEALERS: gains[:, Part.DEALERS_HAND],
        **({_REST: gains[:, Part.OTHER_HANDS]} if context.players > 2 else {}),
        _SCRIBBLE: gains[:, Part.SCRIBBLE],
        _DEMAND: gains[:, Part.PLAY] - undemanded[:, Part.PLAY],
        "the rest of the play": undemanded[:, Part.PLAY],
        _NET: gains[:, Part.NET],
    }
    return {name: mean(values) for name, values in parts.items()}


def _mean_by_group(groups: dict[str, np.ndarray], values: np.ndarray) -> dict[str, Estimate]:
    return {
        name: mean(values[rows]) for name, rows in groups.items() if rows.sum() >= helpers.FEWEST
    }


def _holding_groups(context: Context, found: Rollouts) -> dict[str, np.ndarray]:
    ranks, shown = found.cards // 4, found.moments["shown"]
    pips = helpers.pips(context, found.cards).sum(axis=1)
    matching = (found.moments["up"][:, None] >> 4 * ranks & 15 > 0).sum(axis=1)
    return {
        "up to 15 pips": pips <= 15,
        "16 to 27 pips": (pips > 15) & (pips < 28),
        "28 pips or more": pips >= 28,
        "two or three of the up card's rank": matching > 1,
        "three of one suit": np.ptp(found.cards % 4, axis=1) == 0,
        "a show of up to 7": shown <= 7,
        "a show of 8 to 14": (shown > 7) & (shown < 15),
        "a show of 15 or more": shown >= 15,
    }


def _gain_by_table(context: Context, own: Estimate) -> dict[str, Estimate]:
    here = (context.players, bool(context.setup.rules.partners))
    found = {}
    for name, table in {
        "two players": (2, False),
        "three players": (3, False),
        "four players": (4, False),
        "partners: the dealer's opponent": (4, True),
    }.items():
        found[name] = own
        if table != here:
            gains = roll_out_calls(helpers.at_table(context, *table), 1000).call_gains
            found[name] = mean(gains[:, 0, Part.NET])
    partner = roll_out_calls(helpers.at_table(context, 4, True), 1000, [1])
    return found | {_PARTNER: mean(partner.call_gains[:, 0, Part.NET])}


def _describe_best_holding(context: Context, found: Rollouts) -> str:
    """A sentence on the holding that gains the most from a call, beside what the others gain."""
    gains, rules = found.call_gains[:, 0], context.setup.rules
    others = gains[:, Part.NET] - gains[:, Part.OWN_HAND]
    trend = np.polyfit(helpers.pips(context, np.log2(found.moments["up"]).astype(int)), others, 1)
    cases = [
        (bits.mask_of(4 * rank + ranks[:n].count(rank) for n, rank in enumerate(ranks)), 4 * up + 3)
        for ranks in combinations_with_replacement(range(13), 3)
        for up in sorted(set(ranks))
    ]
    hands, ups = np.array(cases).T
    after = [expected_show(h, 1 << u, FULL_PACK ^ h ^ 1 << u, True, False, rules) for h, u in cases]
    promise = (
        after - shows_of(context, hands, 1 << ups) + np.polyval(trend, helpers.pips(context, ups))
    )
    hand, up = cases[promise.argmax()]
    holding, turned = written(hand), written(1 << up)
    table = advise(context.game, holding=holding, up=turned, effort="quick", **context.shared).table
    passing, calling = (
        table[(table["move"] == "no call") == is_pass].iloc[0] for is_pass in (True, False)
    )
    gain = Estimate(passing["loss"], passing["loss_low"], passing["loss_high"])
    if calling["loss"] > 0:
        gain = Estimate(-calling["loss"], -calling["loss_high"], -calling["loss_low"])
    return (
        f"The most promising of all is `{holding}` with `{turned}` up, and between `expert`s a "
        f"call with it {pays(gain)}."
    )


def _describe_holdings(gains: dict[str, Estimate]) -> str:
    if not gains:
        return "There were too few deals to tell one kind of holding from another."
    paying = [label for label, gain in gains.items() if gain.low > 0]
    losing = sum(gain.high < 0 for gain in gains.values())
    if len(gains) in (losing, len(paying)):
        return f"The call {'pays' if paying else 'loses'} with every kind of holding in the table."
    return f"The call clearly pays with {wording.listing(paying or ['no kind of holding'])}."


def _main_reason(split: dict[str, Estimate]) -> str:
    own, dealers = split[_OWN], -split[_DEALERS].value - split[_SCRIBBLE].value
    if not (split[_NET].high < 0 < own.low and dealers > own.value):
        return ""
    ratio = f"{wording.number(dealers / own.value, places=1)} times as much"
    return f"the dealer's hand and scribble gain {ratio} as your hand"


@asks("call-value", "Is the Scribblage call worth making?")
def call_value(context: Context) -> Finding:
    if not helpers.has_calls(context):
        return helpers.NO_CALLS
    found = roll_out_calls(context, 5000, demands=(True, False))
    split = _gain_by_part(context, found)
    gains = found.call_gains[:, 0, Part.NET]
    net = split[_NET]
    against = f"`{context.strategy_name}`"
    n = len(gains)
    target = int(context.setup.rules.target)
    matches, in_match = call_gains(context, target, target, 2000).get("any", (0, UNKNOWN))
    by_holding = _mean_by_group(_holding_groups(context, found), gains)
    tables = _gain_by_table(context, net)
    shared = context.setup.sides - 1
    verb = wording.judge(net, "pays", "costs", "undecided")
    title = {
        "pays": f"A call gains the caller {wording.number(net)} points",
        "costs": f"A call costs the caller {wording.number(wording.size(net))} points",
        "undecided": "A call neither clearly gains nor loses",
    }[verb]
    reply = wording.judge(net, "For points, yes", "Not for points", "It is too close to say")
    deals = mean(found.moments["deals"])
    rate = wording.percent(Estimate(1 / deals.value, 1 / deals.high, 1 / deals.low))
    reason = _main_reason(split)
    paragraphs = [
        f"{reason.capitalize()}. "
        * bool(reason)
        + f"An opponent of the dealer can call in {rate} of deals. In the first hand of a match a "
        f"call {wording.swing(in_match)}."
        + (
            f" With {shared} opponents, each one's points count for 1/{shared}."
            if shared > 1
            else ""
        ),
        f"{_describe_holdings(by_holding)} {_describe_best_holding(context, found)}",
        f"In partnerships, a call by the dealer's partner {pays(tables[_PARTNER])}.",
    ]
    played = [context.strategy_name, "expert"]
    if best := best_play(context):
        paragraphs.append(describe_call(context, best))
    else:
        checked = roll_out_calls(helpers.with_search(context), 3000, fresh=True).call_gains
        searched = mean(checked[:, 0, Part.NET])
        paragraphs.append(f"With `search` in every seat, a call {pays(searched)}.")
    played.append(best.strategy if best else helpers.SEARCH)
    tips = []
    if net.high < 0 and by_holding and all(gain.value < 0 for gain in by_holding.values()):
        advice = "Early in a match, do not call, whatever you hold."
        tips.append(Tip(advice, negate(net), "points each time", against))
    elif net.low > 0:
        tips.append(Tip("Call when you can.", net, "points each time", against))
    if context.setup.rules.partners and tables[_PARTNER].low > 0:
        advice = "Call if your partner dealt."
        tips.append(Tip(advice, tables[_PARTNER], "points each time", against))
    breakdowns = {
        "The net value of a call, by holding": ("holding", by_holding),
        "The net value of a call, by the number of players": ("table", tables),
    }
    return Finding(
        f"{reply}: against {against} a call {pays(net)} on balance.",
        verdict=verb,
        gist=f"{reply}: on balance a call {pays(net)}{reason and f', since {reason}'}.",
        paragraphs=paragraphs,
        tables=[
            DataTable(name, frame_by(heading, {"points": rows}, ""), signed=["points"])
            for name, (heading, rows) in {
                "What a call is worth to the caller, part by part": ("part", split),
                **breakdowns,
            }.items()
            if rows
        ],
        charts=[Dots(title, list(split), series("", split.values()), "points to the caller", 0)],
        tips=tips,
        method="Each deal was played up to the first chance to call, and then on to the end with "
        "the call and without it. The scribble, the first up card and all later deals are the same "
        "both ways. Points are the caller's less the mean of the other sides'. The demand's part "
        "is what the caller loses in the play because the dealer may demand the card that he "
        "showed. A big show is rare and very big, so the intervals of small groups are rough.",
        sample=f"{n:,} chances to call, and {matches:,} more in matches",
        strategies=list(dict.fromkeys(played)),
    )

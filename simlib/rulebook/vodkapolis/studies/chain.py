"""How deep to take the chain."""

from typing import Any

from simlib.findings import Context, DataTable, Dots, Finding, Tip
from simlib.game_studies import Estimate, asks, frame_by, negate, series, wording
from simlib.rulebook.vodkapolis.expert import PARAMETERS
from simlib.rulebook.vodkapolis.studies import helpers
from simlib.rulebook.vodkapolis.studies.helpers import POINTS_A_HAND, change, parameter_gain

_ANY = 125
_DEPTHS = {
    0: "never take",
    1: "the last card only",
    3: "up to 3 cards",
    6: "up to 6 cards",
    12: "up to 12 cards",
    _ANY: "any depth",
}
_CHOOSY, _EAGER = "when it helps", "whenever you can"
_SAME = Estimate(0.0, 0.0, 0.0)


def _gain_at_depth(context: Context, depth: int, seconds: float, rival: Any) -> Estimate:
    if depth == (PARAMETERS["reach"].default if helpers.is_race(context) else _ANY):
        return _SAME  # that is `expert` itself
    return parameter_gain(context, f"deepest={depth}:reach={depth}", seconds, rival)


def _eager_gain(context: Context, depth: int, seconds: float, rival: Any) -> Estimate:
    """The gain from taking whenever it can, to this depth, even if that strands cards."""
    if not helpers.is_race(context):
        return _gain_at_depth(context, depth, seconds, rival)
    return parameter_gain(
        context, f"deepest={depth}:reach={depth}:burden=0:bargain=0", seconds, rival
    )


@asks("chain-depth", "How deep should you take the chain?")
def chain_depth(context: Context) -> Finding:
    rival = context.strategy
    name = context.strategy_name
    race = helpers.is_race(context)
    ways = {_EAGER: {depth: _eager_gain(context, depth, 0.06, rival) for depth in _DEPTHS}}
    if race:
        ways[_CHOOSY] = {
            depth: _gain_at_depth(context, depth, 0.04, rival) if depth else eager
            for depth, eager in ways[_EAGER].items()
        }
    grabbing, shallow = ways[_EAGER][_ANY], ways.get(_CHOOSY, ways[_EAGER])[1]

    tips = []
    if grabbing.high < 0:
        verdict, title = "choosy", "Take from the chain only when it helps you go out"
        answer = f"{title}: taking the deepest card whenever you can {change(grabbing)}"
        answer += f", and looking only at the last card {change(shallow)}."
        advice = "Take from the chain only if it does not add to the cards that you cannot lay."
        example = "Leave `1rs` if `2gh 4yc 3bt` would come with it, and stay in your hand."
        tips.append(Tip(advice, negate(grabbing), POINTS_A_HAND, f"`{name}`", example=example))
        check = f"taking whenever you can {change(_eager_gain(context, _ANY, 0.08, 'greedy'))}"
    else:
        verdict, title = wording.judge(
            shallow,
            ("shallow", "Take only the last card of the chain"),
            ("deep", "Look down the chain" if race else "Take the chain as deep as you can"),
            ("undecided", "No depth is clearly best"),
        )
        answer = f"{title}: looking only at the last card {change(shallow)}."
        check = (
            f"looking only at the last card {change(_gain_at_depth(context, 1, 0.08, 'greedy'))}"
        )
    if shallow.high < 0:
        advice = "Look down the chain, and not just at the last discard."
        example = "Holding `1rc 1rh`, look for `1rt` further back."
        tips.append(Tip(advice, negate(shallow), POINTS_A_HAND, f"`{name}`", example=example))

    others = {
        variant: _gain_at_depth(at, 1, 0.06, rival)
        for variant, at in helpers.variants(context).items()
        if variant != helpers.setting(context, "variant")
    }
    elsewhere = wording.listing(
        f"{change(one)} under `{variant}`" for variant, one in others.items()
    )
    usual = (
        "A take helps if it does not add to the cards that you cannot lay. With wilds, a take of "
        "one or two cards must also leave fewer of those. `expert` takes up to six cards on these "
        "terms."
        if race
        else "`expert` takes the deepest card that it can use, however much comes with it."
    )
    columns = {way: {_DEPTHS[depth]: one[depth] for depth in one} for way, one in ways.items()}
    label = f"gain over expert's way, {POINTS_A_HAND}"
    drawn = [series(way, one.values()) for way, one in ways.items()]
    return Finding(
        answer,
        verdict=verdict,
        paragraphs=[
            usual,
            f"The figures are against `{name}`. Against beginners (`greedy`), {check}.",
            f"In the other variants, looking only at the last card {elsewhere}.",
        ],
        tables=[
            DataTable(
                f"Gain over `expert`'s way of taking, in {POINTS_A_HAND}",
                frame_by("limit", columns),
                signed=list(ways),
            )
        ],
        charts=[Dots(title, list(_DEPTHS.values()), drawn, label, 0)],
        tips=tips,
        method="One player changed only how he takes from the chain, and otherwise played as "
        "`expert`, on the same deals from every seat.",
        sample=f"{helpers.deals_in(context, 0.04, rival):,} or more paired deals for each way",
        strategies=list(dict.fromkeys(["expert", name, "greedy"])),
    )

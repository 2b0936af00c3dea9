"""Whether to lay a meld at once, or hold it back."""

from typing import Any

from simlib.findings import Context, DataTable, Dots, Finding, Tip
from simlib.game_studies import (
    Estimate,
    asks,
    frame_by,
    negate,
    series,
    wording,
)
from simlib.rulebook.vodkapolis.studies import helpers
from simlib.rulebook.vodkapolis.studies.helpers import POINTS_A_HAND, change, parameter_gain

_WAITS = {1: "wait one turn", 3: "wait three turns", 100: "wait as long as is safe"}
_LONGEST = max(_WAITS)


def _gain_by_waiting(context: Context, turns: int, rival: Any) -> Estimate:
    """What waiting gains over laying at once."""
    usual = "" if helpers.is_race(context) else "hoarding=0"
    return parameter_gain(context, f"patience={turns}:hoarding={turns}", 0.06, rival, over=usual)


def _describe_triples(context: Context) -> tuple[str, list[Tip]]:
    chasing = parameter_gain(context, "triples=10", 0.06, context.strategy)
    text = (
        "Even without waiting, laying any triple that you hold, whatever it leaves in your hand, "
        f"{change(chasing)}."
    )
    advice = "Do not spend wilds on a triple if they could rescue your other cards."
    example = "With `3bh ?bh 3kh 3bs 1rh 2rh`, lay `3bh ?bh 3bs` and `1rh 2rh 3kh`."
    tip = Tip(advice, negate(chasing), POINTS_A_HAND, f"`{context.strategy_name}`", example=example)
    return text, [tip] if chasing.high < 0 else []


@asks("wait-for-triple", "Lay down now, or wait for a triple?")
def wait_for_triple(context: Context) -> Finding:
    name = context.strategy_name
    gains = {
        f"against {who}": {turns: _gain_by_waiting(context, turns, rival) for turns in _WAITS}
        for who, rival in {name: context.strategy, "greedy": "greedy"}.items()
    }
    waiting, novices = gains[f"against {name}"][_LONGEST], gains["against greedy"][_LONGEST]
    verdict, title = wording.judge(
        waiting,
        ("wait", "Hold your melds back"),
        ("lay", "Lay down now"),
        ("undecided", "Neither is clearly better"),
    )
    if helpers.setting(context, "variant") == "wild":
        purpose = "waiting for triples"
        (text, tips) = _describe_triples(context)
    else:
        purpose, tips = "there are no triples without wilds, and holding melds back", []
        text = ""
    if verdict == "lay":
        advice, example = "Lay your melds at once.", "`1rc 1rh 1rt` is no triple, but lay it now."
        tips.insert(0, Tip(advice, negate(waiting), POINTS_A_HAND, f"`{name}`", example=example))
    columns = {who: {_WAITS[turns]: one[turns] for turns in one} for who, one in gains.items()}
    drawn = [series(who, one.values()) for who, one in gains.items()]
    return Finding(
        f"{title}: {purpose} {change(waiting)} against `{name}`.",
        verdict=verdict,
        paragraphs=[f"Against beginners (`greedy`), waiting {change(novices)}. {text}".strip()],
        tables=[
            DataTable(
                f"Gain over laying at once, in {POINTS_A_HAND}",
                frame_by("plan", columns),
                signed=list(gains),
            )
        ],
        charts=[
            Dots(
                title, list(_WAITS.values()), drawn, f"gain over laying at once, {POINTS_A_HAND}", 0
            )
        ],
        tips=tips,
        method="A player who waits lays only triples and cards taken from the chain. He gives up "
        "waiting when he may be able to go out, an opponent is down to six cards, or the stock is "
        "nearly gone. Otherwise he plays as `expert`, on the same deals from every seat.",
        sample=f"{helpers.deals_in(context, 0.06, context.strategy):,} paired deals for each plan",
        strategies=list(dict.fromkeys(["expert", name, "greedy"])),
    )

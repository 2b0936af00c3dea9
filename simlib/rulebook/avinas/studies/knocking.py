"""When to knock, and when to knock back."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from simlib.findings import Context, DataTable, Finding, Lines, Tip, mean
from simlib.game_studies import asks, crib_table, series, wording
from simlib.rulebook.avinas.state import Move, Phase
from simlib.rulebook.avinas.studies.helpers import (
    FEWEST,
    best_threshold,
    does_not_arise,
    estimates_table,
    mean_by_count,
    opponents,
)
from simlib.rulebook.avinas.studies.rollouts import score_of, try_decisions

_UNIT = "rams for each seven shown"
_LOWEST = -3  # lower counts are pooled with this one
_BOLD = "expert:knock=8"


class _Call(NamedTuple):
    name: str
    counting: str  # how a player works it out
    outcome: str
    who: str
    why_pooled: str = ""  # if the counts too low for the call share one row


_KNOCK = _Call(
    "knock",
    "your trumps, the unbeatable ones twice, less 2 for each plain card that can be beaten in "
    "its suit",
    "every trick won",
    "The declarer",
)
_KNOCK_BACK = _Call(
    "knock back",
    "your trumps, less the trumps above your best that the knockers may hold",
    "knock beaten",
    "The first defender to speak after a knock",
    "A lower count need not mean a worse chance: the weaker your trumps, the more top trumps the "
    "knocker may hold, and with those he may dare to knock despite a plain loser.",
)


def _call_finding(context: Context, call: _Call, rows: np.ndarray, extra: list[str]) -> Finding:
    called = score_of(rows, Move.KNOCK)
    counts = np.maximum(rows["tally"], _LOWEST)
    gains = called - score_of(rows, Move.PASS)
    best = best_threshold(counts, gains)
    if best is None:
        return does_not_arise(context, f"{opponents(context)} gave too few chances to {call.name}")
    note = ""
    if call.why_pooled:
        floor = max(best.least - 1, _LOWEST)
        counts = np.maximum(counts, floor)
        note = f"The row for {wording.number(floor)} includes every lower count. {call.why_pooled}"
    worths = mean_by_count(counts, gains)
    table = estimates_table(
        "count", {call.outcome: mean_by_count(counts, called > 0), "gain": worths}
    )
    pays = best.gain.low > 0
    verb = call.name.capitalize()
    least = wording.number(best.least)
    when = f"on {least} or more"
    order = f"{verb} on a count of {least} or more: {call.counting}"
    if best.least == _LOWEST:
        when = "whatever your cards"
        order = f"{verb} {when}"
    advice = f"{order}."
    gain = wording.estimate(best.gain, _UNIT, signed=True)
    reaching = counts >= best.least
    answer = f"{advice} It is then worth {gain}."
    if not pays:
        answer = f"No count clearly makes it pay to {call.name}: the best is worth {gain}."
    paragraphs = [] if call.counting in answer else [f"Count {call.counting}."]
    near = {wording.number(n): gain for n, gain in worths.items() if abs(n - best.least) <= 2}
    if len(lower := gains[counts == best.least - 1]) > 1:
        below = wording.effect(mean(lower), _UNIT, "is too close to call")
        paragraphs.append(
            f"Against {opponents(context)}, a {call.name} on {least} or more comes off "
            f"{wording.estimate(mean(called[reaching] > 0), 'of the time', percent=True)}. On "
            f"{wording.number(best.least - 1)}{' or less' if note else ''}, it {below}."
        )
    title = f"{verb} {when}" if pays else f"It does not clearly pay to {call.name}"
    verdict = "always pays" if best.least == _LOWEST else "pays with a strong hand"
    return Finding(
        answer,
        verdict=verdict if pays else "does not clearly pay",
        is_open=not pays,
        paragraphs=[*paragraphs, *extra],
        tables=[
            DataTable(f"To {call.name} or pass, in {_UNIT}", table, [call.outcome], ["gain"], note)
        ],
        charts=[Lines(title, table["count"], series("gain", worths.values()), "count", _UNIT, 0)],
        tips=[Tip(advice, best.gain, _UNIT, opponents(context))] if pays else [],
        crib_tables=[crib_table(advice, "count", {"rams per seven": near}, 1)]
        if pays and near
        else [],
        method=f"{call.who} tried both calls on each deal, and {opponents(context)} played on in "
        "every seat. The count was chosen on half the deals and measured on the other half.",
        sample=wording.plural(len(rows), "choice"),
        strategies=[context.strategy_name],
    )


@asks("knock", "When should the declarer knock?")
def knocking(context: Context) -> Finding:
    rows = try_decisions(context, 1_500_000, Phase.KNOCK, sevens=True, least=7)
    return _call_finding(context, _KNOCK, rows, ["Hands that count under 7 were not tried."])


@asks("knock-back", "When should a defender knock back?")
def knocking_back(context: Context) -> Finding:
    rows = try_decisions(context, 4_000_000, Phase.KNOCK_BACK, sevens=True, most=20_000)
    bold = try_decisions(
        replace(context, strategies=(_BOLD,)), 400_000, Phase.KNOCK_BACK, sevens=True
    )
    extra = []
    if len(bold) >= FEWEST:
        gain = mean(score_of(bold, Move.KNOCK) - score_of(bold, Move.PASS))
        effect = wording.effect(gain, _UNIT, "is too close to call")
        extra.append(
            f"Against rash opponents, who knock on a count of 8 (`{_BOLD}`), knocking back "
            f"without even looking at your cards {effect}."
        )
    finding = _call_finding(context, _KNOCK_BACK, rows, extra)
    return replace(finding, strategies=[*finding.strategies, _BOLD])

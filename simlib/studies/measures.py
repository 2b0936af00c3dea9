"""Measurements that the studies of several games make."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any

from simlib.commands.compare import compare
from simlib.commands.simulate import simulate
from simlib.core.options import Setting
from simlib.results.result import Result
from simlib.stats.intervals import Estimate
from simlib.studies.rollouts import DecisionFilter, Kept, PlayOn, Points, roll_out_deals
from simlib.studies.study import ChosenStrategy, Context, Finding
from simlib.text import wording

# The units of a crib sheet's tips, where a game is judged by hands and where by matches.
POINTS_A_HAND, SHARE_OF_MATCHES = "points a hand", "in the share of matches won"
_PILOT = 20  # matches


def metric(result: Result, name: str, player: int = 0) -> Estimate:
    """One row of what `simulate` or `compare` gave."""
    rows = result.table[result.table["metric"] == name]
    return wording.figure((rows[rows["player"] == player] if "player" in rows else rows).iloc[0])


def duel(
    context: Context, first: ChosenStrategy, second: ChosenStrategy, **length: Any
) -> Estimate:
    """How far `first` is ahead: in points over `hands=`, or in share of wins over `matches=`."""
    result = compare(context.game, first, second, **length, **context.shared)
    if "hands" in length:
        return metric(result, "score_difference")
    return Estimate(*(end - 1 / result.sides for end in metric(result, "win_share")))


def roll_out(
    context: Context,
    decision_filter: DecisionFilter,
    measure: Callable[[Points, PlayOn], Kept],
    deals: range,
    position: Mapping[str, Any] | None = None,
) -> list[Kept]:
    """Deal hands until each comes to such a decision, and give `measure` batches of those points.

    It may edit them, and calls `play_on(points, lines)` to learn what each line of play comes to.
    The list has what it returns for each batch. What it makes of one point must not depend on
    the others, since where batches end depends on timing. A `position` is the match score at
    which each hand is dealt.
    """
    seed, workers = context.seed, context.workers
    return roll_out_deals(
        context.setup, context.spec, decision_filter, measure, deals, seed, workers, position
    )


def difference(first: Estimate, second: Estimate) -> Estimate:
    """A difference, as if the two were independent; shared deals only make that cautious."""
    value = first.value - second.value
    half = math.hypot(first.half_width, second.half_width)
    return Estimate(value, value - half, value + half)


def negate(figure: Estimate) -> Estimate:
    """The figure with its sign changed, and its interval to match."""
    return Estimate(-figure.value, -figure.high, -figure.low)


def stopping_limit(matches: Result) -> str:
    """The limit, `max_hands` or `max_turns`, if one leaves most of these matches with no winner."""
    if metric(matches, "capped").low > 0.5:
        return "max_hands"
    stalled = min(metric(matches, name).low for name in ("tie", "hand_capped")) > 0.5
    return "max_turns" if stalled else ""


def warn_of_unfinished(question: Callable[[Context], Finding]) -> Callable[[Context], Finding]:
    """Decorates a study in shares of matches: its answer says so if most never finish."""

    @wraps(question)
    def ask(context: Context) -> Finding:
        finding = question(context)
        if not (limit := stopping_limit(simulate(context.game, matches=_PILOT, **context.shared))):
            return finding
        caveat = f"But `{limit}` leaves most matches here with no winner, so this says little."
        return replace(finding, answer=f"{finding.answer} {caveat}")

    return ask


def contest_changes(context: Context) -> dict[str, tuple[Setting, Setting]]:
    """The options that `compare` alters: their values at this table, and in a contest."""
    here, there = context.setup.settings, context.contest_setup.settings
    return {name: (here[name], there[name]) for name in here if here[name] != there[name]}


def contest_note(context: Context) -> str:
    """A sentence for the method of a study that sets strategies against each other, if needed."""
    rules = [f"`{name}={value}`" for name, (_, value) in contest_changes(context).items()]
    return f" Play was under {wording.listing(rules)}, so that hands differ." if rules else ""

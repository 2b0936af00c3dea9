"""How much each reading of the rules matters."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from simlib import rulebook
from simlib.charts.kinds import Dots, Series
from simlib.core.errors import InputError
from simlib.core.options import BaseRules, Option, Setting
from simlib.lab.compare import compare
from simlib.lab.request import contest_setup
from simlib.lab.simulate import simulate
from simlib.stats.intervals import Estimate
from simlib.studies import wording
from simlib.studies.common.sizes import Sizes, rollouts_of
from simlib.studies.measures import metric
from simlib.studies.study import Context, Finding, Table, asks

_SHORT_RANGE = 15
_ROLLOUTS = 50
_BUDGET = 2.0  # seconds at quick effort, shared by all the variants
_FELT = 0.01  # a change in the share of hands won that is worth a sentence


class Variant(NamedTuple):
    label: str
    context: Context  # the table without the change
    change: dict[str, Setting]


def _other_values(option: Option, now: Setting) -> list[Setting]:
    if option.named:
        return [value for value in option.named if value != now]
    if option.high - option.low <= _SHORT_RANGE:
        return [end for end in (option.low, option.high) if end != now]
    half = max((int(now) + 1) // 2, option.low)
    return [half if half != now else (option.low + option.high) // 2]


def _variants(context: Context) -> Iterator[Variant]:
    game = rulebook.find(context.game)
    settings = contest_setup(context.game, context.rules, context.players).settings
    for name, option in game.layout.rules.options().items():
        for value in [] if name in BaseRules.fields() else _other_values(option, settings[name]):
            for players in (context.players, *game.players):
                with suppress(InputError):  # some rules need a table of their own size
                    contest_setup(context.game, context.rules, players)
                    contest_setup(context.game, {**context.rules, name: value}, players)
                    where = f", {players} players" * (players != context.players)
                    label = f"`{name}={str(value).lower()}`{where}"
                    yield Variant(label, replace(context, players=players), {name: value})
                    break


def _first_seat(variant: Variant, strategy: Any, hands: int, fresh: int = 0) -> Estimate:
    """The change in how often seat 0 wins a hand, on the same deals."""
    shared = replace(variant.context, seed=variant.context.seed ^ fresh).shared
    result = compare(
        variant.context.game, strategy, versus_rule=variant.change, hands=hands, **shared
    )
    return metric(result, "win")


def _levels(context: Context, seconds: float) -> list[float]:
    """Hands a match, points a hand, and the share of matches won against `greedy`."""
    sizes, rules = Sizes.of(context), contest_setup(context.game, context.rules, context.players)
    n, shared = (
        sizes.matches(seconds / 4, rollouts_of(context)),
        {**context.shared, "rules": rules.settings},
    )
    run = simulate(context.game, matches=n, strategies=context.strategy, **shared)
    skill = compare(context.game, context.strategy, "greedy", matches=n, **shared)
    return [*metric(run, "hands"), *metric(run, "hand_score"), *metric(skill, "win_share")]


@asks("rulings", "How much do the doubtful rules matter?")
def rulings(context: Context) -> Finding:
    variants, sizes = list(_variants(context)), Sizes.of(context)
    if not variants:
        return Finding(
            "This game has no options of its own.", verdict="none", method="None needed."
        )
    seconds = _BUDGET / (len(variants) + 1)
    hands = sizes.hands(seconds / 6, rollouts_of(context))
    moves = [_first_seat(variant, context.strategy, hands) for variant in variants]
    rows = [("as played here", *[None] * 3, *_levels(context, seconds))]
    for variant, move in zip(variants, moves, strict=True):
        rows.append(
            (variant.label, *move, *_levels(variant.context.under(**variant.change), seconds))
        )
    measures = ["first seat's hands won", "hands a match", "points a hand", "beats greedy"]
    columns = [f"{measure}{end}" for measure in measures for end in ("", "_low", "_high")]
    table = pd.DataFrame(rows, columns=["rule", *columns]).astype(dict.fromkeys(columns, float))

    felt = [move for move in moves if wording.size(move).low > _FELT]
    readings = wording.plural(len(moves), "other reading")
    title = f"The first seat's chances shift under {len(felt)} of {readings}"
    answer, verdict, paragraphs = (
        f"No other reading clearly moves the first seat's wins by {_FELT:.0%} of hands.",
        "none",
        [],
    )
    if felt:
        largest = variants[moves.index(max(felt, key=lambda move: abs(move.value)))]
        again = _first_seat(largest, context.strategy, 4 * hands, fresh=1)
        searched = _first_seat(
            largest, f"search:rollouts={_ROLLOUTS}", sizes.hands(0.3, _ROLLOUTS), fresh=1
        )
        verdict = "rules matter"
        answer = (
            f"{title}; {largest.label} moves them most, and changes its share of hands won by "
            f"{wording.estimate(again, percent=True, signed=True)}."
        )
        agrees = {1: "agrees", 0: "cannot confirm it", -1: "finds the opposite"}
        paragraphs.append(
            f"A table of `search` players, who adapt to any rule, "
            f"{agrees[searched.side_of(0) * (1 if again.value > 0 else -1)]}: for them the change "
            f"is {wording.estimate(searched, percent=True, signed=True)}."
        )
    paragraphs.append(_skill(table, context))
    series = Series("change", *zip(*moves, strict=True))
    labels = [variant.label for variant in variants]
    return Finding(
        answer,
        verdict=verdict,
        paragraphs=paragraphs,
        tables=[
            Table(
                "One rule changed at a time",
                table,
                percent=[measures[0], measures[3]],
                signed=measures[:1],
                note="Only the first figure is a change. Points are the first player's.",
            )
        ],
        charts=[
            Dots(
                title,
                labels,
                series,
                "change in the first seat's share of hands won",
                0,
                percent=True,
            )
        ],
        method=f"Each option took each of its other values; a number took the ends of a short "
        f"range, or else one other value. Everybody played `{context.strategy_name}`, on the same "
        "deals with and without the change. The largest was measured again on fresh deals.",
        sample=f"{hands:,} paired hands a rule",
        strategies=[context.strategy_name, "greedy", f"search:rollouts={_ROLLOUTS}"],
    )


def _skill(table: pd.DataFrame, context: Context) -> str:
    same_table = table[~table["rule"].str.endswith(" players")].set_index("rule")
    shares = same_table[["beats greedy", "beats greedy_low", "beats greedy_high"]]
    (_, base), *others = ((rule, Estimate(*row)) for rule, *row in shares.itertuples())
    wider = [rule for rule, share in others if share.low > base.high + _FELT]
    narrower = [rule for rule, share in others if share.high < base.low - _FELT]
    effects = [
        f"{verb} under {wording.listing(rules)}"
        for verb, rules in (("grows", wider), ("shrinks", narrower))
        if rules
    ]
    return (
        f"`{context.strategy_name}` wins {wording.percent(base)} of matches against `greedy`. "
        f"That edge {'; it '.join(effects) or 'is much the same under every reading'}."
    )

"""How much each reading of the rules matters."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from simlib.charts.kinds import Dots
from simlib.commands.compare import compare
from simlib.commands.simulate import simulate
from simlib.core.game import Game
from simlib.core.options import BaseRules, Option, Setting
from simlib.core.setup import Setup
from simlib.inputs.errors import InputError
from simlib.results.result import Result
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import policies
from simlib.studies.common.seats import has_only_losers
from simlib.studies.frames import series
from simlib.studies.measures import contest_changes, metric
from simlib.studies.sizes import Sizes, rollouts_of
from simlib.studies.study import ChosenStrategy, Context, DataTable, Finding, asks
from simlib.text import wording

_SHORT_RANGE = 15
_ROLLOUTS = 50
_BUDGET = 1.2  # seconds at quick effort, shared by all the variants
_FELT = 0.01  # a change in the share of hands won that is worth a sentence
_LONGER = 0.1  # and in the length of a match
_READINGS = {"highest_sum": (0, 42)}  # numbers that stand for two readings of a text


class Variant(NamedTuple):
    label: str
    context: Context  # the table without the change
    change: dict[str, Setting]


class Effect(NamedTuple):
    """One measure of the game, under only those changes that clearly alter it."""

    subject: str
    axis: str
    figures: dict[str, Estimate]
    unchanged: float
    percent: bool = True


def _other_values(name: str, option: Option, now: Setting) -> list[Setting]:
    if named := option.named or _READINGS.get(name):
        return [value for value in named if value != now]
    if option.high - option.low <= _SHORT_RANGE:
        return [end for end in (option.low, option.high) if end != now]
    half = max((int(now) + 1) // 2, option.low)
    return [half if half != now else (option.low + option.high) // 2]


def _variants(context: Context) -> Iterator[Variant]:
    game = context.setup.game
    settings = context.contest_setup.settings
    for name, option in game.layout.rules.options().items():
        for value in (
            [] if name in BaseRules.fields() else _other_values(name, option, settings[name])
        ):
            for players in (context.players, *game.players):
                with suppress(InputError):  # some rules need a table of their own size
                    Setup.for_contest(game, context.rules, players)
                    Setup.for_contest(game, {**context.rules, name: value}, players)
                    where = f" with {players} players" if players != context.players else ""
                    label = f"`{name}={str(value).lower()}`{where}"
                    yield Variant(label, replace(context, players=players), {name: value})
                    break


def _sides(context: Context) -> int:
    return context.contest_setup.sides


def _first_seat_change(
    variant: Variant, strategy: ChosenStrategy, hands: int, fresh: int = 0
) -> Estimate:
    """The change in how often seat 0 wins a hand, on the same deals; or loses, if few are won."""
    shared = replace(variant.context, seed=variant.context.seed ^ fresh).shared
    result = compare(
        variant.context.game, strategy, versus_rule=variant.change, hands=hands, **shared
    )
    return (
        metric(Result(result.losses), "loss")
        if has_only_losers(variant.context)
        else metric(result, "win")
    )


def _weaker_strategy(context: Context) -> str | None:
    """The strategy against which skill is measured: the one below the game's strongest, if any."""
    *others, _ = policies(context.setup.game)
    return others[-1] if others else "random" if context.strategies else None


def _measure_play(context: Context, seconds: float) -> list[float]:
    """Hands a match, points a hand, and the share of matches won against any weaker player."""
    n = Sizes.of(context).matches(seconds / 4, rollouts_of(context))
    shared = {**context.shared, "rules": context.contest_setup.settings}
    run = simulate(context.game, matches=n, strategies=context.strategy, **shared)
    levels = [*metric(run, "hands"), *metric(run, "hand_score")]
    if weaker := _weaker_strategy(context):
        skill = compare(context.game, context.strategy, weaker, matches=n, **shared)
        levels += metric(skill, "win_share")
    return levels


def has_options(game: Game) -> bool:
    return any(name not in BaseRules.fields() for name in game.layout.rules.options())


@asks("rulings", "How much does each option matter?", arises=has_options, for_designers=True)
def rulings(context: Context) -> Finding:
    # Left to itself, `compare` would measure from its own rules, and not from this table's.
    context = context.under(**{name: here for name, (here, _) in contest_changes(context).items()})
    variants = list(_variants(context))
    sizes = Sizes.of(context)
    if not variants:
        answer = "This game has no options of its own that can be changed."
        return Finding(answer, verdict="none", method="None needed.")
    seconds = _BUDGET / (len(variants) + 1)
    weaker = _weaker_strategy(context)
    hands = sizes.hands(seconds / 6, rollouts_of(context))
    # A partnership's share of hands cannot be set beside one player's.
    moves = {
        one.label: _first_seat_change(one, context.strategy, hands)
        for one in variants
        if _sides(one.context.under(**one.change)) == _sides(one.context) == _sides(context)
    }
    rows = [("as played here", *[None] * 3, *_measure_play(context, seconds))]
    for one in variants:
        levels = _measure_play(one.context.under(**one.change), seconds)
        rows.append((one.label, *moves.get(one.label, [None] * 3), *levels))
    verb, decided = ("loses", "lost") if has_only_losers(context) else ("wins", "won")
    measures = [f"first seat's hands {decided}", "hands a match", "points a hand"]
    measures += [f"beats {weaker}"] if weaker else []
    columns = [f"{measure}{end}" for measure in measures for end in ("", "_low", "_high")]
    table = pd.DataFrame(rows, columns=["rule", *columns]).astype(dict.fromkeys(columns, float))

    resized = [one.label for one in variants if one.context.players != context.players]
    same_table = table[~table["rule"].isin(resized)]
    felt = {label: move for label, move in moves.items() if wording.size(move).low > _FELT}
    axis = f"change in the first seat's share of single hands {decided}"
    effects = [Effect(f"who {verb} a single hand", axis, felt, 0)]
    paragraphs = []
    if weaker:
        skill, shifts = _shifts(same_table, measures[3], lambda share: _FELT)
        axis = f"share of matches won against `{weaker}`; the line is as played here"
        effects.append(Effect("the reward for skill", axis, shifts, skill.value))
        paragraphs.append(
            f"`{context.strategy_name}` wins {wording.percent(skill)} of matches against "
            f"`{weaker}`. That reward for skill {_describe(effects[-1], 'grows', 'shrinks')}."
        )
    length, shifts = _shifts(same_table, "hands a match", lambda hands: _LONGER * hands)
    axis = "hands a match; the line is as played here"
    effects.append(Effect("the length of a match", axis, shifts, length.value, percent=False))
    paragraphs.append(
        f"A match lasts {length.value:.3g} hands on average. It "
        f"{_describe(effects[-1], 'lengthens', 'shortens')}."
    )
    answer, charts = _headline(effects, len(variants))
    played = [context.strategy_name, *([weaker] if weaker else [])]
    if felt:
        played.append(f"search:rollouts={_ROLLOUTS}")
        label = max(felt, key=lambda label: wording.size(moves[label]))
        largest = next(one for one in variants if one.label == label)
        again = _first_seat_change(largest, context.strategy, 4 * hands, fresh=1)
        few = sizes.hands(0.3, _ROLLOUTS)
        searched = _first_seat_change(largest, f"search:rollouts={_ROLLOUTS}", few, fresh=1)
        way = "raises" if again.value > 0 else "cuts"
        by = wording.percentage_points(wording.size(again))
        most = wording.stands_out(map(wording.size, moves.values()))
        if again.side_of():
            share = f"share of hands{' lost' * (verb == 'loses')}{' most,' * most}"
            answer += f". On fresh deals, {label} {way} the first seat's {share} by {by}"
        else:
            answer += f". But fresh deals do not confirm that {label} moves the first seat's share"
        agrees = {1: "agrees", 0: "cannot confirm it in this sample", -1: "finds the opposite"}
        paragraphs.insert(
            0,
            f"On {largest.label}, a table of `search` players, who adapt to any rule, "
            f"{agrees[searched.side_of(0) * (1 if again.value > 0 else -1)]}: for them the change "
            f"is {wording.percentage_points(searched, signed=True)}.",
        )
    elif charts:
        answer += f": {wording.listing(next(one.figures for one in effects if one.figures))}"
    return Finding(
        f"{answer}.",
        verdict="rules matter" if charts else "none",
        paragraphs=paragraphs,
        tables=[
            DataTable(
                "One rule changed at a time",
                table,
                percent=[measures[0], *measures[3:]],
                signed=measures[:1],
                note="The first figure is a change, in single hands. The others are from whole "
                "matches, and the points are those of whoever starts in the first seat.",
            )
        ],
        charts=charts,
        method=f"Each option took each of its other values; a number took the ends of a short "
        f"range, or else one other value. Everybody played `{context.strategy_name}`, on the same "
        "deals with and without the change. A change counts if it clearly moves a share by over "
        f"{100 * _FELT:g} percentage point, or the length by over {_LONGER:.0%}.",
        sample=f"{hands:,} paired hands a rule",
        strategies=played,
    )


def _headline(effects: list[Effect], tried: int) -> tuple[str, list[Dots]]:
    """A claim about the first measure that any change alters, and the chart of that measure."""
    effect = next((one for one in effects if one.figures), None)
    if effect is None:
        subjects = wording.listing((one.subject for one in effects), "or")
        return f"{wording.so_many(0, tried, 'change')} tried clearly alters {subjects}", []
    count = len(effect.figures)
    verb = "alters" if count == 1 else "alter"
    claim = f"{wording.so_many(count, tried, 'change')} tried clearly {verb} {effect.subject}"
    points = series("", effect.figures.values())
    labels = list(effect.figures)
    return claim, [
        Dots(claim, labels, points, effect.axis, effect.unchanged, percent=effect.percent)
    ]


def _shifts(
    table: pd.DataFrame, measure: str, margin: Callable[[float], float]
) -> tuple[Estimate, dict[str, Estimate]]:
    """The measure as played here, and under each rule that clearly moves it."""
    levels = table.set_index("rule")[[measure, f"{measure}_low", f"{measure}_high"]]
    (_, base), *others = ((rule, Estimate(*row)) for rule, *row in levels.itertuples())
    low, high = base.low - margin(base.value), base.high + margin(base.value)
    return base, {rule: level for rule, level in others if level.low > high or level.high < low}


def _describe(effect: Effect, rises: str, falls: str) -> str:
    rules: dict[str, list[str]] = {rises: [], falls: []}
    for rule, level in effect.figures.items():
        rules[rises if level.value > effect.unchanged else falls].append(rule)
    told = [f"{verb} under {wording.listing(found)}" for verb, found in rules.items() if found]
    return "; it ".join(told) or "does not clearly change under any of them"

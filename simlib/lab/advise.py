"""`advise`: every move at a real table, ranked."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from simlib.advice.adviser import Adviser, read_policy
from simlib.advice.lines import LineFinder
from simlib.advice.position import Position, read_moment, refuse_file
from simlib.charts.kinds import Chart, Dots, Series
from simlib.core.game import Analysis, Line
from simlib.core.packs import Written
from simlib.core.setup import Rules, Setup
from simlib.inputs.arguments import EFFORTS, one_of, read_effort, read_seed
from simlib.inputs.errors import InputError, about
from simlib.results.plan import Plan, command
from simlib.results.ranking import Ranking
from simlib.runs.pool import Pool
from simlib.stats.samples import mean
from simlib.strategies.spec import Named

_COLUMNS = ["line", "value", "low", "high", "loss", "loss_low", "loss_high"]
_COMPLETING, _CHOOSING, _MEASURING = 0.25, 0.15, 0.6  # shares of the roll-outs


def _from_analysis(analysis: Analysis) -> pd.DataFrame:
    best = max(analysis.values.values())
    rows = [(line, *[value] * 3, *[best - value] * 3) for line, value in analysis.values.items()]
    return pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_COLUMNS[1:], float))


def _best_for_each_step(adviser: Adviser, lines: Sequence[Line]) -> list[Line]:
    steps = [line[0] for line in lines]
    rivals = [line for line in lines if steps.count(line[0]) > 1]
    best = {line[0]: line for line in lines}
    if rivals:
        means = adviser.values(rivals, _CHOOSING).mean(axis=0)
        best |= {line[0]: line for _, line in sorted(zip(means, rivals, strict=True))}
    return list(best.values())


def _from_rollouts(adviser: Adviser, lines: Sequence[Line]) -> tuple[pd.DataFrame, str]:
    values = adviser.values(lines, _MEASURING)
    best = values.mean(axis=0).argmax()
    rows = [
        (line, *adviser.estimate(own), *(mean(values[:, best] - own) if n != best else [0.0] * 3))
        for n, (line, own) in enumerate(zip(lines, values.T, strict=True))
    ]
    how = adviser.endgame.method if adviser.endgame else f"All play on as {adviser.policy.label}."
    method = f"Each move was tried on the same {len(values):,} imagined deals. {how}"
    return pd.DataFrame(rows, columns=_COLUMNS), method


@command
def advise(
    game: str | None = None,
    *,
    holding: Written | None = None,
    up: Written | None = None,
    seat: int | str | None = None,
    dealer: bool = False,
    position: Position | None = None,
    show: bool = False,
    strategy: Named | None = None,
    strategies: Named | Iterable[Named] | None = None,
    effort: str = "standard",
    players: int | str | None = None,
    rules: Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
) -> Plan[Ranking]:
    """Rank every first step, each with the best completion found before the next unseen card.

    The moment is a `position` (a file, or its entries), or an opening: `holding`, and what is face
    `up`. Everybody plays on as `strategy`, which may be given as `strategies`, like `simulate`'s.
    `show` ranks by the exact value of the show alone.
    """
    refuse_file(game)
    opening = {"holding": holding, "up": up, "seat": seat, "dealer": dealer}
    setup, document, view = read_moment(game, position, rules, players, **opening)
    if view.public.turn != view.private.seat:
        with about("position"):
            raise document.error(
                "turn", f"seat {view.public.turn} is to move, and advice is for your own turn"
            )
    policy = read_policy(setup, one_of(strategy=strategy, strategies=strategies))
    level = read_effort(effort)
    adviser = Adviser(setup, view, policy, EFFORTS[level], read_seed(seed), Pool(workers))
    with about("show"):
        if show and adviser.shown is None:
            raise InputError("--show applies only to a discard or a call that is scored in a show")
    return Plan.at(
        setup,
        partial(_rank, setup, adviser, bool(show)),
        strategies=[policy],
        settled={"position": document.entries, "effort": level},
        metrics=["value", "loss"],
        headline=["value"],
    )


def _rank(setup: Setup, adviser: Adviser, show: bool) -> Ranking:
    view, policy, chosen = adviser.view, adviser.policy, adviser.seed
    lines = LineFinder(setup, view, chosen)
    for warm in (policy, replace(policy, rollouts=1)):  # so that compiling is not timed
        warm.mind(setup.game)
    began = time.perf_counter()
    shown = adviser.shown
    analysis = shown if show else adviser.solved()
    keys: dict[str, Any] = {"exact": analysis is not None and analysis.depth is None}
    if analysis is not None:
        table, notes = _from_analysis(analysis), [analysis.method]
        keys.update(depth=analysis.depth, opponents="none" if show else "best play")
    else:
        rollouts = int(adviser.rollouts * _COMPLETING)
        tried = (
            shown.values
            if shown
            else _best_for_each_step(adviser, lines.candidates(policy, rollouts))
        )
        table, method = _from_rollouts(adviser, list(tried))
        notes = [
            method,
            f"95% intervals in brackets; a loss is paired with the best. Seed {chosen}.",
        ]
        keys.update(seed=chosen, opponents="best play" if adviser.endgame else policy.label)
        if shown:
            table["show"] = [float(shown.values[line]) for line in table["line"]]
            notes.insert(1, f"The show column. {shown.method}")
    table = table.sort_values("value", ascending=False, kind="stable", ignore_index=True)
    table.insert(0, "move", [lines.name(line) for line in table.pop("line")])
    unit = "chance of winning the match" if view.public.in_match else "points"
    unit = "points in the show alone" if show else unit
    title = f"{setup.heading}: seat {view.private.seat} to move. Values: {unit}"
    if unit == "points":
        title += ", net of the others'"

    def chart() -> Chart:
        series = Series("value", table["value"], table["low"], table["high"])
        return Dots(f"Best: {table['move'][0]}", table["move"], series, unit)

    keys.update(unit=unit, seconds=time.perf_counter() - began)
    return Ranking(table, title, notes, chart, game=setup.game.name, rules=setup.settings, **keys)
